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
    // A table, since states come in no order that branches could predict. Sleeping outranks the rest: an old
    // kernel's idle sleep is D with one more bit.
    static const uint8_t reasons[16] = {
        LEFT_PREEMPTED,
        LEFT_STOPPED,
        [2 ... 3] = LEFT_UNINTERRUPTIBLE,
        [4 ... 7] = LEFT_DEAD,
        [8 ... 15] = LEFT_SLEEPING,
    };
    return reasons[(bool)(state & bits->stopped) + 2 * (bool)(state & bits->uninterruptible) +
                   4 * (bool)(state & bits->dead) + 8 * (bool)(state & bits->sleeping)];
}
