// Each thread's blocked time by reason, and who cost it the most time.
#include "analyzer/threads/blame.h"

#include "analyzer/threads/thread_sums.h"
#include "base/parallel.h"

struct job {
    struct thread_sums *sums;
    struct thread_blame *blames;
};

static struct blamed take_most(ledger *times)
{
    struct ledger_entry most = ledger_take_largest(times, FIRST_SEEN);
    return (struct blamed){most.amount ? most.key : NO_THREAD, most.amount};
}

static void finish_thread(void *context, size_t thread)
{
    const struct job *job = context;
    struct thread_sums *sums = &job->sums[thread];
    sums->blame.blocked_by = take_most(&sums->blockers);
    sums->blame.waited_behind = take_most(&sums->holders);
    job->blames[thread] = sums->blame;
}

struct thread_blame *blame_threads_keeping(const struct model *model, const struct selection *selection,
                                           struct kept_sums *kept, struct selection_times *times)
{
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
    AUTO_FREE struct thread_sums *sums = selection_times_measure(model, selection, &kinds, kept, times);
    struct job job = {sums, allocate(model->threads.count, sizeof *job.blames)};
    parallel_for(model->threads.count, finish_thread, &job);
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
