// Opens a trace's file for facts that came from its index.
#include "formats/log/open.h"
#include "formats/read.h"

struct ccviz_error *formats_attach(const char *path, const struct read_options *options,
                                   struct trace_facts *facts)
{
    AUTO_INPUT struct input own = {0};
    struct input *input = options->kept ?: &own;
    if (!input->name)
        TRY(input_open(input, path));
    log_attach(facts, input, options->kept);
    return NULL;
}
