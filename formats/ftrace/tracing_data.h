// The description of a kernel's events that opens a version 6 trace.dat, and that perf.data holds too.
#pragma once

#include "base/array.h"
#include "formats/ftrace/tracepoints.h"

#define TRACING_MAGIC "\x17\x08\x44tracing"

struct format_text {
    char *system, *text;
};

struct tracing_data {
    const char *version; // "6" or "7" from trace-cmd, "0.5" or "0.6" from perf
    size_t page_size;
    size_t commit_size; // the kernel's long
    struct tracepoints *tracepoints;
    ARRAY(struct format_text) formats;
    bool swapped;
};

// From the magic to the page size. Sets the cursor's byte order.
MUST_CHECK struct ccviz_error *tracing_data_read_start(struct tracing_data *data, struct cursor *in);

// The three parts that follow, which version 7 keeps in sections of their own.
MUST_CHECK struct ccviz_error *tracing_data_read_headers(struct tracing_data *data, struct cursor *in);
MUST_CHECK struct ccviz_error *tracing_data_read_ftrace_formats(struct tracing_data *data, struct cursor *in);
MUST_CHECK struct ccviz_error *tracing_data_read_event_formats(struct tracing_data *data, struct cursor *in);

MUST_CHECK struct ccviz_error *tracing_data_check_page_size(uint64_t page_size);

void tracing_data_free(struct tracing_data *data); // accepts all zeros
