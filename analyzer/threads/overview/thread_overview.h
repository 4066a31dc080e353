// Each thread's time by state and by core, in blocks of time, so that a chart of threads costs its pixels.
//
// The viewer makes it in the background, into a temporary file. It is exact at the blocks' edges, and a chart
// moves its columns' edges onto those. So a chart is the same whether its blocks are made yet or not.
#pragma once

#include "analyzer/model/selection.h"

enum {
    BLOCK_LEVELS = 12,
    STRETCH_LEVEL = BLOCK_LEVELS, // has no blocks, and is exact everywhere
};

struct overview_plan {
    int64_t block_ns;   // at level 0. 0 for no overview
    bool has_stretches; // so that a chart reads none of the trace
};

struct tile_place {
    uint64_t at; // in the file
    size_t threads;
};

// What the maker has written so far. Forked processes share it.
struct tile_list {
    _Atomic int64_t made_until_ns[STRETCH_LEVEL + 1];
    _Atomic bool is_finished; // or given up
    struct tile_place places[];
};

struct thread_overview {
    const struct model *model;
    const struct selection *selection; // whose cores it serves, and whose threads it totals
    struct overview_plan plan;
    unsigned levels;                       // of blocks
    size_t first_tiles[STRETCH_LEVEL + 2]; // of each level, among the places
    struct tile_list *tiles;
    int file;
};

// The finest that fits its bound in bytes. None for a trace that is small, or has too many threads.
struct overview_plan thread_overview_plan(const struct model *model);

// With no block made yet. NULL where the plan is to have none.
struct thread_overview *thread_overview_new(const struct model *model, const struct selection *selection,
                                            struct overview_plan plan);
void thread_overview_free(struct thread_overview *overview); // accepts NULL

// Makes the blocks from the trace's start, and stops early where the disk has no room. Call it once. Other
// processes may read meanwhile.
void thread_overview_make(const struct thread_overview *overview, int64_t until_ns);
