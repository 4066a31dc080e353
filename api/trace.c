// The library's traces, and the queries on them.
#include "analyzer/cores/legend.h"
#include "analyzer/model/load.h"
#include "analyzer/profile/functions.h"
#include "analyzer/profile/hottest.h"
#include "analyzer/threads/threads_view.h"
#include "api/c_locale.h"
#include "api/objects.h"

struct ccviz_trace {
    struct model *model;
};

const char *ccviz_version(void)
{
    return CCVIZ_VERSION;
}

struct ccviz_error *ccviz_trace_open(const char *path, struct ccviz_trace **trace)
{
    USE_C_LOCALE;
    struct model *model;
    *trace = NULL;
    TRY(model_load(path, &(struct read_options){0}, &model));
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

typedef struct ccviz_error *answerer(const struct model *model, const struct selection *selection,
                                     struct result **result);

static struct ccviz_error *ask(answerer *answer, const struct ccviz_trace *trace,
                               const struct ccviz_selection *asked, struct ccviz_result **result)
{
    USE_C_LOCALE;
    struct selection_request request = selection_as_request(asked);
    AUTO_SELECTION struct selection selection = {0};
    struct result *answered = NULL;
    *result = NULL;
    TRY(selection_resolve(trace->model, &request, &selection));
    TRY(answer(trace->model, &selection, &answered));
    *result = public_result(answered);
    return NULL;
}

static struct ccviz_error *answer_legend(const struct model *model, const struct selection *selection,
                                         struct result **result)
{
    TRY(model_require_switches(model));
    *result = legend_query(model, selection);
    hottest_add_column(model, selection, result_table(*result, "threads"));
    return NULL;
}

static struct ccviz_error *answer_threads(const struct model *model, const struct selection *selection,
                                          struct result **result)
{
    TRY(model_require_switches(model));
    *result = threads_query(model, selection);
    return NULL;
}

static struct ccviz_error *answer_functions(const struct model *model, const struct selection *selection,
                                            struct result **result)
{
    AUTO_PROFILE struct profile profile = {0};
    TRY(profile_open(&profile, model, selection, PROFILE_CPU));
    *result = functions_query(&profile, NULL);
    return NULL;
}

struct ccviz_error *ccviz_query_legend(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                       struct ccviz_result **result)
{
    return ask(answer_legend, trace, selection, result);
}

struct ccviz_error *ccviz_query_threads(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                        struct ccviz_result **result)
{
    return ask(answer_threads, trace, selection, result);
}

struct ccviz_error *ccviz_query_functions(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                          struct ccviz_result **result)
{
    return ask(answer_functions, trace, selection, result);
}
