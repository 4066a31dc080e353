// What a perf.data says about its recording. A file has it before and after the records; a pipe, among them.
#pragma once

#include "formats/ftrace/tracing_data.h"
#include "formats/input.h"
#include "formats/perf/choice.h"
#include "formats/perf/record.h"
#include "symbols/build_id.h"

struct expected_binary {
    char *path;
    struct build_id id;
};

// Start from {facts}.
struct perf_header {
    struct trace_facts *facts;
    struct perf_attrs attrs;
    recorded_events events; // one for each attribute; a name may be NULL until perf_header_name_events
    struct tracing_data tracing;
    ARRAY(struct expected_binary) binaries;
    string_id machine; // as uname -m says it
    bool swapped, is_pipe;
    bool per_task; // it was recorded without -a
};

// Reads all but the records, and says where those are.
MUST_CHECK struct ccviz_error *perf_header_read(struct perf_header *header, const struct input *input,
                                                struct cursor *records);

// Takes one of the tool's own records.
MUST_CHECK struct ccviz_error *perf_header_take(struct perf_header *header, const struct perf_record *record,
                                                struct cursor payload);

// Makes up the names that the file did not give.
void perf_header_name_events(struct perf_header *header);

void perf_header_free(struct perf_header *header);
