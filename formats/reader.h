// What each file format provides. A new format is one of these and one line in read.c.
#pragma once

#include "formats/input.h"
#include "formats/read.h"

struct reader {
    const char *name;
    bool (*recognizes)(const struct input *input); // by content
    // An error need not name the file. Where a part is readable, it sets facts->partial and warns instead.
    struct ccviz_error *(*read)(const struct input *input, const struct read_options *options,
                                struct event_sink *sink);
    // In place of `read`, for a format that only wraps another: makes the bytes that are inside.
    struct ccviz_error *(*unwrap)(const struct input *input, struct input_maker *inside,
                                  struct progress *progress, struct trace_facts *facts);
};

extern const struct reader dat_reader, perf_data_reader, perfetto_reader, ftrace_text_reader,
    perf_script_reader, folded_reader, pprof_reader;
extern const struct reader compressed_reader, atrace_reader, utf16_reader, bare_cr_reader,
    systrace_html_reader, systrace_json_reader;
extern const struct reader foreign_reader, foreign_text_reader,
    garbled_ftrace_reader; // these only say what is wrong

// Finds the reader of what is inside any wrappers. Where there are some, `inside` is set to those bytes.
MUST_CHECK struct ccviz_error *formats_unwrap(const struct input *input, struct input *inside,
                                              struct progress *progress, struct trace_facts *facts,
                                              const struct reader **reader);

// How often a reader reports its progress and gives back memory.
#define READING_STEP_BYTES (4 << 20)

// Releases what lies between *released and `at`, and reports progress, once that is a step.
static inline void reading_reached(const struct input *input, struct progress *progress, size_t *released,
                                   const void *at)
{
    size_t position = (const uint8_t *)at - input->bytes;
    if (position < *released + READING_STEP_BYTES)
        return;
    input_release(input, input->bytes + *released, position - *released);
    progress_report(progress, "Reading", position, input->size);
    *released = position;
}
