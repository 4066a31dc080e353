// A thread's states as a chart tells them apart: blocks by their reason, and throttling from other waiting.
#pragma once

#include "analyzer/threads/block_causes.h"
#include "analyzer/threads/core_waits.h"
#include "analyzer/threads/overview/chart_columns.h"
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

// False where stretch_detail would only give its shown state, which is quick to tell.
static inline bool stretch_may_have_detail(const struct stack_kinds *kinds, uint32_t thread,
                                           const struct stretch *stretch)
{
    return stretch_is_block(stretch)
               ? blocks_have_causes(kinds)
               : stretch_is_wait(stretch) && wait_may_be_throttled(kinds->model, thread, stretch);
}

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
                                                          const struct chart_columns *columns);

// The selected threads' running and waiting, on the selected cores.
struct runnable_times {
    struct detailed_column *totals; // by column
    int64_t *threads_ns;            // by index in model->threads
};

struct runnable_times runnable_query(const struct stack_kinds *kinds, const struct model *model,
                                     const struct selection *selection, const struct chart_columns *columns);
void runnable_times_free(struct runnable_times *times); // accepts all zeros
