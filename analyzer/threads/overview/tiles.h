// How a thread overview lies in its file.
//
// A tile is TILE_BLOCKS blocks of one level: the totals of each block, a list of threads, and their records.
// A record is the thread's time from the tile's start, as entries of a key and a length. Within a block, the
// stretches of one key are one entry, and an entry may go on through many blocks. So a record grows neither
// with a busy thread's stretches nor with a quiet one's blocks.
#pragma once

#include "analyzer/threads/detailed_states.h"
#include "analyzer/threads/overview/thread_overview.h"
#include "base/buffer.h"
#include "base/column_grid.h"

#include <endian.h>

enum {
    TILE_BLOCKS = 128,
    TILE_CHILDREN = 4, // each level's blocks are this many of the level's below
    LONG_KEY = UINT8_MAX,
    ENTRY_ROOM = 1 + sizeof(uint16_t) + sizeof(uint64_t),
    LENGTH_SIZE_BITS = 3,
};

// The keys before these are states: see state_key.
enum {
    KEY_ABSENT = SHOWN_STATES * (1 + DETAILED_STATES - SHOWN_STATES), // outside the thread's life
    KEY_ON_CORE,                                                      // plus the core
    KEYS = KEY_ON_CORE + MAX_CORES,
};

// It keeps both, since a chart may or may not tell reasons apart.
static inline unsigned state_key(unsigned shown, unsigned detailed)
{
    return shown + SHOWN_STATES * (detailed < SHOWN_STATES ? 0 : 1 + detailed - SHOWN_STATES);
}

enum runnable_kind {
    RUNNABLE_RUNNING,
    RUNNABLE_PREEMPTED,
    RUNNABLE_WOKEN,
    RUNNABLE_PREEMPTED_THROTTLED,
    RUNNABLE_WOKEN_THROTTLED,
    RUNNABLE_KINDS,
};

struct tile_thread {
    uint32_t thread, size; // of its record
    uint64_t at;           // from the first record
    int64_t runnable_ns;
};

struct tile_head {
    int64_t totals_ns[TILE_BLOCKS][RUNNABLE_KINDS];
    struct tile_thread threads[];
};

struct tile {
    const struct thread_overview *overview;
    struct interval during;
    struct tile_head *head;
    size_t threads;
    uint64_t records_at;
};

static inline int64_t level_block_ns(const struct thread_overview *overview, unsigned level)
{
    return level == STRETCH_LEVEL ? 1 : overview->plan.block_ns << 2 * level;
}

// A tile of stretches is as long as one of level 0, and has no totals.
static inline int64_t level_tile_ns(const struct thread_overview *overview, unsigned level)
{
    return TILE_BLOCKS * level_block_ns(overview, level == STRETCH_LEVEL ? 0 : level);
}

// It must have been made.
struct tile tile_open(const struct thread_overview *overview, unsigned level, size_t number);
void tile_close(struct tile *tile);

#define AUTO_TILE AUTO(tile_close)

// Its bytes are followed by ENTRY_ROOM more that may be read.
struct record {
    const uint8_t *at, *end;
    int64_t time_ns; // where the next entry starts
};

// Empty for a thread that does not live in the tile. It lasts as long as `room` is left alone.
struct record tile_record(const struct tile *tile, uint32_t thread, struct buffer *room);

// A length's lowest bits give its size in bytes, so that reading it takes no branch.
static inline size_t entry_write(uint8_t *bytes, unsigned key, int64_t ns)
{
    size_t key_size = key < LONG_KEY ? 1 : 1 + sizeof(uint16_t);
    bytes[0] = MIN(key, LONG_KEY);
    memcpy(bytes + 1, &(uint16_t){key}, sizeof(uint16_t));
    uint64_t word = (uint64_t)ns << LENGTH_SIZE_BITS;
    unsigned spare = __builtin_clzll(word | 1) / 8;
    memcpy(bytes + key_size, &(uint64_t){htole64(word | spare)}, sizeof word);
    return key_size + sizeof word - spare;
}

// Gives the next entry's key, and moves on to its end.
static inline unsigned record_next(struct record *record)
{
    uint16_t key = *record->at++;
    if (key == LONG_KEY) {
        memcpy(&key, record->at, sizeof key);
        record->at += sizeof key;
    }
    uint64_t word;
    memcpy(&word, record->at, sizeof word);
    word = le64toh(word);
    unsigned spare = word % (1 << LENGTH_SIZE_BITS);
    record->at += sizeof word - spare;
    record->time_ns += (int64_t)(word << 8 * spare >> 8 * spare >> LENGTH_SIZE_BITS);
    return key;
}

#define NO_SLOT UINT16_MAX

// Where each key's time goes among the sums of a column.
struct key_slots {
    size_t count;
    uint16_t of_key[KEYS];
};

NEVER_NULL struct key_slots *key_slots_new(size_t count);                       // with none for any key
NEVER_NULL struct key_slots *runnable_slots(const struct selection *selection); // by enum runnable_kind

// Adds the record's time within the range to `ns`, which is by column and slot. It is exact where the range's
// ends and the edges within it are those of blocks.
void record_add_to_columns(struct record record, struct interval range, const struct column_grid *grid,
                           const struct key_slots *slots, int64_t *ns);
