// Each format's way to open its log (events/log/log.h). The input outlives the log, and `facts` are those
// that reading it gave.
#pragma once

#include "events/log/log.h"
#include "formats/input.h"

typedef struct ccviz_error *log_reader(const struct input *input, const struct trace_facts *facts,
                                       struct event_log *log);

log_reader dat_open_log, perf_data_open_log, ftrace_text_open_log, perf_script_open_log, perfetto_open_log;

// Gives the facts a log that is read from this file on first use. It takes the input over, unless it is
// `borrowed`; then the caller keeps it open for as long as the log is used.
void log_attach(struct trace_facts *facts, struct input *input, bool borrowed);
