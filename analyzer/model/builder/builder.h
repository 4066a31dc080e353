// Turns events into a model, one at a time. Shared by the files of this folder:
//   builder.c   takes events in order, and waits for an exec to explain a changed tid
//   lives.c     which thread a tid means: forks, exits, execs
//   slices.c    who holds each core: switches, gaps, pauses
//   finish.c    what can be settled only at the end
#pragma once

#include "analyzer/model/builder/tid_table.h"
#include "analyzer/model/model.h"
#include "base/error.h"

// What the builder knows of a thread at this moment.
struct life {
    int32_t tid;
    int32_t other_tid; // the one that it had, or was left with, when an exec traded two
    string_id name;
    uint32_t successor; // the thread that took its place as leader, or 0
    int64_t last_end_ns;
    uint32_t left_slice; // the one whose next_core is still open,
    uint16_t left_core;  // or NO_CORE
    uint16_t core;       // that it runs on, or NO_CORE
    struct wake wake;    // since it last came in
    bool wake_gives_way; // to a later one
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
    bool offline;
    uint32_t occupant;     // known or displaced
    uint32_t seen_running; // a hint for an untold core, or 0
    int64_t last_event_ns;
    int64_t whole_from_ns; // its events are complete from here; -1: from its first
};

// A mark's begin or end, or a wait stack, until its thread is known.
struct loose_event {
    struct event event;
    uint32_t thread;
};

struct builder {
    struct model *model;
    ARRAY(struct life) lives;
    ARRAY(struct core_state) core_states;
    struct tid_table tids;
    ARRAY(struct loose_event) loose_events;

    struct core_set named_cores; // by migrations; a thread that slept long may come from one that is offline
    bool has_zero, has_forks;
    int64_t zero_ns, now_ns;
    int64_t last_gap_ns; // when the latest ended
    uint64_t backward_switches;
    int64_t furthest_back_ns;

    ARRAY(struct event) held; // while a switch waits for an exec to explain it
    size_t first_held;
    struct map coming_execs; // among the held: the tid before, to the tid after
};

void builder_init(struct builder *builder, struct model *model);
MUST_CHECK struct ccviz_error *builder_take(void *context, const struct event *events, size_t count);
MUST_CHECK struct ccviz_error *builder_drain(struct builder *builder, bool no_more);
MUST_CHECK struct ccviz_error *builder_finish(struct builder *builder);
void builder_free(struct builder *builder);

static inline int64_t builder_relative_ns(const struct builder *builder, int64_t clock_ns)
{
    return clock_ns <= builder->zero_ns
               ? 0
               : MIN((uint64_t)clock_ns - (uint64_t)builder->zero_ns, (uint64_t)INT64_MAX / 2);
}

// lives.c
uint32_t life_begin(struct builder *builder, int32_t tid);
uint32_t life_after_death(struct builder *builder, uint32_t thread);
void life_fork(struct builder *builder, const struct event *event, uint32_t parent);
void life_exec(struct builder *builder, const struct event *event);
void life_take_tid(struct builder *builder, int32_t old_tid, int32_t new_tid);
void life_wake(struct builder *builder, uint32_t thread, struct wake wake);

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
