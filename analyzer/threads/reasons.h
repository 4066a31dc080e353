// What a blocked thread waits for, as the functions on its stack tell.
#pragma once

#include "analyzer/model/model.h"

enum block_reason {
    REASON_LOCK,
    REASON_DISK,
    REASON_NETWORK,
    REASON_POLL,
    REASON_PIPE,
    REASON_TIMER,
    REASON_MEMORY,
    REASON_CHILD,
    REASON_STOPPED,
    REASON_OTHER,
    REASON_UNKNOWN,
    REASON_COUNT,
};

struct reason_name {
    const char *key;   // "lock"
    const char *title; // "Lock"
    const char *help;
};

extern const struct reason_name reason_names[REASON_COUNT];

// Finer than a reason: a futex may be a contended mutex, or an idle thread's condition variable.
enum wait_kind {
    WAIT_UNKNOWN,
    WAIT_MUTEX, // or a read-write lock
    WAIT_KERNEL_LOCK,
    WAIT_FILE_LOCK,
    WAIT_FUTEX,     // of an unknown use
    WAIT_CONDITION, // or a semaphore, or a runtime's parking
    WAIT_BARRIER,
    WAIT_JOIN,
    WAIT_CHILD,
    WAIT_DISK,
    WAIT_NETWORK,
    WAIT_POLL,
    WAIT_PIPE,
    WAIT_TIMER,
    WAIT_MEMORY,
    WAIT_STOPPED,
    WAIT_SIGNAL,
    WAIT_OTHER,
    WAIT_KIND_COUNT,
};

struct wait_traits {
    const char *key;    // "mutex"
    const char *object; // in a sentence: "waited for <object>"; NULL where there is nothing to say
    enum block_reason reason;
    bool is_contention; // another thread holds what it wants
    bool is_voluntary;  // it may be all that an idle thread does, so that its length is no delay
};

extern const struct wait_traits wait_traits[WAIT_KIND_COUNT];

// Remembers each stack's and function's kind. Several threads may use one at once.
struct stack_kinds {
    const struct model *model;
    _Atomic uint8_t *of_stacks, *of_functions;
    const struct span_set *system_calls; // NULL where the trace has none
    uint8_t *of_system_calls;            // by label, less one
};

struct stack_kinds stack_kinds_new(const struct model *model);
void stack_kinds_free(struct stack_kinds *kinds); // accepts all zeros

#define AUTO_STACK_KINDS AUTO(stack_kinds_free)

enum wait_kind stack_wait_kind(const struct stack_kinds *kinds, uint32_t stack); // takes NO_STACK too
