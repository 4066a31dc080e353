// Which futex a blocked thread waits on.
#include "collector/samples/futexes.h"

#include <linux/futex.h>

#ifdef FUTEX_ADDRESS_REGISTER
enum {
    FUTEX_LOCK_PI_MONOTONIC = 13, // FUTEX_LOCK_PI2, which older headers lack
    LOWEST_ADDRESS = 4096,
};

static uint64_t register_value(const struct raw_stack *raw, unsigned number)
{
    return raw->registers[__builtin_popcountll(raw->register_mask & ((UINT64_C(1) << number) - 1))];
}

uint64_t futex_address(const struct raw_stack *raw)
{
    if (!raw->registers || raw->registers_are_32_bit)
        return 0;
    uint64_t address = register_value(raw, FUTEX_ADDRESS_REGISTER);
    int operation = (int)register_value(raw, FUTEX_OPERATION_REGISTER) & FUTEX_CMD_MASK;
    bool waits = operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET || operation == FUTEX_LOCK_PI ||
                 operation == FUTEX_LOCK_PI_MONOTONIC || operation == FUTEX_WAIT_REQUEUE_PI;
    return waits && address >= LOWEST_ADDRESS && address % sizeof(uint32_t) == 0 ? address : 0;
}
#else
uint64_t futex_address(const struct raw_stack *raw)
{
    (void)raw;
    return 0;
}
#endif

bool stack_waits_on_futex(const struct trace_facts *facts, uint32_t stack)
{
    const struct stacks *stacks = &facts->stacks;
    for (; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
        const struct frame *frame = &stacks->frames.items[stacks->stacks.items[stack].frame];
        const struct function *function = &stacks->functions.items[frame->function];
        if (stacks->modules.items[function->module].kind != MODULE_KERNEL)
            break;
        if (strstr(strings_text(&facts->strings, function->name), "futex"))
            return true;
    }
    return false;
}
