// The setting of a wait for a core: where the thread was queued, where it was allowed, and what stood idle.
#pragma once

#include "analyzer/model/selection.h"
#include "analyzer/threads/wait_place.h"

// Covers the selection's range and threads.
NEVER_NULL struct queues *queues_new(const struct model *model, const struct selection *selection);
void queues_free(struct queues *queues);

// Idle time is looked up in one window of the range at a time.
void queues_enter(struct queues *queues, struct interval window);

// Within the range, of a core with a row, once each window has been entered in turn.
int64_t queues_idle_ns(const struct queues *queues, unsigned core);

// The thread's affinity as "0-3,8": the last seen by then, else the first. NO_STRING where none was seen.
string_id queues_affinity(const struct queues *queues, uint32_t thread, int64_t time_ns);

// Whether `allowed_ns` below can be told for this thread.
bool queues_know_allowed(const struct queues *queues, uint32_t thread);

// How long the thread's own core was busy while another stood idle.
struct beside_idle {
    int64_t any_ns, allowed_ns;
};

static inline void beside_idle_add(struct beside_idle *sum, struct beside_idle more)
{
    sum->any_ns += more.any_ns;
    sum->allowed_ns += more.allowed_ns;
}

// Of the part of a swept wait that lies within the window.
struct beside_idle queues_beside_idle(const struct queues *queues, struct sweep *sweep, uint32_t thread,
                                      const struct stretch *wait);

struct wait_visitor {
    bool (*wants)(void *context, uint32_t thread, const struct stretch *stretch); // only ever a wait
    void (*visit)(void *context, uint32_t thread, const struct stretch *wait, struct beside_idle beside);
    void *context;
};

// Visits the chosen threads' waits one by one, each with that figure over the whole range.
void queues_scan_waits(struct queues *queues, const bool *chosen, const struct wait_visitor *visitor);
