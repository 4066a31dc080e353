// A private ftrace instance that records a group of events on the monotonic clock.
#pragma once

#include "base/core_set.h"
#include "collector/ftrace/event_groups.h"
#include "formats/dat/description.h"

// All zeros is closed.
struct instance {
    struct tracefs_instance *tracefs;
    int on_switch;
    int lifeline; // once it closes, however the recorder ends, the kernel stops tracing and frees the buffers
    size_t buffer_bytes; // of each core
};

// It starts out disabled, and with no events. After an error it must still be closed.
MUST_CHECK struct ccviz_error *instance_open(struct instance *instance, size_t buffer_bytes);
void instance_close(struct instance *instance);

MUST_CHECK struct ccviz_error *instance_describe_pages(const struct instance *instance,
                                                       struct dat_description *description);

// Fails only where the group's filter fits none of its events.
MUST_CHECK struct ccviz_error *instance_filter(const struct instance *instance,
                                               const struct event_group *group, size_t *unfiltered);

// Their formats go to the description.
MUST_CHECK struct ccviz_error *instance_add_events(const struct instance *instance,
                                                   const struct event_group *group,
                                                   struct dat_description *description);

void instance_enable(const struct instance *instance, bool enabled);
int instance_open_pages(const struct instance *instance, unsigned core); // reading it never blocks

struct event_totals {
    uint64_t recorded, lost;
};

struct event_totals instance_totals(const struct instance *instance, const struct core_set *cores);

char *instances_folder(void); // NULL where tracefs is not mounted, and cannot be
unsigned instances_remove_stale(void);
