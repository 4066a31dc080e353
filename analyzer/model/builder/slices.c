// Who holds each core. A core's last slice is open; adding the next one ends it.
#include "analyzer/model/builder/life_steps.h"

static inline struct packed_slice *open_slice(const struct builder *builder, unsigned core)
{
    return array_last(&builder->core_states.items[core].slices);
}

static inline void add_slice(struct builder *builder, unsigned core, int64_t start_ns, uint32_t occupant,
                             uint8_t flags)
{
    struct core_state *state = &builder->core_states.items[core];
    array_push(&state->slices, {start_ns, occupant, NO_CORE, LEFT_UNSEEN, flags});
    __builtin_prefetch(open_slice(builder, core) + 8, 1); // the processor cannot follow so many arrays
    if (occupant >= FIRST_THREAD && !(flags & SLICE_ECHO)) {
        array_push(&builder->order, core);
        state->ran_a_thread = true;
    }
}

static uint32_t unobserved(const struct builder *builder)
{
    return builder->model->facts.targets_only ? OCCUPANT_UNWATCHED : OCCUPANT_UNOBSERVED;
}

static bool is_paused(const struct model *model)
{
    return model->pauses.count && array_last(&model->pauses)->end_ns == INT64_MAX;
}

void slices_add_cores(struct builder *builder, unsigned highest)
{
    for (unsigned core = builder->core_states.count; core <= highest; core++) {
        array_extend(&builder->model->cores, 1);
        array_push(&builder->core_states, {.whole_from_ns = -1});
        add_slice(builder, core, 0, unobserved(builder), 0);
        array_each (pause, &builder->model->pauses) {
            add_slice(builder, core, pause->start_ns, OCCUPANT_PAUSED, 0);
            if (pause->end_ns != INT64_MAX)
                add_slice(builder, core, pause->end_ns, unobserved(builder), 0);
        }
        if (is_paused(builder->model))
            array_last(&builder->core_states)->knowledge = CORE_PAUSED;
    }
}

static struct event_span recorded_span(const struct builder *builder, unsigned core)
{
    const struct trace_facts *facts = &builder->model->facts;
    struct event_span span =
        core < facts->core_spans.count ? facts->core_spans.items[core] : (struct event_span){0};
    if (facts->recorded_throughout)
        span = facts->span;
    return (struct event_span){span.known, builder_relative_ns(builder, span.first_ns),
                               builder_relative_ns(builder, span.last_ns)};
}

// From when the core's events are known to be complete.
static int64_t whole_from_ns(const struct builder *builder, unsigned core)
{
    int64_t from_ns = builder->core_states.items[core].whole_from_ns;
    if (from_ns < 0) {
        struct event_span span = recorded_span(builder, core);
        from_ns = span.known ? span.first_ns : builder->now_ns;
    }
    return MAX(MIN(from_ns, builder->now_ns), open_slice(builder, core)->start_ns);
}

// Ends the open slice, with no switch, at `end_ns`. What follows it is `filler`.
static void cut_short(struct builder *builder, unsigned core, int64_t end_ns, uint32_t filler)
{
    struct core_state *state = &builder->core_states.items[core];
    struct packed_slice *open = open_slice(builder, core);
    if (state->knowledge == CORE_DISPLACED) { // displace() added the filler; it may have to start earlier
        open->start_ns = CLAMP_TO(end_ns, open[-1].start_ns, open->start_ns);
        open->occupant = filler;
    } else {
        end_ns = MAX(end_ns, open->start_ns);
        if (state->knowledge == CORE_KNOWN) {
            builder->lives.items[state->occupant].core = NO_CORE;
            builder->lives.items[state->occupant].last_end_ns = end_ns;
        }
        add_slice(builder, core, end_ns, filler, 0);
    }
    state->knowledge = CORE_UNTOLD;
    state->seen_running = 0;
}

static void add_gap(struct builder *builder, unsigned core, int64_t start_ns, uint64_t lost_events)
{
    cut_short(builder, core, start_ns, OCCUPANT_GAP);
    array_push(&builder->model->gaps,
               {open_slice(builder, core)->start_ns, builder->now_ns, lost_events, core});
    array_push(&builder->model->cores.items[core].gaps,
               {open_slice(builder, core)->start_ns, builder->now_ns});
    builder->core_states.items[core].whole_from_ns = builder->last_gap_ns = builder->now_ns;
}

static void add_unmarked_gap(struct builder *builder, unsigned core)
{
    add_gap(builder, core, 0, 0);
    array_last(&builder->model->gaps)->unmarked = true;
}

void slices_lose(struct builder *builder, unsigned core, uint64_t lost_events)
{
    struct core_state *state = &builder->core_states.items[core];
    if (state->knowledge == CORE_PAUSED) {
        array_push(&builder->model->gaps, {builder->now_ns, builder->now_ns, lost_events, core});
        return;
    }
    add_gap(builder, core, state->last_event_ns, lost_events);
    add_slice(builder, core, builder->now_ns, unobserved(builder), 0);
}

// No thread is on two cores at once: the core that it was thought to hold gives it up.
static void displace(struct builder *builder, uint32_t thread)
{
    unsigned core = builder->lives.items[thread].core;
    cut_short(builder, core, builder->now_ns, unobserved(builder));
    builder->core_states.items[core].knowledge = CORE_DISPLACED;
}

// The occupant that a switch names by this tid, taken off any other core.
static inline uint32_t named_occupant(struct builder *builder, int32_t tid)
{
    uint32_t occupant = life_of(builder, tid);
    if (occupant < FIRST_THREAD) // a trace.dat of one process alone can only call everyone else idle
        return builder->model->facts.targets_only ? OCCUPANT_UNWATCHED : occupant;
    if (builder->lives.items[occupant].dead)
        occupant = life_after_death(builder, occupant);
    if (builder->lives.items[occupant].core != NO_CORE)
        displace(builder, occupant);
    return occupant;
}

static inline bool answers_to(const struct builder *builder, uint32_t occupant, int32_t tid)
{
    const struct life *life = &builder->lives.items[occupant];
    // perf can no longer name a task that has been reaped.
    return life->tid == tid || life->other_tid == tid || (tid <= TID_IDLE && occupant < FIRST_THREAD) ||
           (tid == TID_UNKNOWN && life->exiting);
}

// For a switch whose `prev` is not the core's known occupant: opens a slice for `prev`, and gives its thread.
static uint32_t find_leaver(struct builder *builder, const struct event *event)
{
    unsigned core = event->core;
    struct core_state *state = &builder->core_states.items[core];
    bool expected = state->knowledge == CORE_KNOWN || state->knowledge == CORE_DISPLACED;
    if (expected && answers_to(builder, state->occupant, event->tid)) {
        // The displaced thread leaves this core after all, so nothing was lost: the two cores' clocks differ.
        if (state->knowledge == CORE_DISPLACED && builder->now_ns > open_slice(builder, core)->start_ns)
            builder->clocks_disagree = true;
        if (state->knowledge == CORE_DISPLACED)
            add_slice(builder, core, builder->now_ns, state->occupant,
                      builder->lives.items[state->occupant].core == NO_CORE ? 0 : SLICE_ECHO);
        return state->occupant;
    }
    uint32_t known = life_of(builder, event->tid);
    bool just_attached = state->occupant == OCCUPANT_UNWATCHED && !builder->lives.items[known].has_run &&
                         !builder->model->threads.items[known].forked;
    if (expected && just_attached)
        state->whole_from_ns = builder->now_ns;
    else if (expected)
        add_unmarked_gap(builder, core);
    uint32_t leaver = named_occupant(builder, event->tid);
    int64_t start_ns = state->knowledge == CORE_PAUSED ? builder->now_ns : whole_from_ns(builder, core);
    if (leaver >= FIRST_THREAD)
        start_ns = MAX(start_ns, builder->lives.items[leaver].last_end_ns);
    add_slice(builder, core, start_ns, leaver, 0);
    return leaver;
}

static inline void leave(struct builder *builder, const struct event *event, uint32_t thread)
{
    struct life *life = &builder->lives.items[thread];
    open_slice(builder, event->core)->left = event->detail;
    life_name(builder, thread, event->name);
    life->priority = event->priority ?: life->priority;
    life_note_named(builder, life, event->core);
    if (life->core == event->core)
        life->core = NO_CORE;
    life->last_end_ns = builder->now_ns;
    life->wake_is_tentative = true;
    if (event->detail != LEFT_UNCOUNTED) {
        life->left_core = event->core;
        const struct core_state *state = &builder->core_states.items[event->core];
        life->left_slice = state->dropped + state->slices.count - 1;
    }
    if (leave_is_last(event->detail)) {
        life->dead = true;
        builder->model->threads.items[thread].died_ns = builder->now_ns;
    }
}

static inline void enter(struct builder *builder, const struct event *event)
{
    uint32_t occupant = named_occupant(builder, event->other_tid);
    uint8_t flags = SLICE_ENTERED;
    if (occupant >= FIRST_THREAD) {
        struct life *life = &builder->lives.items[occupant];
        life_name(builder, occupant, event->other_name);
        life->priority = event->other_priority ?: life->priority;
        life_note_named(builder, life, event->core);
        life->core = event->core;
        flags |= life_begin_stay(builder, occupant);
    }
    add_slice(builder, event->core, builder->now_ns, occupant, flags);
    builder->core_states.items[event->core].occupant = occupant;
    builder->core_states.items[event->core].knowledge = CORE_KNOWN;
}

static bool trade_if_coming(struct builder *builder, int32_t old_tid, int32_t new_tid)
{
    bool coming = map_get(&builder->coming_execs, old_tid) == (uint32_t)new_tid;
    if (coming)
        life_take_tid(builder, old_tid, new_tid);
    return coming;
}

// An exec from a second thread trades two tids some time before its event is recorded. Until then, a switch
// with the new tid looks like lost events. Makes the trade if that exec is among the held events.
static bool unexplained_by_exec(struct builder *builder, const struct event *event)
{
    const struct core_state *state = &builder->core_states.items[event->core];
    if (state->knowledge != CORE_KNOWN || state->occupant < FIRST_THREAD || event->tid <= TID_IDLE)
        return false;
    int32_t running = builder->lives.items[state->occupant].tid;
    return !trade_if_coming(builder, running, event->tid) && !trade_if_coming(builder, event->tid, running);
}

bool slices_switch(struct builder *builder, const struct event *event, bool may_wait)
{
    struct core_state *state = &builder->core_states.items[event->core];
    bool as_expected = state->knowledge == CORE_KNOWN && answers_to(builder, state->occupant, event->tid);
    bool paused = state->knowledge == CORE_PAUSED;
    if (!as_expected && unexplained_by_exec(builder, event) && may_wait)
        return false;
    uint32_t leaver = as_expected ? state->occupant : find_leaver(builder, event);
    if (leaver >= FIRST_THREAD)
        leave(builder, event, leaver);
    enter(builder, event);
    builder->model->switch_count++;
    if (paused) // the switch was recorded just after the pause began
        slices_pause(builder, event->core);
    return true;
}

// A core that never switched was held throughout by whoever was seen on it, or else idle.
static void fill_untold(struct builder *builder, unsigned core)
{
    struct core_state *state = &builder->core_states.items[core];
    const struct trace_facts *facts = &builder->model->facts;
    if (state->knowledge != CORE_UNTOLD ||
        (!state->seen_running && (!facts->recorded_throughout || facts->targets_only)))
        return;
    int64_t from_ns = whole_from_ns(builder, core);
    const struct life *seen = &builder->lives.items[state->seen_running];
    bool ran_elsewhere = state->seen_running && (seen->core != NO_CORE || seen->last_end_ns > from_ns);
    if (ran_elsewhere && (!facts->recorded_throughout || facts->targets_only))
        return;
    state->occupant = ran_elsewhere ? OCCUPANT_IDLE : state->seen_running;
    state->knowledge = CORE_KNOWN;
    if (state->occupant >= FIRST_THREAD)
        builder->lives.items[state->occupant].core = core;
    add_slice(builder, core, from_ns, state->occupant, 0);
}

void slices_pause(struct builder *builder, unsigned core)
{
    if (builder->core_states.items[core].knowledge == CORE_PAUSED)
        return;
    fill_untold(builder, core);
    if (builder->core_states.items[core].knowledge == CORE_DISPLACED)
        cut_short(builder, core, builder->now_ns, unobserved(builder));
    cut_short(builder, core, builder->now_ns,
              is_paused(builder->model) ? OCCUPANT_PAUSED : OCCUPANT_UNOBSERVED);
    builder->core_states.items[core].knowledge = CORE_PAUSED;
}

void slices_resume(struct builder *builder, unsigned core)
{
    struct core_state *state = &builder->core_states.items[core];
    if (state->knowledge != CORE_PAUSED)
        return;
    cut_short(builder, core, builder->now_ns, unobserved(builder));
    state->whole_from_ns = state->last_event_ns = builder->now_ns;
}

void slices_finish(struct builder *builder, unsigned core)
{
    struct model *model = builder->model;
    fill_untold(builder, core);
    enum core_knowledge knowledge = builder->core_states.items[core].knowledge;
    int64_t recorded_to_ns =
        MAX(recorded_span(builder, core).last_ns, builder->core_states.items[core].last_event_ns);
    if (knowledge == CORE_DISPLACED || (knowledge == CORE_KNOWN && recorded_to_ns < model->end_ns))
        cut_short(builder, core, recorded_to_ns, unobserved(builder));
    const struct packed_slice *last = open_slice(builder, core);
    model->cores.items[core].observed_until_ns =
        last->occupant == OCCUPANT_UNOBSERVED ? last->start_ns : model->end_ns;
}
