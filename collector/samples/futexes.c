// Which futex a blocked thread waits on.
#include "collector/samples/futexes.h"

#include <linux/futex.h>

// Whether `text` is in the name of one of the kernel's frames, or else of that many of the user's innermost.
static bool is_within(const struct trace_facts *facts, uint32_t stack, const char *text, unsigned user_frames)
{
    const struct stacks *stacks = &facts->stacks;
    for (bool in_kernel = !user_frames; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
        const struct frame *frame = &stacks->frames.items[stacks->stacks.items[stack].frame];
        const struct function *function = &stacks->functions.items[frame->function];
        bool is_kernels = stacks->modules.items[function->module].kind == MODULE_KERNEL;
        if (!is_kernels && !user_frames--)
            break;
        if (is_kernels == in_kernel && strstr(strings_text(&facts->strings, function->name), text))
            return true;
    }
    return false;
}

#ifdef FUTEX_ADDRESS_REGISTER
enum {
    FUTEX_LOCK_PI_MONOTONIC = 13, // FUTEX_LOCK_PI2, which older headers lack
    LOWEST_ADDRESS = 4096,
    RWLOCK_PHASE_OFFSET = 8,
    RWLOCK_FUTEX_IN_USE = 2,
    MOST_FRAMES_IN_A_WAIT = 5, // the C library's, from the lock's function to the system call
};

static uint64_t register_value(const struct raw_stack *raw, unsigned number)
{
    return raw->registers[__builtin_popcountll(raw->register_mask & ((UINT64_C(1) << number) - 1))];
}

// glibc's read-write lock is aligned to 8 bytes, and has futexes 8 and 12 bytes in: for its phase and for its
// writers. Each is 2 or 3 while it is waited on, which the lock's first word never is.
static uint64_t lock_around(uint64_t futex, uint32_t value, const struct trace_facts *facts, uint32_t stack)
{
    bool is_in_rwlock = (value & ~1U) == RWLOCK_FUTEX_IN_USE &&
                        is_within(facts, stack, "pthread_rwlock_", MOST_FRAMES_IN_A_WAIT);
    return is_in_rwlock ? futex - futex % sizeof(uint64_t) - RWLOCK_PHASE_OFFSET : futex;
}

uint64_t futex_address(const struct raw_stack *raw, const struct trace_facts *facts, uint32_t stack)
{
    if (!raw->registers || raw->registers_are_32_bit)
        return 0;
    uint64_t address = register_value(raw, FUTEX_ADDRESS_REGISTER);
    int operation = (int)register_value(raw, FUTEX_OPERATION_REGISTER) & FUTEX_CMD_MASK;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_LOCK_PI ||
                 operation == FUTEX_LOCK_PI_MONOTONIC || operation == FUTEX_WAIT_REQUEUE_PI;
    if (!waits || address < LOWEST_ADDRESS || address % sizeof(uint32_t))
        return 0;
    return lock_around(address, register_value(raw, FUTEX_VALUE_REGISTER), facts, stack);
}
#else
uint64_t futex_address(const struct raw_stack *raw, const struct trace_facts *facts, uint32_t stack)
{
    (void)raw, (void)facts, (void)stack;
    return 0;
}
#endif

bool stack_waits_on_futex(const struct trace_facts *facts, uint32_t stack)
{
    return is_within(facts, stack, "futex", 0);
}
