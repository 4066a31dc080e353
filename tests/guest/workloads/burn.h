// Work of a known amount, done in the function that asks for it.
#pragma once

// Keeps a function whole and under its own name, and its callers' frames on the stack.
#if __has_attribute(noipa)
#define APART __attribute__((noipa))
#else
#define APART __attribute__((noinline))
#endif

#define BURN(steps)                                \
    for (long step_ = 0; step_ < (steps); step_++) \
    __asm__ volatile("" ::: "memory")

#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")
