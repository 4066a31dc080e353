// What a switch's prev_state means. The bits have moved between kernels.
#pragma once

#include "events/event.h"

// The bits for each reason to leave. A state with none of them is runnable.
struct state_bits {
    uint64_t dead, stopped, uninterruptible, sleeping;
};

// From the table in sched_switch's `print fmt`. False where it has none.
bool state_bits_from_format(struct state_bits *bits, const char *print_format);

// For a source with no format text: by the kernel's release ("4.9.112-g1234"). NULL means a current kernel.
struct state_bits state_bits_of_release(const char *release);

static inline enum leave_reason state_reason(const struct state_bits *bits, uint64_t state)
{
    if (state & bits->sleeping) // first, since an old kernel's idle sleep is D with one more bit
        return LEFT_SLEEPING;
    if (state & bits->dead)
        return LEFT_DEAD;
    if (state & bits->uninterruptible)
        return LEFT_UNINTERRUPTIBLE;
    return state & bits->stopped ? LEFT_STOPPED : LEFT_PREEMPTED;
}
