// Walks a log's events in time order. Finding the start of a range reads a few blocks of each stream, and a
// block that is known to hold none of the wanted types is not read again.
//
//     AUTO_FREE bool *types = event_log_match(log, "irq_handler_*");
//     AUTO_EVENT_CURSOR struct event_cursor *cursor = event_cursor_open(log, &(struct event_range){0, end_ns,
//     types}); for (const struct kernel_event *event; (event = event_cursor_next(cursor));)
#pragma once

#include "events/log/log.h"

struct event_range {
    int64_t start_ns, end_ns;     // half open, from time zero
    const bool *types;            // by index; NULL for all
    const struct core_set *cores; // NULL for all, and for events with no core
};

struct event_cursor;

// The range need not outlive the call. Any number of cursors may be open, on any threads.
NEVER_NULL struct event_cursor *event_cursor_open(const struct event_log *log,
                                                  const struct event_range *range);

// NULL at the end. The event and its bytes last until the next call. Equal times go by stream.
const struct kernel_event *event_cursor_next(struct event_cursor *cursor);

void event_cursor_close(struct event_cursor **cursor); // accepts NULL

#define AUTO_EVENT_CURSOR AUTO(event_cursor_close)

// By name, or by SYSTEM:NAME where the glob has a colon.
bool event_type_matches(const struct event_type *type, const char *glob);

// A flag for each type: whether it matches one of the globs, which commas divide. The caller frees it.
NEVER_NULL bool *event_log_match(const struct event_log *log, const char *globs);
