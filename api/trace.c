// The library's traces.
#include "analyzer/model/lifecycle.h"
#include "api/c_locale.h"
#include "api/objects.h"

const char *ccviz_version(void)
{
    return CCVIZ_VERSION;
}

struct ccviz_error *ccviz_trace_open(const char *path, struct ccviz_trace **trace)
{
    USE_C_LOCALE;
    struct model *model;
    *trace = NULL;
    TRY(model_open(path, &(struct read_options){0}, &model));
    *trace = allocate(1, sizeof **trace);
    (*trace)->model = model;
    return NULL;
}

void ccviz_trace_close(struct ccviz_trace *trace)
{
    if (trace)
        model_free(trace->model);
    free(trace);
}
