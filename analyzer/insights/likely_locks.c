// Locks that no stack names, as the pattern of wake-ups suggests them.
#include "analyzer/insights/rules.h"

enum {
    LEAST_MEMBERS = 3,
    LEAST_TURNS = 10,
    MOST_TIMES_UNEVEN = 3,   // between a member's own waiting and the waiting that it ends
    LEAST_BUSY_PERCENT = 80, // of the range, summed over the members: a hot lock is always held
    LEAST_OUTSIDE_WAKES = 10,
    LEAST_TIMES_USUAL = 10,
    LEAST_SLICES_AFTER = 5, // or the wake-up may only have told the thread to end
};

struct turns {
    struct wait_total waited, ended;
    int64_t passed_over_ns;
};

static int64_t length_ns(const struct untold_wait *wait)
{
    return wait->end_ns - wait->start_ns;
}

// A barrier releases all its waiters at once. A lock releases one, and leaves the others waiting.
static bool was_passed_over(const struct teamwork *teamwork, const struct untold_wait *wait)
{
    int64_t margin_ns = length_ns(wait) / 8;
    size_t other =
        first_at_least(teamwork->untold.items, teamwork->untold.count, end_ns, wait->start_ns + margin_ns);
    return teamwork->untold.items[other].end_ns < wait->end_ns - margin_ns;
}

static struct turns *count_turns(const struct analysis *analysis)
{
    struct turns *turns = allocate(analysis->model->threads.count, sizeof *turns);
    array_each (wait, &analysis->teamwork.untold) {
        turns[wait->waiter].waited.waits++;
        turns[wait->waiter].waited.ns += length_ns(wait);
        turns[wait->waker].ended.waits++;
        turns[wait->waker].ended.ns += length_ns(wait);
        turns[wait->waiter].passed_over_ns +=
            was_passed_over(&analysis->teamwork, wait) ? length_ns(wait) : 0;
    }
    return turns;
}

// A pool's feeder only ends waits, and its workers only wait.
static bool takes_turns(const struct turns *turns)
{
    return MIN(turns->waited.waits, turns->ended.waits) >= LEAST_TURNS &&
           MAX(turns->waited.ns, turns->ended.ns) / MOST_TIMES_UNEVEN <=
               MIN(turns->waited.ns, turns->ended.ns);
}

static void tell_turns(const struct analysis *analysis, struct insight *insight, struct wait_total waited,
                       int64_t run_ns)
{
    AUTO_FREE char *names = insight_name_threads(insight, analysis->model);
    insight->title = string_copy("Threads take turns, probably at a lock");
    insight->evidence = string_format(
        "%s blocked %s times, for %s in all, each until another of them woke it, and ran for %s. No stack "
        "names a lock: threads that pass one task around look the same.",
        names, format_count((int64_t)waited.waits).text, format_duration(waited.ns).text,
        format_duration(run_ns).text);
    insight->advice = string_format(
        "%sIf it is a lock, do less while holding it, split it, or take it less often. More cores will not "
        "help.",
        analysis->model->wait_stack_count ? "" : "`ccviz record --why` would name it and its call sites. ");
    insight->cost_ns = waited.ns;
    array_free(&insight->threads);
}

void find_likely_contention(const struct analysis *analysis, struct insight_list *insights)
{
    AUTO_FREE struct turns *turns = count_turns(analysis);
    struct insight insight = {.view = "locks", .when = window_interval(analysis, 0, WINDOWS)};
    struct wait_total waited = {0};
    int64_t run_ns = 0, busy_ns = 0, passed_over_ns = 0;
    each_listed_thread (thread, analysis) {
        const struct thread_times *times = &analysis->times.threads[thread];
        if (!takes_turns(&turns[thread]))
            continue;
        array_push(&insight.threads, (struct suspect){thread, turns[thread].waited.ns});
        waited.waits += turns[thread].waited.waits;
        waited.ns += turns[thread].waited.ns;
        passed_over_ns += turns[thread].passed_over_ns;
        run_ns += times->state_ns[STATE_RUNNING];
        busy_ns += times->state_ns[STATE_RUNNING] + waited_ns(times);
    }
    if (insight.threads.count < LEAST_MEMBERS || !is_lock_contention(analysis, waited) ||
        percent_of(busy_ns, analysis->program_ns) < LEAST_BUSY_PERCENT || 2 * passed_over_ns < waited.ns ||
        waited.ns < run_ns) {
        array_free(&insight.threads);
        return;
    }
    tell_turns(analysis, &insight, waited, run_ns);
    insight_list_add(insights, insight);
}

static bool breaks_its_rhythm(const struct analysis *analysis, const struct untold_wait *wait,
                              const struct turns *own)
{
    const struct model *model = analysis->model;
    const struct thread_times *times = &analysis->times.threads[wait->waiter];
    struct culprit usual = times->waker;
    if (usual.count < MAX(LEAST_OUTSIDE_WAKES, 2 * own->waited.waits) ||
        (usual.who != OCCUPANT_IDLE &&
         model->threads.items[usual.who].leader == model->threads.items[wait->waiter].leader) ||
        length_ns(wait) / LEAST_TIMES_USUAL <
            (times->state_ns[STATE_SLEEPING] - length_ns(wait)) / usual.count)
        return false;
    size_t slices = 0;
    each_row (stay, thread_stays(model, wait->waiter, (struct interval){wait->end_ns, INT64_MAX}))
        if (++slices == LEAST_SLICES_AFTER)
            return true;
    return false;
}

// Whether its waker had just been released from a long wait too.
static bool is_in_convoy(const struct teamwork *teamwork, const struct untold_wait *wait)
{
    int64_t since_ns = wait->end_ns - length_ns(wait) / 4;
    for (const struct untold_wait *other = wait;
         other > teamwork->untold.items && (--other)->end_ns >= since_ns;)
        if (other->waiter == wait->waker && length_ns(other) >= length_ns(wait) / 2)
            return true;
    return false;
}

void visit_likely_lock_stalls(const struct analysis *analysis, int64_t least_ns,
                              void (*visit)(void *context, const struct untold_wait *wait), void *context)
{
    AUTO_FREE struct turns *turns = count_turns(analysis);
    array_each (wait, &analysis->teamwork.untold)
        if (length_ns(wait) >= least_ns && breaks_its_rhythm(analysis, wait, &turns[wait->waiter]) &&
            is_in_convoy(&analysis->teamwork, wait))
            visit(context, wait);
}
