// Turns events into a model, one at a time. Shared by the files of this folder:
//   builder.c   takes events in order, and holds them back while an exec may explain a changed tid
//   lives.c     which thread a tid means: forks, exits, execs; and each thread's pending wake-up
//   slices.c    who holds each core: switches, gaps, pauses
//   draft.c     makes plain stretches of events into rows ahead of time, on all cores
//   adopt.c     joins those to what came before
//   marks.c     pairs the begins and ends of spans
//   chunks.c    hands finished rows to the store
//   finish.c    what can be settled only at the end
//
// Each core is in one of four states:
//
//                        a switch
//          UNTOLD ──────────────────────▶ KNOWN ◀──┐ a switch. If its prev is not the occupant,
//           ▲ ▲ ▲   lost events: a gap    │ │ ▲ └──┘ the time since the last switch is a gap
//           │ │ └─────────────────────────┘ │ │
//           │ │          a switch elsewhere │ │ a switch. If its prev is the displaced thread,
//           │ │          names its occupant ▼ │ the clocks differ; if not, a gap
//           │ └───── lost events: a gap ── DISPLACED
//    resume │
//         PAUSED ◀── a pause, or the core goes offline, from any state
//
// A thread's pending wake-up is the one that will start its next wait for a core:
//
//         NONE ── woken while off its core ──▶ FIRM ── switch-in: the slice takes it ──▶ NONE
//           │                                   ▲ (a later wake-up is ignored, unless a gap lies between)
//           └──── woken while running ──▶ TENTATIVE: a later wake-up replaces it; a switch-in takes it
#pragma once

#include "analyzer/model/builder/tid_table.h"
#include "analyzer/model/store/store.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/spill.h"
#include "events/sink.h"

#define LATEST_RELATIVE_NS (INT64_MAX / 2)

// What the builder knows of a thread at this moment. It fills one cache line.
struct life {
    int32_t tid;
    int32_t other_tid; // the tid that it had, or was left with, when an exec traded two
    string_id name;
    uint32_t wake_row; // the pending wake-up's place among all wake-ups, modulo 2^32
    int64_t last_end_ns;
    // The slice that it last left, whose next_core is not known yet: its place among its core's slices,
    // modulo 2^32, and that core. NO_CORE where there is none.
    uint32_t left_slice;
    uint16_t left_core;
    uint16_t core;    // that it runs on, or NO_CORE
    struct wake wake; // pending, if known
    uint8_t priority;
    bool wake_is_tentative;
    bool migrated; // since its last switch-in
    bool has_run, was_sampled, exiting, dead;
};

enum core_knowledge {
    CORE_UNTOLD,    // no switch since the start, a loss or a pause
    CORE_KNOWN,     // the last slice's occupant runs
    CORE_DISPLACED, // its thread turned up on another core; the next switch here tells why
    CORE_PAUSED,
};

struct core_state {
    enum core_knowledge knowledge;
    uint32_t occupant;                 // known or displaced
    ARRAY(struct packed_slice) slices; // the latest. The last is open: adding the next one ends it
    uint64_t dropped;                  // how many came before them
    int64_t last_event_ns;
    int64_t whole_from_ns; // its events are complete from here; -1: from its first event
    size_t copies;         // so many of the first in `slices` belong to earlier chunks
    struct part *unsealed; // its segment in the chunk that is cut but not sealed, or NULL
    size_t drafted_shift;  // from the places of its slices in the piece being adopted, modulo SIZE_MAX + 1
    uint32_t seen_running; // for an untold core: a thread that was sampled there, or 0
    bool offline, ran_a_thread;
};

enum {
    MOST_SEALINGS = 6 // under way at once
};

struct room {
    uintptr_t address;
    size_t size;
};

// A chunk's parts on their way into the store, on another thread.
struct sealing {
    struct task task;
    struct store *store;
    part_list parts;
    ARRAY(struct room) rooms; // that the builder is about to fill
};

struct builder {
    struct model *model;
    ARRAY(struct life) lives;
    struct map successors; // of a leader: the thread that took its place in an exec
    ARRAY(struct core_state) core_states;
    struct tid_table tids;
    struct spill loose_marks;

    struct core_set named_cores; // by migrations; a thread that slept long may come from one that is offline
    bool has_zero, has_forks, clocks_disagree;
    int64_t zero_ns, now_ns;
    int64_t last_gap_ns;     // when the latest gap ended
    uint64_t adopted_events; // that came in drafted pieces
    uint64_t backward_switches;
    int64_t furthest_back_ns;

    // The rows that are in no chunk yet: see enum part_kind.
    ARRAY(uint16_t) order;
    ARRAY(struct wake) wakes, carried_wakes;
    ARRAY(struct migration) migrations;
    ARRAY(struct sample) samples;
    ARRAY(struct wait_stack) wait_stacks;
    ARRAY(struct wake_stack) wake_stacks;
    uint64_t dropped_wakes; // how many came before these
    int64_t cut_ns;
    part_list unsealed; // of the last chunk
    int64_t events_to_cut;
    struct pool *pool;
    struct sealing sealings[MOST_SEALINGS];

    struct draft *own_draft; // for a reader that makes none

    ARRAY(struct event) held; // while a switch waits for an exec to explain it
    size_t first_held;
    struct map coming_execs; // among the held: the tid before, to the tid after
};

void builder_init(struct builder *builder, struct model *model);
MUST_CHECK struct ccviz_error *builder_take_singly(struct builder *builder, const struct event *events,
                                                   size_t count);
MUST_CHECK struct ccviz_error *builder_drain(struct builder *builder); // takes the events that are held
MUST_CHECK struct ccviz_error *builder_finish(struct builder *builder);
void builder_free(struct builder *builder);

// Any but a switch, a wake-up or a migration.
void builder_take_other(struct builder *builder, const struct event *event);

static inline void builder_add_migration(struct builder *builder, struct migration migration)
{
    builder->model->has_migrations = true;
    array_push(&builder->migrations, migration);
    core_set_add(&builder->named_cores, migration.from_core);
    core_set_add(&builder->named_cores, migration.to_core);
}

// adopt.c
// A sink's `take` and `drafter`. Their context is the builder.
MUST_CHECK struct ccviz_error *builder_take(void *context, const struct event *events, size_t count);
extern const struct drafter builder_drafter;

static inline int64_t builder_relative_ns(const struct builder *builder, int64_t clock_ns)
{
    return clock_ns <= builder->zero_ns
               ? 0
               : MIN((uint64_t)clock_ns - (uint64_t)builder->zero_ns, (uint64_t)LATEST_RELATIVE_NS);
}

// lives.c
uint32_t life_begin(struct builder *builder, int32_t tid);
uint32_t life_after_death(struct builder *builder, uint32_t thread);
void life_fork(struct builder *builder, const struct event *event, uint32_t parent);
void life_exec(struct builder *builder, const struct event *event);
void life_take_tid(struct builder *builder, int32_t old_tid, int32_t new_tid);
void life_wake(struct builder *builder, const struct event *event, uint32_t waker, uint32_t thread);

// The occupant that a tid means now.
static inline uint32_t life_of(struct builder *builder, int32_t tid)
{
    if (tid <= TID_IDLE)
        return tid == TID_IDLE ? OCCUPANT_IDLE : OCCUPANT_UNWATCHED;
    uint32_t thread = tid_holder(&builder->tids, tid);
    return thread == NO_HOLDER ? life_begin(builder, tid) : thread;
}

static inline void life_name(struct builder *builder, uint32_t thread, string_id name)
{
    if (name)
        builder->lives.items[thread].name = name;
}

// slices.c
void slices_add_cores(struct builder *builder, unsigned highest);
bool slices_switch(struct builder *builder, const struct event *event, bool may_wait); // false: it must wait
void slices_lose(struct builder *builder, unsigned core, uint64_t lost_events);
void slices_pause(struct builder *builder, unsigned core);
void slices_resume(struct builder *builder, unsigned core);
void slices_finish(struct builder *builder, unsigned core);

// marks.c
void builder_add_mark(struct builder *builder, const struct event *event, uint32_t thread);
MUST_CHECK struct ccviz_error *builder_pair_marks(struct builder *builder);

// chunks.c
void chunks_cut(struct builder *builder);
void chunks_finish(struct builder *builder);
void chunks_stop(struct builder *builder);
void chunks_set_next_core(struct builder *builder, const struct life *life,
                          unsigned next_core); // of a dropped slice

static inline void chunks_count_events(struct builder *builder, size_t count)
{
    builder->events_to_cut -= (int64_t)count;
    if (builder->events_to_cut <= 0)
        chunks_cut(builder);
}
