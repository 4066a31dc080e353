// The kernel's other events in an export: which of them `dat` and `perfetto` pass on, and what any export
// drops.
#pragma once

#include "analyzer/events/lives.h"
#include "analyzer/model/selection.h"
#include "formats/log/passing.h"

struct exported_events {
    struct passed_events passed;
    const struct selection *selection;
    struct lives lives;
};

void exported_events_open(struct exported_events *events, const struct model *model,
                          const struct selection *selection);
void exported_events_close(struct exported_events *events);

// System calls are named by it, and only a trace.dat has it among its facts already.
void keep_architecture(struct trace_facts *facts, const struct event_log *log);

// Once they are written.
void warn_of_dropped(const struct exported_events *events, struct result *notes);

// For a format with no place for them.
void warn_of_events_left_out(const struct model *model, const char *format, struct result *notes);
