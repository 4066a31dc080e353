// Takes events in order, and hands each to the part of the builder that it concerns.
#include "analyzer/model/builder/builder.h"

#include "analyzer/model/builder/draft.h"
#include "base/units.h"

// How far ahead an exec event is looked for.
#define EXEC_WAIT_NS NS_PER_S
#define EXEC_WAIT_EVENTS (1 << 19)

enum {
    THREADS_IN_CACHE = 1024,
    FETCH_AHEAD = 12, // events
};

void builder_init(struct builder *builder, struct model *model)
{
    model->store->chunk_rows = model->store->asked_chunk_rows;
    *builder = (struct builder){.model = model, .events_to_cut = model->store->chunk_rows};
    for (uint32_t occupant = 0; occupant < FIRST_THREAD; occupant++)
        life_begin(builder, occupant == OCCUPANT_IDLE ? TID_IDLE : TID_UNKNOWN);
}

void builder_free(struct builder *builder)
{
    chunks_stop(builder);
    draft_free(builder->own_draft);
    array_each (state, &builder->core_states)
        array_free(&state->slices);
    array_free(&builder->order);
    array_free(&builder->wakes);
    array_free(&builder->carried_wakes);
    array_free(&builder->migrations);
    array_free(&builder->samples);
    array_free(&builder->wait_stacks);
    array_free(&builder->wake_stacks);
    map_free(&builder->successors);
    array_free(&builder->lives);
    array_free(&builder->core_states);
    spill_free(&builder->loose_marks);
    array_free(&builder->held);
    tid_table_free(&builder->tids);
    map_free(&builder->coming_execs);
}

// NO_THREAD where the tid says nothing, or means the thread on a core whose thread is not known yet.
static inline uint32_t occupant_meant(struct builder *builder, int32_t tid, unsigned core)
{
    const struct core_state *state = core == NO_CORE ? NULL : &builder->core_states.items[core];
    bool known = state && state->knowledge == CORE_KNOWN;
    if (known && tid != TID_UNKNOWN &&
        (tid == TID_RUNNING || builder->lives.items[state->occupant].tid == tid))
        return state->occupant;
    return tid < TID_IDLE ? NO_THREAD : life_of(builder, tid);
}

static void set_paused(struct builder *builder, const struct event *event)
{
    struct model *model = builder->model;
    bool pausing = event->kind == EVENT_PAUSE;
    bool paused = model->pauses.count && array_last(&model->pauses)->end_ns == INT64_MAX;
    if (event->core != NO_CORE) {
        builder->core_states.items[event->core].offline = pausing;
        if (!paused)
            (pausing ? slices_pause : slices_resume)(builder, event->core);
        return;
    }
    if (pausing == paused)
        return;
    core_set_each (core, &model->facts.online) // a core with no event yet has been idle so far
        slices_add_cores(builder, core);
    if (pausing)
        array_push(&model->pauses, {builder->now_ns, INT64_MAX});
    else
        array_last(&model->pauses)->end_ns = builder->now_ns;
    for (unsigned core = 0; core < model->cores.count; core++)
        if (!builder->core_states.items[core].offline)
            (pausing ? slices_pause : slices_resume)(builder, core);
    array_each (life, &builder->lives) { // nothing is paired across a pause
        life->left_core = NO_CORE;
        life->wake_is_tentative = true;
    }
}

static void add_sample(struct builder *builder, const struct event *event, uint32_t thread)
{
    if (event->tid == TID_UNKNOWN)
        thread = OCCUPANT_UNWATCHED;
    builder->model->sample_count++;
    array_push(&builder->samples, {builder->now_ns, event->amount, thread, event->stack, event->core});
    if (thread == NO_THREAD || thread < FIRST_THREAD)
        return;
    life_name(builder, thread, event->name);
    builder->lives.items[thread].was_sampled = true;
    if (event->core != NO_CORE && builder->model->facts.recorded_throughout)
        builder->core_states.items[event->core].seen_running = thread;
}

static void add_stack(struct builder *builder, const struct event *event, uint32_t thread)
{
    uint16_t core = event->tid == TID_RUNNING ? event->core : NO_CORE;
    if (event->kind == EVENT_WAKE_STACK) {
        builder->model->wake_stack_count++;
        array_push(&builder->wake_stacks, {builder->now_ns, thread, event->stack, event->amount, core});
    } else {
        builder->model->wait_stack_count++;
        array_push(&builder->wait_stacks, {builder->now_ns, thread, event->stack, event->amount,
                                           event->amount ? event->name : NO_STRING, core});
    }
}

static void take_thread_event(struct builder *builder, const struct event *event, uint32_t thread)
{
    struct model *model = builder->model;
    switch (event->kind) {
    case EVENT_EXIT:
        builder->lives.items[thread].exiting = true;
        break;
    case EVENT_PROCESS:
        if (event->other_tid > TID_IDLE) {
            uint32_t leader = life_of(builder, event->other_tid);
            model->threads.items[thread].leader = model->threads.items[leader].leader = leader;
        }
        if (builder->lives.items[thread].name)
            return;
        break;
    case EVENT_TARGET:
        model->threads.items[thread].is_target = true;
        break;
    case EVENT_AFFINITY:
        array_push(&model->affinities, {builder->now_ns, thread, event->name});
        return;
    case EVENT_POLICY:
        model->threads.items[thread].policy = event->name;
        return;
    case EVENT_RUNNING:
        if (event->core != NO_CORE)
            builder->core_states.items[event->core].seen_running = thread;
        break;
    default:
        break;
    }
    life_name(builder, thread, event->name);
}

static inline void take_wake_or_migration(struct builder *builder, const struct event *event)
{
    if (event->tid <= TID_IDLE)
        return;
    uint32_t thread = life_of(builder, event->tid);
    if (builder->lives.items[thread].dead && !builder->has_forks)
        thread = life_after_death(builder, thread);
    life_name(builder, thread, event->name);
    if (event->kind == EVENT_WAKE) {
        uint32_t waker = occupant_meant(builder, event->other_tid, event->core);
        life_wake(builder, event, waker, thread);
    } else {
        builder->lives.items[thread].migrated = true;
        builder_add_migration(builder,
                              (struct migration){builder->now_ns, thread, event->from_core, event->to_core});
    }
}

void builder_take_other(struct builder *builder, const struct event *event)
{
    if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME) {
        set_paused(builder, event);
    } else if (event->kind == EVENT_LOST) {
        if (event->core != NO_CORE)
            slices_lose(builder, event->core, event->amount);
        else
            array_push(&builder->model->gaps, {builder->now_ns, builder->now_ns, event->amount, NO_CORE});
    } else if (event->kind == EVENT_REFILL) {
        int64_t since_ns = MAX(builder->now_ns - MAX(event->window_us, 0) * NS_PER_US, 0);
        array_push(&builder->model->refills,
                   {since_ns, builder->now_ns, MIN(event->amount, LONGEST_DURATION_NS)});
    } else if (event->kind == EVENT_FORK) {
        if (event->tid > TID_IDLE)
            life_fork(builder, event, occupant_meant(builder, event->other_tid, event->core));
    } else if (event->kind == EVENT_EXEC) {
        if (event->tid > TID_IDLE)
            life_exec(builder, event);
    } else {
        uint32_t thread = occupant_meant(builder, event->tid, event->core);
        if (event->kind == EVENT_SAMPLE) {
            add_sample(builder, event, thread);
        } else if (event_traits[event->kind].has_stack) {
            add_stack(builder, event, thread);
        } else if (event->kind == EVENT_MARK) {
            builder_add_mark(builder, event, thread);
        } else if (thread >= FIRST_THREAD && thread != NO_THREAD) {
            take_thread_event(builder, event, thread);
        }
    }
}

// False where the event must wait for later ones.
static inline bool take_event(struct builder *builder, const struct event *event, bool may_wait)
{
    int64_t time_ns = builder->has_zero ? builder_relative_ns(builder, event->time_ns) : 0;
    int64_t back_ns = builder->now_ns - time_ns;
    builder->now_ns = MAX(builder->now_ns, time_ns);
    if (event->core >= builder->core_states.count && event->core != NO_CORE)
        slices_add_cores(builder, event->core);
    if (event->kind == EVENT_SWITCH && event->core != NO_CORE) {
        if (!slices_switch(builder, event, may_wait))
            return false;
        if (back_ns > 0) {
            builder->backward_switches++;
            builder->furthest_back_ns = MAX(builder->furthest_back_ns, back_ns);
        }
    } else if (event->kind == EVENT_WAKE || event->kind == EVENT_MIGRATE) {
        take_wake_or_migration(builder, event);
    } else if (event->kind != EVENT_SWITCH) {
        builder_take_other(builder, event);
    }
    if (event_traits[event->kind].shows_core_recorded && event->core != NO_CORE)
        builder->core_states.items[event->core].last_event_ns = builder->now_ns;
    chunks_count_events(builder, 1);
    return true;
}

// With many threads, the life that an event names is seldom in the processor's cache.
ALWAYS_INLINE void fetch_ahead(const struct builder *builder, const struct event *event)
{
    const struct life *lives = builder->lives.items;
    __builtin_prefetch(&lives[tid_holder(&builder->tids, event[FETCH_AHEAD].tid)]);
    __builtin_prefetch(&lives[tid_holder(&builder->tids, event[FETCH_AHEAD].other_tid)]);
}

// Gives the number taken before one had to wait.
static size_t take_at_once(struct builder *builder, const struct event *events, size_t count)
{
    size_t fetch_until =
        builder->lives.count > THREADS_IN_CACHE && count > FETCH_AHEAD ? count - FETCH_AHEAD : 0;
    for (size_t taken = 0; taken < count; taken++) {
        if (taken < fetch_until)
            fetch_ahead(builder, &events[taken]);
        if (!take_event(builder, &events[taken], true))
            return taken;
    }
    return count;
}

static bool may_still_wait(const struct builder *builder)
{
    const struct event *first = &builder->held.items[builder->first_held];
    int64_t ahead_ns = builder_relative_ns(builder, array_last(&builder->held)->time_ns) -
                       builder_relative_ns(builder, first->time_ns);
    return builder->held.count - builder->first_held < EXEC_WAIT_EVENTS && ahead_ns < EXEC_WAIT_NS;
}

static void release_held(struct builder *builder, bool no_more)
{
    struct event *held = builder->held.items;
    while (builder->first_held < builder->held.count &&
           take_event(builder, &held[builder->first_held], !no_more && may_still_wait(builder)))
        builder->first_held++;
    if (builder->first_held > builder->held.count / 2) {
        builder->held.count -= builder->first_held;
        memmove(held, held + builder->first_held, builder->held.count * sizeof *held);
        builder->first_held = 0;
    }
}

// Events are held one at a time, so that what a switch is explained by does not depend on the batches.
static void hold(struct builder *builder, const struct event *event)
{
    array_push(&builder->held, *event);
    bool trades_tids = event->kind == EVENT_EXEC && event->other_tid != event->tid &&
                       event->other_tid > TID_IDLE && event->tid > TID_IDLE;
    if (trades_tids)
        map_put(&builder->coming_execs, event->other_tid, event->tid);
    if (trades_tids || !may_still_wait(builder))
        release_held(builder, false);
}

static struct ccviz_error *check_threads(const struct builder *builder)
{
    if (builder->lives.count - FIRST_THREAD > MAX_THREADS)
        return error_new("it has more than %s threads, which is ccviz's limit; record a shorter stretch",
                         format_count(MAX_THREADS).text);
    return NULL;
}

struct ccviz_error *builder_take_singly(struct builder *builder, const struct event *events, size_t count)
{
    const struct event_span *span = &builder->model->facts.span;
    if (!builder->has_zero && span->known) {
        builder->has_zero = true;
        builder->zero_ns = span->first_ns;
    }
    for (size_t taken = 0; taken < count;) {
        if (!builder->held.count)
            taken += take_at_once(builder, events + taken, count - taken);
        if (taken < count)
            hold(builder, &events[taken++]);
    }
    return check_threads(builder);
}

struct ccviz_error *builder_drain(struct builder *builder)
{
    release_held(builder, true);
    return check_threads(builder);
}
