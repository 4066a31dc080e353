// Fuzzes the trace.dat reader, with its event formats and ccviz's own sections. A file holds those sections
// compressed, which few changes survive, so an input may also be the plain content of one.
#include "formats/dat/ids.h"
#include "formats/dat/own_format.h"
#include "formats/dat/own_sections.h"
#include "tests/fuzz/harness.h"

static struct ccviz_error *read_own_section(void *content, struct event_sink *sink)
{
    struct own_reader *reader = own_reader_new(sink->facts);
    ccviz_error_free(own_reader_take_section(reader, DAT_OWN, *(struct cursor *)content));
    while ((sink->count = own_reader_next(reader, sink->batch, SINK_BATCH)))
        sink_flush(sink);
    own_reader_free(reader);
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cursor content = cursor_over(data, size, false), start = content;
    if (!cursor_match(&start, OWN_MAGIC, strlen(OWN_MAGIC)))
        return fuzz_reader(&dat_reader, data, size);
    AUTO_MODEL struct model *model = NULL;
    AUTO_ERROR struct ccviz_error *error = model_build("input", read_own_section, &content, &model);
    if (!error)
        fuzz_views(model);
    return 0;
}
