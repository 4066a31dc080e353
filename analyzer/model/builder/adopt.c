// Joins a drafted piece to what the builder has so far.
#include "analyzer/model/builder/draft.h"
#include "analyzer/model/builder/life_steps.h"

enum {
    FETCH_AHEAD = 8, // threads
    LEAST_PIECE_EVENTS = 64,
    LEAST_EVENTS_A_THREAD =
        8, // for a draft to be quicker than single events, also on the builder's own thread
};

struct adoption {
    struct builder *builder;
    struct draft *draft;
    const struct piece *piece;
    const struct draft_thread *threads;
    size_t thread_count;
    uint32_t *occupants; // what each of the piece's threads is in the model
    size_t first_wake;   // of the piece, among the builder's
};

// An array with no items may have no address.
#define each_of_piece(item, adoption, array)                                                     \
    for (__auto_type item = (adoption)->piece->from.array < (adoption)->piece->to.array          \
                                ? (adoption)->draft->array.items + (adoption)->piece->from.array \
                                : NULL;                                                          \
         item && item < (adoption)->draft->array.items + (adoption)->piece->to.array; item++)

static bool time_fits(const struct builder *builder, int64_t first_ns, int64_t last_ns)
{
    return builder->has_zero && first_ns >= builder->zero_ns &&
           builder_relative_ns(builder, first_ns) >= builder->now_ns &&
           builder_relative_ns(builder, last_ns) < LATEST_RELATIVE_NS;
}

// Fills in the occupants, but for the threads that are new.
static bool threads_fit(const struct adoption *adoption)
{
    const struct builder *builder = adoption->builder;
    bool fit = true;
    adoption->occupants[0] = OCCUPANT_IDLE;
    for (size_t i = 1; i < adoption->thread_count; i++) {
        const struct draft_thread *thread = &adoption->threads[i];
        uint32_t holder = adoption->occupants[i] = tid_holder(&builder->tids, thread->tid);
        const struct life *life = &builder->lives.items[holder];
        bool is_new = holder == NO_HOLDER, runs = !is_new & (life->core != NO_CORE);
        bool is_as_named = thread->was_running ? runs & (life->core == thread->first_core) : !runs;
        bool is_unusual =
            life->dead | (life->tid != thread->tid) | (runs & life->wake.known & !life->wake_is_tentative);
        fit &= (is_new | !is_unusual) & (is_as_named | (thread->core == CORE_UNNAMED));
    }
    return fit;
}

static bool core_fits(const struct adoption *adoption, const struct draft_core *core)
{
    const struct builder *builder = adoption->builder;
    if (core->number >= builder->core_states.count)
        return false;
    const struct core_state *state = &builder->core_states.items[core->number];
    if (core->first)
        return state->knowledge == CORE_KNOWN &&
               state->occupant == adoption->occupants[adoption->draft->slices.items[core->first].occupant];
    // An event means a core's occupant by its tid even after that has gone to another thread.
    return state->knowledge != CORE_KNOWN || state->occupant < FIRST_THREAD ||
           tid_holder(&builder->tids, builder->lives.items[state->occupant].tid) == state->occupant;
}

static bool piece_fits(const struct adoption *adoption, const struct event *events)
{
    const struct model *model = adoption->builder->model;
    const struct piece *piece = adoption->piece;
    bool fits = !adoption->builder->held.count && !model->facts.targets_only &&
                piece->to.events - piece->from.events <= model->store->chunk_rows &&
                (!piece->has_wakes || adoption->draft->has_waking == model->has_waking) &&
                time_fits(adoption->builder, events[piece->from.events].time_ns,
                          events[piece->to.events - 1].time_ns) &&
                threads_fit(adoption);
    each_of_piece (core, adoption, cores)
        fits = fits && core_fits(adoption, core);
    return fits;
}

static void adopt_core(const struct adoption *adoption, const struct draft_core *core)
{
    struct builder *builder = adoption->builder;
    struct core_state *state = &builder->core_states.items[core->number];
    const int64_t zero_ns = builder->zero_ns;
    if (core->last_event)
        state->last_event_ns = core->last_event->time_ns - zero_ns;
    if (!core->first)
        return;
    size_t count = core->last - core->first;
    array_reserve(&state->slices, count);
    const struct packed_slice *drafted = &adoption->draft->slices.items[core->first];
    struct packed_slice *slices = array_last(&state->slices);
    slices->left = drafted->left;
    slices->next_core = drafted->next_core;
    const uint32_t *occupants = adoption->occupants;
    uint32_t any_thread = 0;
    for (size_t i = 1; i <= count; i++) {
        slices[i] = drafted[i];
        slices[i].start_ns = drafted[i].start_ns - zero_ns;
        slices[i].occupant = occupants[drafted[i].occupant];
        any_thread |= drafted[i].occupant;
    }
    state->ran_a_thread |= any_thread != 0;
    state->occupant = occupants[core->occupant];
    state->drafted_shift = state->slices.count - 1 - core->first;
    state->slices.count += count;
}

static void adopt_rows(const struct adoption *adoption)
{
    struct builder *builder = adoption->builder;
    const struct draft *draft = adoption->draft;
    const struct draft_counts from = adoption->piece->from, to = adoption->piece->to;
    const uint32_t *occupants = adoption->occupants;
    const int64_t zero_ns = builder->zero_ns;
    each_of_piece (core, adoption, cores) {
        adopt_core(adoption, core);
        builder->model->switch_count += core->first ? core->last - core->first : 0;
    }
    array_append(&builder->order, draft->order.items + from.order, to.order - from.order);
    array_reserve(&builder->wakes, to.wakes - from.wakes);
    struct wake *wake = builder->wakes.items + builder->wakes.count;
    for (const struct wake *drafted = draft->wakes.items + from.wakes, *end = draft->wakes.items + to.wakes;
         drafted < end; drafted++, wake++) {
        *wake = *drafted;
        wake->time_ns = drafted->time_ns - zero_ns;
        wake->waker = occupants[drafted->waker];
        wake->wakee = occupants[drafted->wakee];
    }
    builder->wakes.count = wake - builder->wakes.items;
    builder->model->has_wakes |= adoption->piece->has_wakes;
    each_of_piece (move, adoption, migrations)
        builder_add_migration(builder, (struct migration){move->time_ns - zero_ns, occupants[move->thread],
                                                          move->from_core, move->to_core});
}

static bool offer_wake(const struct adoption *adoption, struct life *life, uint32_t drafted)
{
    return drafted != NO_ROW && life_offer_wake(adoption->builder, life,
                                                adoption->first_wake + drafted - adoption->piece->from.wakes);
}

// Where a drafted slice of this core is among the builder's.
static size_t adopted_slice(const struct core_state *state, uint32_t drafted)
{
    return state->drafted_shift + drafted;
}

static void adopt_thread(const struct adoption *adoption, const struct draft_thread *thread,
                         uint32_t occupant)
{
    struct builder *builder = adoption->builder;
    struct life *life = &builder->lives.items[occupant];
    life_name(builder, occupant, thread->name);
    life->priority = thread->priority ?: life->priority;
    if (thread->core == CORE_UNNAMED) {
        offer_wake(adoption, life, life->core == NO_CORE ? thread->first_wake : thread->wake);
        life->migrated |= thread->migrated;
        return;
    }
    life_note_named(builder, life, thread->first_core);
    life->wake_is_tentative |= thread->was_running;
    if (thread->first_stay) {
        struct core_state *state = &builder->core_states.items[thread->first_stay_core];
        offer_wake(adoption, life, thread->first_stay_wake);
        state->slices.items[adopted_slice(state, thread->first_stay)].flags |=
            life_begin_stay(builder, occupant);
    }
    if (offer_wake(adoption, life, thread->wake))
        life->wake_is_tentative = !thread->wake_is_firm;
    life->migrated |= thread->migrated;
    life->core = thread->core;
    if (thread->left_core != NO_CORE)
        life->last_end_ns = thread->last_end_ns - builder->zero_ns;
    if (thread->left_slice) {
        const struct core_state *state = &builder->core_states.items[thread->left_core];
        life->left_core = thread->left_core;
        life->left_slice = state->dropped + adopted_slice(state, thread->left_slice);
    }
}

// False, with nothing changed, where the piece assumed something that is not so.
static bool adopt_piece(struct builder *builder, struct draft *draft, const struct piece *piece,
                        const struct event *events)
{
    size_t thread_count = piece->to.threads - piece->from.threads;
    AUTO_FREE uint32_t *occupants = reallocate(NULL, thread_count, sizeof *occupants);
    const struct adoption adoption = {builder,
                                      draft,
                                      piece,
                                      draft->threads.items + piece->from.threads,
                                      thread_count,
                                      occupants,
                                      builder->wakes.count};
    if (!piece_fits(&adoption, events))
        return false;
    for (size_t i = 1; i < thread_count; i++)
        if (occupants[i] == NO_HOLDER)
            occupants[i] = life_begin(builder, adoption.threads[i].tid);
    each_of_piece (aside, &adoption, asides) {
        builder->now_ns = (*aside)->time_ns - builder->zero_ns;
        builder_take_other(builder, *aside);
    }
    adopt_rows(&adoption);
    for (size_t i = 1; i < thread_count; i++) {
        __builtin_prefetch(&builder->lives.items[occupants[MIN(i + FETCH_AHEAD, thread_count - 1)]]);
        adopt_thread(&adoption, &adoption.threads[i], occupants[i]);
    }
    builder->now_ns = events[piece->to.events - 1].time_ns - builder->zero_ns;
    builder->adopted_events += piece->to.events - piece->from.events;
    chunks_count_events(builder, piece->to.events - piece->from.events);
    return true;
}

static void make_draft(struct draft **draft, const struct event *events, size_t count)
{
    draft_make(draft, events, count, LEAST_PIECE_EVENTS);
}

static struct ccviz_error *take_draft(void *context, const struct event *events, size_t count,
                                      struct draft *draft)
{
    struct builder *builder = context;
    size_t taken = 0;
    array_each (piece, &draft->pieces) {
        TRY(builder_take_singly(builder, events + taken, piece->from.events - taken));
        taken = adopt_piece(builder, draft, piece, events) ? piece->to.events : piece->from.events;
    }
    return builder_take_singly(builder, events + taken, count - taken);
}

const struct drafter builder_drafter = {make_draft, take_draft, draft_free};

struct ccviz_error *builder_take(void *context, const struct event *events, size_t count)
{
    struct builder *builder = context;
    if (!builder->has_zero || count < LEAST_EVENTS_A_THREAD * builder->lives.count)
        return builder_take_singly(builder, events, count);
    make_draft(&builder->own_draft, events, count);
    return take_draft(builder, events, count, builder->own_draft);
}
