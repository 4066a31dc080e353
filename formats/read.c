// Tells a trace's format by its content, and hands it to that format's reader.
#include "formats/reader.h"

#include "base/bounds.h"
#include "formats/log/open.h"
#include "formats/topology.h"

enum {
    MOST_WRAPPERS = 4
};

// Those with a magic number come first, and those that must guess last.
static const struct reader *const readers[] = {
    &dat_reader,         &perf_data_reader,     &compressed_reader,     &atrace_reader,
    &foreign_reader,     &pprof_reader,         &perfetto_reader,       &utf16_reader,
    &bare_cr_reader,     &systrace_html_reader, &systrace_json_reader,  &ftrace_text_reader,
    &perf_script_reader, &folded_reader,        &garbled_ftrace_reader, &foreign_text_reader,
};

static const struct reader *find_reader(const struct input *input)
{
    for (size_t i = 0; i < COUNT_OF(readers) && input->size; i++)
        if (readers[i]->recognizes(input))
            return readers[i];
    return NULL;
}

static struct ccviz_error *no_trace(const struct input *input)
{
    if (!input->size)
        return error_new("it is empty; check that the recording or the copy finished");
    if (input->size > MAX_PREAMBLE_BYTES && !memchr(input->bytes, '\0', MAX_PREAMBLE_BYTES))
        return error_new(
            "it is not a trace that ccviz can read, or has more than the limit of %d MiB of other text "
            "before one; remove that text",
            MAX_PREAMBLE_BYTES >> 20);
    return error_new(
        "it is not a trace that ccviz can read (trace.dat, perf.data, Perfetto, pprof, ftrace or perf "
        "script text, systrace, folded stacks; text as UTF-8, or as UTF-16 with a byte-order "
        "mark); record one with `ccviz record -- COMMAND`");
}

// Replaces *inside, which may be `input` itself.
static struct ccviz_error *unwrap(const struct reader *reader, const struct input *input,
                                  struct input *inside, struct progress *progress, struct trace_facts *facts)
{
    AUTO_INPUT_MAKER struct input_maker maker = {0};
    const char *name = input->name;
    TRY(reader->unwrap(input, &maker, progress, facts));
    facts_detail(facts, "Wrapped in", "%s", reader->name);
    input_close(inside);
    return input_maker_finish(&maker, name, inside);
}

struct ccviz_error *formats_unwrap(const struct input *input, struct input *inside, struct progress *progress,
                                   struct trace_facts *facts, const struct reader **reader)
{
    for (int wrappers = 0; wrappers <= MOST_WRAPPERS; wrappers++, input = inside) {
        *reader = find_reader(input);
        if (!*reader)
            return no_trace(input);
        if ((*reader)->read)
            return NULL;
        TRY(unwrap(*reader, input, inside, progress, facts));
    }
    return error_new("it is wrapped more than %d times; unpack it first", MOST_WRAPPERS);
}

static struct ccviz_error *read_input(const struct input *input, const struct read_options *options,
                                      struct event_sink *sink)
{
    AUTO_INPUT struct input inside = {0};
    const struct reader *reader;
    TRY(formats_unwrap(input, &inside, options->progress, sink->facts, &reader));
    AUTO_ERROR struct ccviz_error *error = reader->read(inside.name ? &inside : input, options, sink);
    sink_flush(sink);
    return sink->error ? STEAL(sink->error) : STEAL(error);
}

struct ccviz_error *formats_read(const char *path, const struct read_options *options,
                                 struct event_sink *sink)
{
    AUTO(topology_free) struct topology topology = {0};
    if (options->topology_path)
        TRY(topology_read(options->topology_path, &topology, &sink->facts->strings));

    AUTO_INPUT struct input own = {0};
    struct input *input = options->kept ?: &own;
    if (!input->name)
        TRY(input_open(input, path));
    AUTO_ERROR struct ccviz_error *error = read_input(input, options, sink);
    TRY(error_within(input_check(input) ?: STEAL(error), "%s", input->name));

    if (options->event &&
        !strstr(strings_text(&sink->facts->strings, sink->facts->sampling.event), options->event))
        return error_usage(
            "%s: it has no samples of \"%s\", and no events to choose among; leave out --event", input->name,
            options->event);

    if (options->topology_path) {
        facts_detail(sink->facts, "Topology from", "%s", options->topology_path);
        topology_free(&sink->facts->topology);
        sink->facts->topology = topology;
        topology = (struct topology){0};
    }
    log_attach(sink->facts, input, options->kept);
    return NULL;
}
