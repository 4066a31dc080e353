// A log for a format whose events cannot be read in place. They are copied into blocks by core: in memory
// while they are few, then in a nameless temporary file.
#pragma once

#include "events/log/log.h"

struct log_store;

NEVER_NULL struct log_store *log_store_new(struct event_log *log); // the log owns it

// Events may come in any order. This takes a record in the kernel's layout, and counts it in its type.
void log_store_add(struct log_store *store, struct event_type *type, int64_t time_ns, unsigned core,
                   const void *record, size_t size);

void log_store_loss(struct log_store *store, unsigned core); // before that core's next event

MUST_CHECK struct ccviz_error *log_store_finish(struct log_store *store);
