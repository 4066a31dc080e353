// Where a model's many rows are kept: slices, wake-ups, migrations, samples, stacks and marks. Queries read
// them through cursors.h.
//
// The builder seals its rows into chunks, each about CHUNK_ROWS of them. A chunk is made of parts: an array
// of rows of one kind, which never changes. The list of parts is always in memory. Their rows are pinned
// while they are read, and otherwise wait in a cache that is bounded in bytes. What the cache drops is read
// back from a backing file, or derived again from other parts.
#pragma once

#include "analyzer/model/model.h"

// Lasts until the next one of its core starts.
struct packed_slice {
    int64_t start_ns;
    uint32_t occupant;
    uint16_t next_core;
    uint8_t left, flags;
};

// A thread's or another occupant's tally over one chunk.
struct chunk_sum {
    int64_t run_ns;
    uint32_t occupant;
    uint32_t slices, switches, preemptions, cross_node, migrations;
    uint32_t by_distance[DISTANCE_UNKNOWN + 1];
};

enum part_kind {
    // Each chunk has one of each of these.
    PART_ORDER,         // uint16_t: the core of each stay, in the order in which they began
    PART_WAKES,         // struct wake
    PART_CARRIED_WAKES, // struct wake: copies of earlier chunks' wake-ups, whose waits end in this one
    PART_MIGRATIONS,    // struct migration
    PART_SAMPLES,       // struct sample
    PART_WAIT_STACKS,   // struct wait_stack
    PART_WAKE_STACKS,   // struct wake_stack
    PART_MARKS,         // struct mark: those that start in it
    PART_SUMS,          // struct chunk_sum, by occupant
    PART_EDGES,         // struct stay: the first and last of each thread that a neighbouring chunk lacks
    // These too, but they are derived when first read. Their rows are grouped by thread.
    PART_STAYS,
    PART_WAKES_OF,
    PART_WAKES_BY,
    PART_MIGRATIONS_OF,
    CHUNK_PARTS,
    // Each core has a list of these.
    PART_SEGMENT =
        CHUNK_PARTS, // struct packed_slice: its slices in one chunk, and after them the next one's start
    PART_OVERVIEW,   // struct share: a page of blocks, grouped by block. See overview.h
    PART_KINDS,
};

// The rows from `first` up to the next group's.
struct row_group {
    int64_t key; // a thread, or the start of a block
    size_t first;
};

struct part {
    uint8_t kind;
    uint8_t level; // of an overview
    uint16_t core;
    uint32_t chunk;
    uint32_t count;
    uint32_t stored_size; // in the backing file; 0 where it is not there
    uint64_t stored_at;
    union {
        int64_t start_ns;    // of a segment or a page
        int64_t last_end_ns; // of marks
    };
    uint32_t first_occupant; // of a segment

    uint32_t position;    // in its core's list
    uint64_t first_slice; // a segment's place among its core's slices

    // Valid while it is pinned.
    void *rows;
    struct row_group *groups; // one more than the count, which ends the last
    uint32_t group_count;

    // The cache's.
    uint32_t pins;
    bool arriving;
    size_t bytes;
    struct part *older, *newer;
};

typedef ARRAY(struct part *) part_list;

struct chunk {
    int64_t start_ns; // its rows of one moment lie from here to the next chunk's start, inclusive
    struct part parts[CHUNK_PARTS];
};

// What the builder learned of a slice after it had been sealed.
struct correction {
    uint64_t index; // among its core's slices
    struct packed_slice slice;
    uint16_t core;
    bool only_next_core;
};

enum {
    OVERVIEW_LEVELS = 10
};

struct core_parts {
    part_list segments;
    part_list overview[OVERVIEW_LEVELS];
};

// A thread has stays in each of these chunks, and in neither of the two beside them.
struct presence {
    uint32_t thread;
    uint32_t first_chunk, last_chunk;
};

struct late_end {
    uint64_t place; // of a span: its chunk above its row
    int64_t end_ns;
};

// A file that holds parts. Any thread may call these.
struct backing {
    // Sets the part's stored_size, if it takes it. `crowded`: the part should not have to stay in memory.
    void (*write)(struct backing *backing, struct part *part, bool crowded);
    bool (*read)(struct backing *backing, struct part *part); // into part->rows
    void (*free)(struct backing *backing);
};

struct store {
    const struct model *model;
    size_t budget_bytes;
    size_t asked_chunk_rows, chunk_rows; // a machine with many cores gets more than the usual
    ARRAY(struct chunk *) chunks;
    ARRAY(struct core_parts) cores;
    ARRAY(struct correction) corrections; // once closed: by core and index
    ARRAY(struct presence) presences;     // by thread and chunk
    ARRAY(struct late_end) late_ends;     // by place
    struct backing *backing;              // may be NULL
    bool is_large;                        // it was sealed before its end; a small one is not worth a file
    bool failed;                          // a part could not be read back, and shows as a gap

    pthread_mutex_t lock;
    pthread_cond_t arrived;
    size_t bytes, untrimmed_bytes; // in memory; dropped since the heap was last trimmed
    struct part *oldest, *newest;  // of those that can be dropped
};

enum {
    CHUNK_ROWS = 1 << 19,
    MOST_CHUNK_ROWS = 1 << 21,
};

extern const size_t part_row_sizes[PART_KINDS];

// CCVIZ_CHUNK_ROWS and CCVIZ_MEMORY stand in for the usual sizes. They change no result.
size_t usual_chunk_rows(void);
NEVER_NULL struct store *store_new(const struct model *model);
void store_free(struct store *store);
void store_set_budget(struct store *store, size_t bytes); // gives what it then drops back to the system

NEVER_NULL struct chunk *store_add_chunk(struct store *store, int64_t start_ns);
NEVER_NULL struct part *store_add_core_part(struct store *store, struct part part); // a segment or a page
part_list *store_list_of(const struct store *store, const struct part *part);

// Takes over a new part's rows. A segment's have room for one more. Any thread may call it.
void store_put(struct store *store, struct part *part);

// After the last segment: applies the corrections, and links each segment to the next.
void store_close(struct store *store);

struct pin {
    struct store *store; // NULL where a hold has the part
    struct part *part;
    uint32_t *hint; // in a hold: where the last search of the part ended. Otherwise NULL
};

struct pin store_pin(struct store *store, struct part *part);

// For a derived part: `derive` sets its rows, count and groups where the cache does not have them.
struct pin store_pin_derived(struct store *store, struct part *part,
                             void (*derive)(struct store *store, struct part *part));
void store_unpin(struct store *store, struct part *part);

static inline void pin_release(struct pin *pin) // accepts all zeros
{
    if (pin->store)
        store_unpin(STEAL(pin->store), pin->part);
}

// While the calling thread has a hold, the parts that it pins stay pinned, and pinning them again takes no
// lock.
NEVER_NULL struct hold *hold_begin(struct store *store);
void hold_end(struct hold **hold);

#define AUTO_PIN AUTO(pin_release)

static inline struct part *chunk_part(const struct store *store, size_t chunk, enum part_kind kind)
{
    return &store->chunks.items[chunk]->parts[kind];
}

int64_t chunk_end_ns(const struct store *store, size_t chunk);
size_t store_chunk_at(const struct store *store, int64_t time_ns); // the last that starts before it, or 0

// Empty for a core with no row.
const part_list *store_segments(const struct store *store, unsigned core);
int64_t segment_end_ns(const struct store *store, const struct part *segment);
size_t segment_ending_from(const part_list *segments, int64_t time_ns); // the first that ends then or later
size_t segment_from_chunk(const part_list *segments, size_t chunk); // the first in that chunk or a later one
size_t segment_of_slice(const part_list *segments, uint64_t index);
uint64_t segments_slice_count(const part_list *segments);

static inline struct slice slice_unpack(const struct packed_slice *slice, unsigned core)
{
    return (struct slice){slice->start_ns,  slice[1].start_ns, slice->occupant, slice[1].occupant, core,
                          slice->next_core, slice->left,       slice->flags};
}
