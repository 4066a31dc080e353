// The shares of ever larger blocks of each core's slices, so that a chart costs its pixels, not its slices.
// A block keeps exact the time of all threads together, of the targets, and of each occupant that is no
// thread. Blocks are cut by counting a core's slices from its first, so they do not depend on the chunks.
#pragma once

#include "analyzer/model/shares.h"
#include "analyzer/model/store/store.h"

enum {
    BLOCK_SLICES = 128, // at level 0
    BLOCK_CHILDREN = 4, // each level's blocks hold this many of the level's below
    PAGE_BLOCKS = 512,
    OVERVIEW_LEAST_SLICES = 1 << 18, // a trace with fewer has no overview
};

// NULL for a trace that needs none.
struct overview_maker *overview_maker_new(struct store *store);

// Takes in the slices of all chunks before this one.
void overview_maker_advance(struct overview_maker *maker, size_t chunk);
void overview_maker_finish(struct overview_maker *maker); // and frees it

// Reads one core's blocks. Start from {store, core}.
struct overview_reader {
    struct store *store;
    unsigned core;
    struct pin pages[OVERVIEW_LEVELS];
};

struct block {
    int64_t start_ns, end_ns;
    const struct share *shares; // until the reader's next block of that level
    size_t count;
};

bool overview_block(struct overview_reader *reader, unsigned level, uint64_t number, struct block *block);
void overview_reader_free(struct overview_reader *reader);
