// A condition on an event's fields, in the syntax of the kernel's own filters:
//
//     (irq == 40 || name ~ "nvme*") && !(flags & 0x8)
#pragma once

#include "events/log/log.h"

struct condition;

MUST_CHECK struct ccviz_error *condition_parse(const char *text, struct condition **condition);

// Finds its fields in the types that `types` flags. An error where none of them has one, or could match its
// value.
MUST_CHECK struct ccviz_error *condition_bind(struct condition *condition, const struct event_log *log,
                                              const bool *types);

// A comparison with a field that the event lacks is false.
bool condition_holds(const struct condition *condition, const struct kernel_event *event);

void condition_free(struct condition **condition); // accepts NULL
