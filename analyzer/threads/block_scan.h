// Goes through the stretches and blocks of a selection.
#pragma once

#include "analyzer/threads/block_causes.h"

struct seen_block {
    uint32_t thread;
    const struct stretch *stretch; // whole
    int64_t ns;                    // within the range
    struct block_cause cause;
};

struct block_scan {
    _Atomic int64_t least_ns; // shorter ones are skipped. The visitor may raise it
    void (*visit)(struct block_scan *scan, const struct seen_block *block);
    void *context;
    bool is_parallel; // then only each thread's blocks come one at a time
};

// Those that the selected threads began by leaving a selected core, after the program's start.
void blocks_scan(const struct stack_kinds *kinds, const struct selection *selection, struct block_scan scan);

// Whether the selection is one program's threads, and not a whole machine's.
static inline bool selection_is_program(const struct model *model, const struct selection *selection)
{
    return selection->by_thread || (!selection->all && model->facts.has_target);
}

// When the recorded program was executed; 0 where ccviz did not launch it. Before that it is the recorder's.
int64_t program_start_ns(const struct model *model);
