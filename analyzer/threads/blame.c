// Each thread's blocked time by reason, and who cost it the most time.
#include "analyzer/threads/blame.h"

#include "analyzer/threads/core_waits.h"

enum {
    MOST_PARTS_A_WAIT = 256, // or a run queue of thousands would cost its length squared
};

struct time_by_thread {
    ARRAY(struct blamed) times;
    struct map places;
};

struct tallies {
    struct time_by_thread wakers, holders;
};

struct job {
    const struct selection *selection;
    struct stack_kinds kinds;
    struct thread_blame *blames;
    struct tallies *tallies;
};

static void add_time(struct time_by_thread *sums, uint32_t thread, int64_t ns)
{
    uint32_t place = map_get(&sums->places, thread);
    if (place == MAP_ABSENT) {
        map_put(&sums->places, thread, sums->times.count);
        array_push(&sums->times, {thread, ns});
    } else {
        sums->times.items[place].ns += ns;
    }
}

// Frees the sums.
static struct blamed take_most(struct time_by_thread *sums)
{
    struct blamed most = {NO_THREAD};
    array_each (time, &sums->times)
        if (time->ns > most.ns)
            most = *time;
    array_free(&sums->times);
    map_free(&sums->places);
    return most;
}

struct wait_tally {
    struct thread_blame *blame;
    struct time_by_thread *holders;
    size_t parts_left;
};

static bool add_part(void *context, const struct wait_part *part)
{
    struct wait_tally *tally = context;
    int64_t ns = part->during.end_ns - part->during.start_ns;
    if (part->throttled) {
        tally->blame->throttled_ns += ns;
        return true;
    }
    if (part->holder >= FIRST_THREAD)
        add_time(tally->holders, part->holder, ns);
    tally->blame->behind_is_partial |= --tally->parts_left == 0;
    return tally->parts_left;
}

static void add_stretch(void *context, uint32_t thread, const struct stretch *stretch)
{
    const struct job *job = context;
    const struct selection *selection = job->selection;
    struct thread_blame *blame = &job->blames[thread];
    int64_t ns = stretch_ns_within(stretch, selection);
    if (ns && stretch_is_block(stretch)) {
        struct block_cause cause = block_cause(&job->kinds, thread, stretch);
        blame->blocked_ns[cause_reason(&cause)] += ns;
        if (block_waker(stretch) != NO_THREAD)
            add_time(&job->tallies[thread].wakers, block_waker(stretch), ns);
    } else if (ns && stretch_is_wait(stretch) && shown_state(selection, stretch) != STATE_ELSEWHERE) {
        wait_parts_visit(job->kinds.model, thread, stretch,
                         (struct interval){selection->start_ns, selection->end_ns}, add_part,
                         &(struct wait_tally){blame, &job->tallies[thread].holders, MOST_PARTS_A_WAIT});
    }
}

struct thread_blame *blame_threads(const struct model *model, const struct selection *selection,
                                   struct selection_times *times)
{
    AUTO_FREE struct tallies *tallies = allocate(model->threads.count, sizeof *tallies);
    struct job job = {selection, stack_kinds_new(model), allocate(model->threads.count, sizeof *job.blames),
                      tallies};
    selection_times_visit(model, selection, times, add_stretch, &job);
    stack_kinds_free(&job.kinds);
    for (size_t thread = 0; thread < model->threads.count; thread++) {
        job.blames[thread].blocked_by = take_most(&tallies[thread].wakers);
        job.blames[thread].waited_behind = take_most(&tallies[thread].holders);
    }
    return job.blames;
}

struct thread_blame blame_sum(const struct model *model, const struct selection_times *times,
                              const struct thread_blame *blames)
{
    struct thread_blame sum = {.blocked_by = {NO_THREAD}, .waited_behind = {NO_THREAD}};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        if (!times->threads[thread].listed)
            continue;
        for (enum block_reason reason = 0; reason < REASON_COUNT; reason++)
            sum.blocked_ns[reason] = add_capped(sum.blocked_ns[reason], blames[thread].blocked_ns[reason]);
        sum.blocked_by.ns = add_capped(sum.blocked_by.ns, blames[thread].blocked_by.ns);
        sum.throttled_ns = add_capped(sum.throttled_ns, blames[thread].throttled_ns);
        sum.behind_is_partial |= blames[thread].behind_is_partial;
    }
    return sum;
}
