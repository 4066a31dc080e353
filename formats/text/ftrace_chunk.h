// One stretch of ftrace text, parsed by itself so that many can be at once.
#pragma once

#include "formats/text/lines.h"
#include "formats/text/sched_text.h"

struct event_tally {
    struct span name;
    const struct sched_kind *kind;
    uint64_t count;
};

// What the lines above a trace say. All zeros is nothing.
struct ftrace_header {
    int64_t cores;
    int64_t events_kept, events_written;
};

// Start from {.parser.names = {strings}}. Each parse replaces what the last one found.
struct ftrace_chunk {
    struct sched_parser parser;
    bool counts_ticks; // the file's clock does, so a line with any other time is damaged
    ARRAY(struct event) events;
    ARRAY(struct event_tally) tallies;
    ARRAY(struct event_span) core_spans;
    struct map pid_by_tid;
    struct ftrace_findings {
        uint64_t lines, event_lines;
        uint64_t long_line, cut_line; // 0 where there is none
        struct bad_lines bad;
        struct ftrace_header header;
        struct event_span span;
        uint64_t other_instance_switches;
    } found;
};

// Parses the lines of `text` that start before `stop`. Scheduler events count only in the given instance.
void ftrace_chunk_parse(struct ftrace_chunk *chunk, struct span text, const char *stop, struct span instance);
void ftrace_chunk_free(struct ftrace_chunk *chunk);

// The time of the first event among the next few lines.
bool peek_ftrace_time(struct span text, int64_t *time_ns);
