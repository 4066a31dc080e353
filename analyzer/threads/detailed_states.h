// A thread's states as a chart tells them apart: blocks by their reason, and throttling from other waiting.
#pragma once

#include "analyzer/threads/block_causes.h"
#include "analyzer/threads/thread_times.h"

// They follow the SHOWN_STATES, which keep whatever has no finer name.
enum {
    STATE_THROTTLED = SHOWN_STATES,
    STATE_FOR_REASON,                                    // plus an enum block_reason
    DETAILED_STATES = STATE_FOR_REASON + REASON_STOPPED, // the later reasons say no more than the state
};

const char *detailed_state_title(unsigned state);

struct state_part {
    struct interval during;
    unsigned state;
};

typedef ARRAY(struct state_part) state_parts;

// Sets `parts` to the whole stretch: in one, unless it is a wait of which some was throttled. With NULL
// `kinds`, they are the SHOWN_STATES.
void stretch_detail(const struct stack_kinds *kinds, const struct selection *selection, uint32_t thread,
                    const struct stretch *stretch, state_parts *parts);

// The part that holds the instant, and its stretch. False outside the thread's life.
bool state_part_at(const struct stack_kinds *kinds, const struct model *model,
                   const struct selection *selection, uint32_t thread, int64_t time_ns,
                   struct stretch *stretch, struct state_part *part);

struct detailed_column {
    int64_t ns[DETAILED_STATES];
};

// As state_columns_query. `kinds` may be NULL.
NEVER_NULL struct detailed_column *detailed_columns_query(const struct stack_kinds *kinds,
                                                          const struct model *model,
                                                          const struct selection *selection,
                                                          const uint32_t *threads, size_t count,
                                                          size_t columns);

// The running and waiting of all selected threads, as one row.
NEVER_NULL struct detailed_column *runnable_totals_query(const struct stack_kinds *kinds,
                                                         const struct model *model,
                                                         const struct selection *selection, size_t columns);
