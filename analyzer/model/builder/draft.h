// A batch of events made into rows ahead of its turn, on any thread, with no knowledge of what came before.
//
// Most events follow the plain course: each switch takes its core from the thread that the last one put
// there. A stretch of such events is a piece. It numbers its threads itself, and assumes of each thread and
// core only what its first event shows. The builder later checks those assumptions, and adopts the piece's
// rows at a cost of a copy and one step for each thread. Any other event, and any piece whose assumptions
// fail, goes through the builder itself, which is the reference.
#pragma once

#include "analyzer/model/store/store.h"
#include "events/sink.h"

enum {
    NO_ROW = 0,                 // the draft's first slice and first wake-up take what is written to no row
    CORE_UNNAMED = NO_CORE - 1, // no switch of the piece has named the thread
};

// Each piece's first is the idle task, of which only the tid means anything.
struct draft_thread {
    int32_t tid;
    string_id name;
    int64_t last_end_ns;
    uint32_t left_slice; // whose next_core is not known yet
    uint32_t wake;       // pending
    uint16_t core;       // that it runs on, NO_CORE or CORE_UNNAMED
    uint16_t left_core;  // NO_CORE until it has left one
    uint8_t priority;
    bool wake_is_firm, migrated;

    // What only the builder can settle.
    bool was_running;    // when the piece began, on its first_core
    uint16_t first_core; // of the first switch that names it
    uint16_t first_stay_core;
    uint32_t first_wake;
    uint32_t first_stay, first_stay_wake;
    uint32_t place; // in the draft's table of tids
};

struct draft_core {
    int32_t tid; // of its occupant
    uint32_t occupant;
    // Its slices. The first stands for the one that was open when the piece began; NO_ROW with no switch.
    uint32_t first, last;
    const struct event *last_event; // of the scheduler's
    uint16_t number;
    bool is_listed;
};

// A place in each of the draft's arrays.
struct draft_counts {
    size_t events, threads, cores, order, wakes, migrations, asides;
};

struct piece {
    struct draft_counts from, to;
    bool has_wakes; // other than of new threads
};

// Its times are on the trace's own clock. An occupant, waker or wakee counts from its piece's first thread.
struct draft {
    ARRAY(struct piece) pieces;
    bool has_waking; // the batch has sched_waking, so sched_wakeup was left out
    ARRAY(struct draft_thread) threads;
    ARRAY(struct draft_core) cores;
    ARRAY(struct packed_slice) slices; // each core has a region
    ARRAY(uint16_t) order;
    ARRAY(struct wake) wakes;
    ARRAY(struct migration) migrations;
    ARRAY(const struct event *) asides; // samples, marks and stacks, which the builder takes as they are

    uint16_t *by_tid;           // a hash table of the current piece's threads, counted from 1
    struct draft_core *by_core; // of the current piece
};

// Makes the draft, or makes it anew. A stretch of under `least_events` is not worth a piece.
void draft_make(struct draft **made, const struct event *events, size_t count, size_t least_events);
void draft_free(struct draft *draft); // accepts NULL
