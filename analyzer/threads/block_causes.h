// All that a trace tells of one block: why the thread blocked, where, and who ended it.
#pragma once

#include "analyzer/threads/reasons.h"
#include "analyzer/threads/states.h"

static inline bool stretch_is_block(const struct stretch *stretch)
{
    return stretch->state == STATE_SLEEPING || stretch->state == STATE_UNINTERRUPTIBLE ||
           stretch->state == STATE_STOPPED;
}

// The thread that ended a block. NO_THREAD where an interrupt did, or the trace does not say.
static inline uint32_t block_waker(const struct stretch *block)
{
    return block->cause >= FIRST_THREAD ? block->cause : NO_THREAD;
}

struct block_cause {
    enum wait_kind kind;
    uint32_t stack;   // or NO_STACK
    uint64_t address; // of its futex, or 0
    string_id symbol; // the global that holds that futex, or NO_STRING
};

static inline bool blocks_have_causes(const struct stack_kinds *kinds) // otherwise only a state tells
{
    return kinds->model->wait_stack_count || kinds->system_calls;
}

struct block_cause look_up_block_cause(const struct stack_kinds *kinds, uint32_t thread,
                                       const struct stretch *block);

static inline struct block_cause block_cause(const struct stack_kinds *kinds, uint32_t thread,
                                             const struct stretch *block)
{
    if (blocks_have_causes(kinds) || block->state == STATE_STOPPED)
        return look_up_block_cause(kinds, thread, block);
    return (struct block_cause){WAIT_UNKNOWN, NO_STACK};
}

static inline enum block_reason cause_reason(const struct block_cause *cause)
{
    return wait_traits[cause->kind].reason;
}

uint32_t block_stack(const struct model *model, uint32_t thread, const struct stretch *block); // or NO_STACK

// Where the waker was when it ended the block, or NO_STACK.
uint32_t block_waker_stack(const struct model *model, uint32_t thread, const struct stretch *block);

// The name of the interrupt that ended the block: "" where the trace does not name it, NULL where none did.
const char *block_interrupt(const struct model *model, const struct stretch *block);

bool model_has_reasons(const struct model *model); // wait stacks or system calls

// Warns of what the trace lacks for following waits, and says how to record it.
void warn_of_missing_causes(const struct model *model, struct result *result);
