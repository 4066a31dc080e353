// The steps of a thread's life that reach back to its earlier rows. Single events and drafted pieces share
// them.
#pragma once

#include "analyzer/model/builder/builder.h"

// A switch on `core` names the thread, which tells whether its last switch-out was cross-core.
static inline void life_note_named(struct builder *builder, struct life *life, unsigned core)
{
    if (life->left_core != NO_CORE) {
        struct core_state *left = &builder->core_states.items[life->left_core];
        uint32_t place = life->left_slice - (uint32_t)left->dropped;
        if (place < left->slices.count)
            left->slices.items[place].next_core = core;
        else
            chunks_set_next_core(builder, life, core);
    }
    life->left_core = NO_CORE;
    life->has_run = true;
}

// Makes this one of the builder's wake-ups the pending one. False where an earlier one stands.
static inline bool life_offer_wake(struct builder *builder, struct life *life, size_t row)
{
    if (life->wake.known && !life->wake_is_tentative && life->wake.time_ns >= builder->last_gap_ns)
        return false;
    life->wake = builder->wakes.items[row];
    life->wake_row = builder->dropped_wakes + row;
    life->wake_is_tentative = life->core != NO_CORE;
    return true;
}

// Gives the flags of the thread's new slice, which takes its pending wake-up. That row is linked where it is
// in the slice's own chunk. Otherwise that chunk gets a copy.
static inline uint8_t life_begin_stay(struct builder *builder, uint32_t thread)
{
    struct life *life = &builder->lives.items[thread];
    uint8_t flags = life->migrated ? SLICE_MIGRATED : 0;
    life->migrated = false;
    if (!life->wake.known)
        return flags;
    uint32_t row = life->wake_row - (uint32_t)builder->dropped_wakes;
    if (row < builder->wakes.count && life->wake.wakee == thread) {
        builder->wakes.items[row].is_linked = true;
    } else {
        life->wake.wakee = thread;
        life->wake.is_linked = true;
        array_push(&builder->carried_wakes, life->wake);
    }
    life->wake.known = false;
    return flags | SLICE_WOKEN;
}
