// What `record` and `recover` tell the user, on standard error.
#pragma once

#include "collector/record.h"

struct record_listener report_listener(bool with_status_line);

// Those that have not been shown yet. Gives how many there are in all.
size_t report_warnings(const struct trace_facts *facts, size_t shown);

// `verb` is "Recorded" or "Recovered".
void report_outcome(const char *verb, const char *path, const struct record_outcome *outcome,
                    const struct trace_facts *facts);
