// Which futex a blocked thread waits on. Its system call's arguments are still in the registers that come
// with its stack, so this takes no further event.
#pragma once

#include "events/facts.h"
#include "symbols/symbols.h"

// The first three arguments, by perf's numbers.
#if defined(__x86_64__)
#define FUTEX_ADDRESS_REGISTER 5
#define FUTEX_OPERATION_REGISTER 4
#define FUTEX_VALUE_REGISTER 3
#elif defined(__aarch64__)
#define FUTEX_ADDRESS_REGISTER 0
#define FUTEX_OPERATION_REGISTER 1
#define FUTEX_VALUE_REGISTER 2
#endif

#ifdef FUTEX_ADDRESS_REGISTER
#define FUTEX_REGISTERS \
    (1 << FUTEX_ADDRESS_REGISTER | 1 << FUTEX_OPERATION_REGISTER | 1 << FUTEX_VALUE_REGISTER)
#else
#define FUTEX_REGISTERS 0
#endif

// 0 unless the arguments could be those of a wait on a futex. Other calls can have such arguments too.
// Where `stack` shows that the futex is one of a read-write lock's, it gives the lock's own address.
uint64_t futex_address(const struct raw_stack *raw, const struct trace_facts *facts, uint32_t stack);

// Whether the kernel's frames, once they have names, show that a wait was on a futex.
bool stack_waits_on_futex(const struct trace_facts *facts, uint32_t stack);
