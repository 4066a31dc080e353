// How a program's threads wait for each other's work.
#include "analyzer/waits/rounds.h"

#include "analyzer/threads/block_scan.h"
#include "base/units.h"

enum {
    LEAST_WAIT_NS = 20 * NS_PER_US,
    MOST_WAITS_A_THREAD =
        200000, // shorter ones than the range over this are skipped, which bounds the memory
    LONGEST_RELEASE_STEP_NS = NS_PER_MS, // between two wake-ups of one release, unless the wait was long
    LEAST_PERCENT_OF_USUAL_WORK =
        33, // less than this before a wait is only the way from one barrier to the next
};

struct team_wait {
    uint32_t waker, waiter;
    struct interval during;
    int64_t ran_ns; // just before it
    struct block_cause cause;
};

struct search {
    const struct model *model;
    const struct selection *selection;
    ARRAY(struct team_wait) waits;
    struct map handover_places;
    struct work {
        int64_t ns, count;
    } * work; // by thread: its running before each of its waits
};

static void add_wait(struct block_scan *scan, const struct seen_block *block)
{
    struct search *search = scan->context;
    const struct stretch *stretch = block->stretch;
    const struct thread *threads = search->model->threads.items;
    enum wait_kind kind = block->cause.kind;
    uint32_t waker = block_waker(stretch);
    if (waker == NO_THREAD || !search->selection->threads[waker] || stretch->state != STATE_SLEEPING ||
        stretch->end_ns > search->selection->end_ns)
        return;
    bool is_handover = kind == WAIT_PIPE || kind == WAIT_BARRIER ||
                       ((kind == WAIT_CONDITION || kind == WAIT_FUTEX || kind == WAIT_UNKNOWN) &&
                        threads[waker].leader == threads[block->thread].leader);
    if (!is_handover)
        return;
    int64_t ran_ns = stretch->slice.end_ns - stretch->slice.start_ns;
    array_push(&search->waits,
               {waker, block->thread, {stretch->end_ns - block->ns, stretch->end_ns}, ran_ns, block->cause});
    search->work[block->thread].ns += ran_ns;
    search->work[block->thread].count++;
}

static int by_waker_and_end(const void *left, const void *right)
{
    const struct team_wait *a = left, *b = right;
    return COMPARE(a->waker, b->waker) ?: COMPARE(a->during.end_ns, b->during.end_ns) ?: COMPARE(a->waiter, b->waiter);
}

// A pipeline's stage also wakes two threads at once, but they wait at different places.
static bool wait_together(const struct model *model, const struct team_wait *a, const struct team_wait *b)
{
    if (a->cause.kind != b->cause.kind)
        return false;
    if (a->cause.kind == WAIT_UNKNOWN) {
        const char *name = thread_name(model, a->waiter), *other = thread_name(model, b->waiter);
        size_t stem = strcspn(name, "0123456789");
        return stem == strcspn(other, "0123456789") && strncmp(name, other, stem) == 0;
    }
    return a->cause.kind == WAIT_BARRIER || a->cause.stack == b->cause.stack ||
           (a->cause.address && a->cause.address == b->cause.address);
}

static size_t release_size(const struct model *model, const struct team_wait *first,
                           const struct team_wait *end)
{
    int64_t step_ns = MAX(LONGEST_RELEASE_STEP_NS, (first->during.end_ns - first->during.start_ns) / 2);
    const struct team_wait *next = first + 1;
    while (next < end && next->waker == first->waker && next->during.start_ns < first->during.end_ns &&
           next->during.end_ns - next[-1].during.end_ns <= step_ns && wait_together(model, first, next))
        next++;
    return next - first;
}

// Sums the releaser's running in the solo. Gives whether a thread woke it after `since_ns`.
static bool watch_releaser(const struct model *model, struct round *round, int64_t since_ns)
{
    bool was_woken = false;
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, round->releaser, since_ns, round->solo.end_ns);
         state_next(&walk, &stretch);) {
        if (stretch.state == STATE_RUNNING)
            round->solo_run_ns +=
                MAX(0, MIN(stretch.end_ns, round->solo.end_ns) - MAX(stretch.start_ns, round->solo.start_ns));
        // The others may stop a little after they have woken it.
        int64_t slack_ns = (round->solo.end_ns - round->solo.start_ns) / 4;
        was_woken |= stretch_is_block(&stretch) && block_waker(&stretch) != NO_THREAD &&
                     llabs(stretch.end_ns - round->solo.start_ns) <= slack_ns;
    }
    return was_woken;
}

static struct round round_of(const struct search *search, const struct team_wait *waits, size_t count)
{
    struct round round = {waits->waker, count, {0, waits->during.end_ns}};
    int64_t ran_ns = 0, usual_ns = 0;
    for (const struct team_wait *wait = waits; wait < waits + count; wait++) {
        round.solo.start_ns = MAX(round.solo.start_ns, wait->during.start_ns);
        round.idle_ns += round.solo.end_ns - wait->during.start_ns;
        ran_ns += wait->ran_ns;
        usual_ns += search->work[wait->waiter].ns / search->work[wait->waiter].count;
    }
    int64_t solo_ns = round.solo.end_ns - round.solo.start_ns;
    bool was_woken = watch_releaser(search->model, &round, MAX(round.solo.start_ns - solo_ns / 4, 0));
    round.is_serial = was_woken || ran_ns < usual_ns / 100 * LEAST_PERCENT_OF_USUAL_WORK;
    return round;
}

static void add_handover(struct teamwork *teamwork, struct search *search, const struct team_wait *wait)
{
    uint64_t key = map_key(wait->waker, wait->waiter);
    if (map_get(&search->handover_places, key) == MAP_ABSENT) {
        map_put(&search->handover_places, key, teamwork->handovers.count);
        array_push(&teamwork->handovers, {wait->waiter, wait->waker});
    }
    struct handover_sum *sum = &teamwork->handovers.items[map_get(&search->handover_places, key)];
    sum->count++;
    sum->ns += wait->during.end_ns - wait->during.start_ns;
}

// A team may also be made anew for each round: its parent works alone from one team's end to the next one's
// start.
static void add_rounds_of_births(struct teamwork *teamwork, const struct search *search)
{
    const struct model *model = search->model;
    AUTO_FREE struct team {
        uint32_t size;
        int64_t ended_ns;
    } *teams = allocate(model->threads.count, sizeof *teams); // each parent's latest
    for (uint32_t child = FIRST_THREAD; child < model->threads.count; child++) {
        const struct thread *thread = &model->threads.items[child];
        if (thread->parent == NO_THREAD || !search->selection->threads[child] ||
            !search->selection->threads[thread->parent] || thread->born_ns >= search->selection->end_ns)
            continue;
        struct team *team = &teams[thread->parent];
        if (team->ended_ns < thread->born_ns) {
            struct round round = {
                thread->parent, team->size, {team->ended_ns, thread->born_ns}, .is_serial = true};
            if (team->size > 1 && team->ended_ns >= search->selection->start_ns) {
                watch_releaser(model, &round, round.solo.start_ns);
                array_push(&teamwork->rounds, round);
            }
            team->size = 0;
        }
        team->size++;
        team->ended_ns = MAX(team->ended_ns, thread->died_ns);
    }
}

static int by_end(const void *left, const void *right)
{
    const struct untold_wait *a = left, *b = right;
    return COMPARE(a->end_ns, b->end_ns) ?: COMPARE(a->waiter, b->waiter);
}

static void keep_untold_waits(struct teamwork *teamwork, const struct search *search)
{
    array_each (wait, &search->waits)
        if (wait->cause.kind == WAIT_UNKNOWN || wait->cause.kind == WAIT_FUTEX)
            array_push(&teamwork->untold,
                       {wait->during.end_ns, wait->during.start_ns, wait->waiter, wait->waker});
    array_sort(&teamwork->untold, by_end);
}

void teamwork_find(struct teamwork *teamwork, const struct wait_lookup *lookup,
                   const struct selection *selection)
{
    *teamwork = (struct teamwork){0};
    AUTO_FREE struct work *work = allocate(lookup->model->threads.count, sizeof *work);
    struct search search = {lookup->model, selection, .work = work};
    int64_t least_ns = MAX(LEAST_WAIT_NS, (selection->end_ns - selection->start_ns) / MOST_WAITS_A_THREAD);
    blocks_scan(&lookup->kinds, selection, (struct block_scan){least_ns, add_wait, &search});
    array_sort(&search.waits, by_waker_and_end);
    for (size_t first = 0, count; first < search.waits.count; first += count) {
        const struct team_wait *waits = &search.waits.items[first];
        count = release_size(search.model, waits, search.waits.items + search.waits.count);
        if (count > 1 || waits->cause.kind == WAIT_BARRIER)
            array_push(&teamwork->rounds, round_of(&search, waits, count));
        else
            add_handover(teamwork, &search, waits);
    }
    add_rounds_of_births(teamwork, &search);
    keep_untold_waits(teamwork, &search);
    array_free(&search.waits);
    map_free(&search.handover_places);
}

void teamwork_free(struct teamwork *teamwork)
{
    array_free(&teamwork->untold);
    array_free(&teamwork->rounds);
    array_free(&teamwork->handovers);
}
