// A chunk's rows grouped by thread, and the chunks in which each thread has stays.
#pragma once

#include "analyzer/model/cursors.h"
#include "analyzer/model/store/store.h"

// Any of a chunk's parts, derived or not.
struct pin chunk_pin(struct store *store, size_t chunk, enum part_kind kind);

struct row_span {
    size_t first, count;
};

// Of a part that is grouped by thread.
struct row_span rows_of_thread(const struct part *part, uint32_t thread);

// One core's slices in a chunk, as far as they have been taken. All zeros where it has none.
struct core_rest {
    struct pin pin;
    const struct packed_slice *first, *at, *end;
    const struct packed_slice *visited; // by a sweep, last
};

NEVER_NULL struct core_rest *segments_pin(struct store *store, size_t chunk); // by core
void segments_release(const struct store *store, struct core_rest *cores);

static inline bool slice_is_stay(const struct packed_slice *slice)
{
    return (slice->occupant >= FIRST_THREAD) & !(slice->flags & SLICE_ECHO);
}

// NULL where there is no more.
static inline const struct packed_slice *core_take_stay(struct core_rest *core)
{
    if (core->at < core->end) // one idle slice is likely, and no branch could predict it
        core->at += !slice_is_stay(core->at);
    while (core->at < core->end && !slice_is_stay(core->at))
        core->at++;
    return core->at < core->end ? core->at++ : NULL;
}

// A thread's stays in this chunk and the later ones; and backward, those in the earlier ones.
struct stay_cursor thread_stays_from_chunk(const struct model *model, uint32_t thread, size_t chunk);
struct stay_cursor thread_stays_before_chunk(const struct model *model, uint32_t thread, size_t chunk);

// Makes a chunk's PART_EDGES. It needs the sums of the chunks beside it.
void store_put_edges(struct store *store, size_t chunk);

// From all the chunks' sums.
void store_list_presences(struct store *store);

// The thread's first presence that ends in this chunk or later; its last that begins in it or earlier. NULL
// where there is none.
const struct presence *presence_from(const struct store *store, uint32_t thread, size_t chunk);
const struct presence *presence_until(const struct store *store, uint32_t thread, size_t chunk);
