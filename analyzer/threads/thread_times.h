// Each thread's time in each state, and its waits for a core: the one place where they are measured.
#pragma once

#include "analyzer/threads/queues.h"
#include "base/units.h"

enum {
    STATE_ELSEWHERE = STATE_COUNT, // running on, or waiting for, a core that is not selected
    SHOWN_STATES,
};

struct state_name {
    const char *key;   // "woken"
    const char *title; // "Waiting after wake-up"
};

extern const struct state_name state_names[SHOWN_STATES];

static inline bool stretch_is_wait(const struct stretch *stretch) // for a core
{
    return stretch->state == STATE_PREEMPTED || stretch->state == STATE_WOKEN;
}

// The stretch's own state, or STATE_ELSEWHERE. A wait belongs to the core that ends it.
static inline unsigned shown_state(const struct selection *selection, const struct stretch *stretch)
{
    bool at_a_core = stretch->state == STATE_RUNNING || stretch_is_wait(stretch);
    return selection->by_core && at_a_core &&
                   !core_set_has(&selection->cores,
                                 stretch->has_slice ? stretch->core : stretch->previous_core)
               ? STATE_ELSEWHERE
               : stretch->state;
}

// How much of the stretch lies within the range.
static inline int64_t stretch_ns_within(const struct stretch *stretch, const struct selection *selection)
{
    return MAX(0, MIN(stretch->end_ns, selection->end_ns) - MAX(stretch->start_ns, selection->start_ns));
}

// Of the waits for a core that end in a switch-in within the range, each taken whole. Percentiles are by
// nearest rank. All zeros where there is none.
struct latency {
    uint64_t count;
    int64_t median_ns, p99_ns, max_ns;
    int64_t max_at_ns; // when the longest began
};

// Adds all but the percentiles.
static inline void latency_add(struct latency *sum, struct latency more)
{
    bool longer =
        more.max_ns > sum->max_ns || (more.max_ns == sum->max_ns && more.max_at_ns < sum->max_at_ns);
    if (more.count && (longer || !sum->count)) {
        sum->max_ns = more.max_ns;
        sum->max_at_ns = more.max_at_ns;
    }
    sum->count += more.count;
}

enum {
    LONG_WAIT_NS = NS_PER_MS // the scheduler takes about this long to notice an imbalance
};

struct culprit {
    uint32_t who;   // a thread, or OCCUPANT_IDLE (as a waker: an interrupt)
    uint32_t count; // 0 where there is none
};

struct thread_times {
    bool listed;                    // selected, and it ran, switched or waited in the range
    int64_t state_ns[SHOWN_STATES]; // they add up to its life within the range
    struct latency latency;
    // The part of its waiting that it spent queued on a busy core while another stood idle: any other, and
    // one that its affinity allowed. The time that an idle core takes to wake up is in neither.
    int64_t beside_idle_ns, beside_allowed_idle_ns;
    bool allowed_known;               // otherwise the second is unknown, and 0
    struct beside_idle in_long_waits; // the part of those two that is in waits of LONG_WAIT_NS or more
    struct culprit waker, preempter;  // the most frequent; of equals, the first to get there
    string_id affinity;               // at the range's end, or NO_STRING
};

struct selection_times {
    struct thread_times *threads; // by index in model->threads; all zeros where not listed
    struct thread_times all;      // the listed threads' capped sums and pooled latency; no culprits
    bool idle_known;              // otherwise both beside_… figures are unknown
    bool allowed_idle_known;      // idle time is known, and so is the affinity of some listed thread
    bool percentiles_are_rounded; // there were too many waits to keep
    struct queues *queues;        // for further questions about these waits
};

// Where !model->has_wakes, only the waits after a preemption are known.
void selection_times_query(const struct model *model, const struct selection *selection,
                           struct selection_times *times);
void selection_times_free(struct selection_times *times);
void warn_of_rounded_percentiles(const struct selection_times *times, struct result *result);

#define AUTO_SELECTION_TIMES AUTO(selection_times_free)

static inline int64_t waited_ns(const struct thread_times *times)
{
    return add_capped(times->state_ns[STATE_PREEMPTED], times->state_ns[STATE_WOKEN]);
}

int64_t life_ns(const struct thread_times *times);
