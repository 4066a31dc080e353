// A private ftrace instance that records the scheduler's events on the monotonic clock.
#pragma once

#include "base/core_set.h"
#include "formats/dat/description.h"

// All zeros is closed.
struct instance {
    struct tracefs_instance *tracefs;
    int on_switch;
    int lifeline; // once it closes, however the recorder ends, the kernel stops tracing and frees the buffers
    size_t buffer_bytes; // of each core
    struct dat_description description;
};

// It starts out disabled. After an error it must still be closed.
MUST_CHECK struct ccviz_error *instance_open(struct instance *instance, size_t buffer_bytes);
void instance_close(struct instance *instance);

void instance_enable(const struct instance *instance, bool enabled);
int instance_open_pages(const struct instance *instance, unsigned core); // reading it never blocks

struct event_totals {
    uint64_t recorded, lost;
};

struct event_totals instance_totals(const struct instance *instance, const struct core_set *cores);

char *instances_folder(void); // NULL where tracefs is not mounted, and cannot be
unsigned instances_remove_stale(void);
