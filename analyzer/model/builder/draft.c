// Drafts a batch. Who leaves, who comes and who was woken cannot be predicted, so the plain course has no
// branch on them: the idle task is a thread like the others, and what concerns no row is written to NO_ROW.
#include "analyzer/model/builder/draft.h"

enum {
    TID_PLACE_BITS = 17,
    MOST_PIECE_THREADS = 1 << 15,
    NOT_MET = -1,
    NO_TID = INT32_MIN,
    PASSED_OVER = 4, // times `least_events`, after a stretch that was too short
};

// The piece under way. Its threads are the draft's last.
struct drafting {
    struct draft *draft;
    uint16_t *by_tid;
    struct draft_thread *threads;
    struct packed_slice *slices;
    struct wake *wakes;
    uint16_t *order_end;
    uint32_t wake_count;
    bool has_wakes;
};

// The tid's place, or the empty one where it would go.
ALWAYS_INLINE uint32_t place_of(const struct drafting *drafting, int32_t tid)
{
    uint32_t place = (uint32_t)tid * UINT32_C(0x9e3779b9) >> (32 - TID_PLACE_BITS);
    while (drafting->by_tid[place] && drafting->threads[drafting->by_tid[place] - 1].tid != tid)
        place = (place + 1) % (1 << TID_PLACE_BITS);
    return place;
}

ALWAYS_INLINE int find_thread(const struct drafting *drafting, int32_t tid)
{
    return drafting->by_tid[place_of(drafting, tid)] - 1;
}

static size_t thread_count(const struct drafting *drafting)
{
    return drafting->draft->threads.items + drafting->draft->threads.count - drafting->threads;
}

static int meet_thread(const struct drafting *drafting, int32_t tid)
{
    uint32_t place = place_of(drafting, tid);
    if (!drafting->by_tid[place]) {
        drafting->threads[thread_count(drafting)] =
            (struct draft_thread){tid, .core = CORE_UNNAMED, .left_core = NO_CORE, .place = place};
        drafting->draft->threads.count++;
        drafting->by_tid[place] = thread_count(drafting);
    }
    return drafting->by_tid[place] - 1;
}

static bool may_meet(const struct drafting *drafting, int32_t tid, int32_t other_tid)
{
    return tid >= TID_IDLE && other_tid >= TID_IDLE && thread_count(drafting) + 2 <= MOST_PIECE_THREADS;
}

static unsigned core_of_tid(const struct drafting *drafting, int32_t tid)
{
    int thread = find_thread(drafting, tid);
    return thread == NOT_MET || tid == TID_IDLE ? CORE_UNNAMED : drafting->threads[thread].core;
}

static void open_core(const struct drafting *drafting, struct draft_core *core, int32_t tid)
{
    core->occupant = meet_thread(drafting, tid);
    core->first = ++core->last;
    drafting->slices[core->first] = (struct packed_slice){0, core->occupant, NO_CORE, LEFT_UNSEEN};
    drafting->threads[core->occupant].was_running = true;
    drafting->threads[core->occupant].first_core = core->number;
}

// Whether its first stay takes the piece's wake-up or an earlier one is left to the builder.
static void note_first_stay(struct draft_thread *thread, const struct draft_core *core)
{
    if (!thread->was_running)
        thread->first_core = core->number;
    thread->first_stay = core->last + 1;
    thread->first_stay_core = core->number;
    thread->first_stay_wake = thread->was_running ? thread->wake : thread->first_wake;
    thread->wake = NO_ROW;
}

// For a switch that is its core's first, or its thread's. Gives who comes in; NOT_MET off the plain course.
static int prepare_switch(struct drafting drafting, struct draft_core *core, const struct event *event)
{
    unsigned coming_from = core_of_tid(&drafting, event->other_tid);
    bool leaver_fits =
        core->first ? core->tid == event->tid : core_of_tid(&drafting, event->tid) == CORE_UNNAMED;
    if (!may_meet(&drafting, event->tid, event->other_tid) || !leaver_fits || coming_from < CORE_UNNAMED ||
        (event->tid == event->other_tid && event->tid != TID_IDLE))
        return NOT_MET;
    if (!core->first)
        open_core(&drafting, core, event->tid);
    int coming = meet_thread(&drafting, event->other_tid);
    if (!drafting.threads[coming].first_stay)
        note_first_stay(&drafting.threads[coming], core);
    return coming;
}

ALWAYS_INLINE void describe(struct draft_thread *thread, string_id name, uint8_t priority)
{
    if (__builtin_expect(name != NO_STRING, true))
        thread->name = name;
    if (__builtin_expect(priority != PRIORITY_UNKNOWN, true))
        thread->priority = priority;
}

ALWAYS_INLINE bool draft_switch(struct drafting *drafting, struct draft_core *core, const struct event *event)
{
    struct draft_thread *threads = drafting->threads;
    int coming = find_thread(drafting, event->other_tid);
    if (event->detail > LEFT_STOPPED)
        return false;
    if (__builtin_expect(core->tid != event->tid || coming == NOT_MET || threads[coming].core != NO_CORE ||
                             !threads[coming].first_stay,
                         false) &&
        (coming = prepare_switch(*drafting, core, event)) == NOT_MET)
        return false;

    struct packed_slice *open = &drafting->slices[core->last];
    struct draft_thread *leaver = &threads[core->occupant], *comer = &threads[coming];
    unsigned is_thread = -(unsigned)(core->occupant != 0);
    open->left = (event->detail & is_thread) | (LEFT_UNSEEN & ~is_thread);
    describe(leaver, event->name, event->priority);
    leaver->last_end_ns = event->time_ns;
    leaver->left_slice = core->last & is_thread;
    leaver->left_core = event->core;
    leaver->core = NO_CORE;
    leaver->wake_is_firm = false;

    describe(comer, event->other_name, event->other_priority);
    drafting->slices[comer->left_slice].next_core = event->core;
    drafting->wakes[comer->wake].is_linked = true;
    open[1] = (struct packed_slice){event->time_ns, coming, NO_CORE, LEFT_UNSEEN,
                                    SLICE_ENTERED | SLICE_WOKEN * (comer->wake != NO_ROW) |
                                        SLICE_MIGRATED * comer->migrated};
    comer->left_slice = comer->wake = NO_ROW;
    comer->wake_is_firm = comer->migrated = false;
    comer->core = event->core;
    threads->core = NO_CORE;
    *drafting->order_end = event->core;
    drafting->order_end += coming != 0;
    core->tid = event->other_tid;
    core->occupant = coming;
    core->last++;
    return true;
}

// Gives the first of two threads, and sets the second. NOT_MET where they cannot be drafted.
ALWAYS_INLINE int find_both(const struct drafting *drafting, int32_t tid, int32_t other_tid, int *other)
{
    int thread = find_thread(drafting, tid);
    *other = find_thread(drafting, other_tid);
    if (__builtin_expect((thread | *other) >= 0, true))
        return thread;
    struct drafting copy = *drafting; // so that the original can stay in registers
    if (!may_meet(&copy, tid, other_tid))
        return NOT_MET;
    thread = meet_thread(&copy, tid);
    *other = meet_thread(&copy, other_tid);
    return thread;
}

ALWAYS_INLINE int find_one(const struct drafting *drafting, int32_t tid)
{
    int same;
    return find_both(drafting, tid, tid, &same);
}

ALWAYS_INLINE bool draft_wake(struct drafting *drafting, const struct event *event)
{
    int waker,
        wakee = event->tid > TID_IDLE ? find_both(drafting, event->tid, event->other_tid, &waker) : NOT_MET;
    if (wakee == NOT_MET)
        return false;
    struct draft_thread *thread = &drafting->threads[wakee];
    describe(thread, event->name, PRIORITY_UNKNOWN);
    drafting->has_wakes |= event->detail != WAKE_NEW;
    uint32_t row = drafting->wake_count;
    wake_set(&drafting->wakes[row], event, event->time_ns, waker, wakee);
    if (event->detail == WAKE_WAKEUP && drafting->draft->has_waking)
        return true;
    drafting->wake_count++;
    thread->first_wake = thread->first_wake ?: row;
    if (!thread->wake_is_firm) {
        thread->wake = row;
        thread->wake_is_firm = thread->core == NO_CORE;
    }
    return true;
}

ALWAYS_INLINE bool draft_migration(const struct drafting *drafting, const struct event *event)
{
    int moved = event->tid > TID_IDLE ? find_one(drafting, event->tid) : NOT_MET;
    if (moved == NOT_MET)
        return false;
    describe(&drafting->threads[moved], event->name, PRIORITY_UNKNOWN);
    drafting->threads[moved].migrated = true;
    array_push(&drafting->draft->migrations, {event->time_ns, moved, event->from_core, event->to_core});
    return true;
}

static bool draft_aside(struct drafting drafting, const struct event *event)
{
    int thread = event->kind == EVENT_MARK || event_traits[event->kind].has_stack
                     ? find_one(&drafting, event->tid)
                     : NOT_MET;
    if (thread == NOT_MET)
        return false;
    if (event->kind == EVENT_SAMPLE)
        describe(&drafting.threads[thread], event->name, PRIORITY_UNKNOWN);
    array_push(&drafting.draft->asides, event);
    return true;
}

ALWAYS_INLINE bool draft_event(struct drafting *drafting, struct draft_core *by_core,
                               const struct event *event)
{
    if (event->core == NO_CORE)
        return draft_aside(*drafting, event);
    struct draft_core *core = &by_core[event->core];
    if (__builtin_expect(!core->is_listed, false)) {
        core->is_listed = true;
        array_push(&drafting->draft->cores, *core);
    }
    bool drafted;
    if (event->kind == EVENT_SWITCH)
        drafted = draft_switch(drafting, core, event);
    else if (event->kind == EVENT_WAKE)
        drafted = draft_wake(drafting, event);
    else if (event->kind == EVENT_MIGRATE)
        drafted = draft_migration(drafting, event);
    else
        return draft_aside(*drafting, event);
    if (drafted)
        core->last_event = event;
    return drafted;
}

static struct draft_counts counts_of(const struct draft *draft, size_t events)
{
    return (struct draft_counts){events,
                                 draft->threads.count,
                                 draft->cores.count,
                                 draft->order.count,
                                 draft->wakes.count,
                                 draft->migrations.count,
                                 draft->asides.count};
}

// Moves the piece's cores to their list, and leaves both tables ready for the next.
static void end_piece(struct draft *draft, const struct draft_counts *from)
{
    for (size_t i = from->threads; i < draft->threads.count; i++)
        draft->by_tid[draft->threads.items[i].place] = 0;
    for (size_t i = from->cores; i < draft->cores.count; i++) {
        struct draft_core *core = &draft->by_core[draft->cores.items[i].number];
        draft->cores.items[i] = *core;
        *core = (struct draft_core){NO_TID, .last = core->last, .number = core->number};
    }
}

static struct piece draft_piece(struct draft *draft, const struct event *events, size_t first, size_t count)
{
    struct piece piece = {counts_of(draft, first)};
    array_reserve(&draft->threads, MIN(2 * (count - first) + 1, MOST_PIECE_THREADS));
    struct drafting drafting = {draft,
                                draft->by_tid,
                                draft->threads.items + draft->threads.count,
                                draft->slices.items,
                                draft->wakes.items,
                                draft->order.items + draft->order.count,
                                draft->wakes.count};
    meet_thread(&(struct drafting){draft, drafting.by_tid, drafting.threads}, TID_IDLE);
    drafting.threads->core = NO_CORE;
    drafting.threads->first_stay = UINT32_MAX;
    struct draft_core *by_core = draft->by_core;
    const struct event *event = events + first, *end = events + count;
    for (int64_t now_ns = INT64_MIN;
         event < end && event->time_ns >= now_ns && draft_event(&drafting, by_core, event); event++)
        now_ns = event->time_ns;
    draft->order.count = drafting.order_end - draft->order.items;
    draft->wakes.count = drafting.wake_count;
    end_piece(draft, &piece.from);
    piece.to = counts_of(draft, event - events);
    piece.has_wakes = drafting.has_wakes;
    return piece;
}

// Each event may need two slices of its core's region: one of its own, and one that opens a piece.
static void lay_out_cores(struct draft *draft, const struct event *events, size_t count)
{
    uint32_t counts[MAX_CORES + 1] = {0}, used = NO_ROW;
    for (const struct event *event = events; event < events + count; event++)
        counts[MIN(event->core, MAX_CORES)]++;
    for (unsigned core = 0, left = count - counts[MAX_CORES]; left; left -= counts[core++]) {
        draft->by_core[core] = (struct draft_core){NO_TID, .last = used, .number = core};
        used += 2 * counts[core];
    }
    array_reserve(&draft->slices, used + 1);
}

void draft_make(struct draft **made, const struct event *events, size_t count, size_t least_events)
{
    struct draft *draft = *made = *made ?: allocate(1, sizeof *draft);
    draft->by_tid = draft->by_tid ?: allocate(1 << TID_PLACE_BITS, sizeof *draft->by_tid);
    draft->by_core = draft->by_core ?: allocate(MAX_CORES, sizeof *draft->by_core);
    draft->pieces.count = draft->threads.count = draft->cores.count = draft->order.count = 0;
    draft->wakes.count = draft->migrations.count = draft->asides.count = 0;
    array_reserve(&draft->order, count + 1);
    array_reserve(&draft->wakes, count + 2);
    draft->wakes.count = NO_ROW + 1;
    lay_out_cores(draft, events, count);
    draft->has_waking = false;
    for (size_t i = 0; i < count && !draft->has_waking; i++)
        draft->has_waking = events[i].kind == EVENT_WAKE && events[i].detail == WAKE_WAKING;
    for (size_t first = 0; first < count;) {
        struct piece piece = draft_piece(draft, events, first, count);
        bool is_long = piece.to.events - first >= least_events;
        if (is_long)
            array_push(&draft->pieces, piece);
        first = piece.to.events + (is_long ? 1 : PASSED_OVER * least_events);
    }
}

void draft_free(struct draft *draft)
{
    if (!draft)
        return;
    void *arrays[] = {&draft->pieces, &draft->threads, &draft->cores,      &draft->slices,
                      &draft->order,  &draft->wakes,   &draft->migrations, &draft->asides};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        array_free(arrays[i]);
    free(draft->by_tid);
    free(draft->by_core);
    free(draft);
}
