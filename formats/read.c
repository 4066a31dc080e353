// Tells a trace's format by its content, and hands it to that format's reader.
#include "formats/reader.h"

static const struct reader *const readers[] = {
    &dat_reader,
};

static struct ccviz_error *read_input(const struct input *input, const struct read_options *options,
                                      struct event_sink *sink)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->recognizes(input)) {
            AUTO_ERROR struct ccviz_error *error = readers[i]->read(input, options, sink);
            sink_flush(sink);
            return sink->error ? STEAL(sink->error) : STEAL(error);
        }
    }
    return error_new("it is not a trace that ccviz can read; record one with `ccviz record -- COMMAND`");
}

struct ccviz_error *formats_read(const char *path, const struct read_options *options,
                                 struct event_sink *sink)
{
    AUTO(input_close) struct input input = {0};
    TRY(input_open(&input, path));
    return error_within(read_input(&input, options, sink), "%s", input.name);
}
