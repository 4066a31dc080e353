// The rule on a pipeline's stage that the threads around it wait for. A stage is the busy threads that hand
// over to the same waiters.
#include "analyzer/insights/rules.h"

enum {
    LEAST_BUSY_PERCENT = 80,   // of its span
    LEAST_WAITED_PERCENT = 20, // of the range
    LEAST_HANDOVERS = 10,
    LEAST_FED_PERCENT = 5, // a waiter's work, of one stage thread's: less is an idle pool
    LEAST_FED_TOTAL_PERCENT = 15,
};

// A stage may be slow on the disk as well as on a core.
static int64_t work_ns(const struct analysis *analysis, uint32_t thread)
{
    const int64_t *state_ns = analysis->times.threads[thread].state_ns;
    return state_ns[STATE_RUNNING] + state_ns[STATE_UNINTERRUPTIBLE];
}

static int64_t busy_ns(const struct analysis *analysis, uint32_t thread)
{
    return work_ns(analysis, thread) + waited_ns(&analysis->times.threads[thread]);
}

// The program may set itself up before the stage starts.
static int64_t span_ns(const struct analysis *analysis, uint32_t thread)
{
    return CLAMP_TO(life_ns(&analysis->times.threads[thread]), analysis->program_ns / 2,
                    analysis->program_ns);
}

static bool is_busy(const struct analysis *analysis, uint32_t thread)
{
    return percent_of(busy_ns(analysis, thread), span_ns(analysis, thread)) >= LEAST_BUSY_PERCENT &&
           2 * work_ns(analysis, thread) >= busy_ns(analysis, thread);
}

static uint32_t root_of(uint32_t *links, uint32_t thread)
{
    for (; links[thread]; thread = links[thread])
        links[thread] = links[links[thread]] ?: links[thread];
    return thread;
}

// By thread, a link towards the one that stands for its stage and that stage's waiters; 0 for that one.
static uint32_t *link_stages(const struct analysis *analysis)
{
    uint32_t *links = allocate(analysis->model->threads.count, sizeof *links);
    array_each (sum, &analysis->teamwork.handovers) {
        uint32_t stage = root_of(links, sum->waker), waiter = root_of(links, sum->waiter);
        if (stage != waiter && is_busy(analysis, sum->waker) && !is_busy(analysis, sum->waiter))
            links[waiter] = stage;
    }
    return links;
}

struct stage {
    struct insight members, waiters; // for their threads
    int64_t work_ns;                 // of a member, on average
    int64_t busy_ns, span_ns;
};

static void stage_free(struct stage *stage)
{
    array_free(&stage->members.threads);
    array_free(&stage->waiters.threads);
}

static void tell_stage(const struct analysis *analysis, struct stage *stage, int64_t blocked_ns,
                       struct insight_list *insights)
{
    AUTO_FREE char *members = insight_name_threads(&stage->members, analysis->model);
    AUTO_FREE char *waiters = insight_name_threads(&stage->waiters, analysis->model);
    size_t count = stage->members.threads.count;
    uint32_t busiest = stage->members.threads.items[0].thread;
    struct selection own = *analysis->selection;
    own.on_path = true;
    array_push(&own.path, {own.start_ns, own.end_ns, busiest});
    struct buffer evidence = {0};
    buffer_printf(&evidence, "%s %s busy for %.0f%% of the time", members, count > 1 ? "were" : "was",
                  percent_of(stage->busy_ns, stage->span_ns));
    add_telling_function(&evidence, analysis, &own);
    array_free(&own.path);
    buffer_printf(&evidence, ". %s spent %s waiting for %s to take work or to hand it on.", waiters,
                  format_duration(blocked_ns).text, count > 1 ? "them" : "it");
    const char *name = thread_name(analysis->model, busiest);
    insight_list_add(
        insights,
        (struct insight){
            .title = count > 1
                         ? string_format(
                               "%s and %zu more are the bottleneck: the threads around them wait for them",
                               name, count - 1)
                         : string_format("%s is the bottleneck: the threads around it wait for it", name),
            .evidence = buffer_steal(&evidence),
            .advice = string_copy("Make this stage faster, or give it more threads. Longer queues and faster "
                                  "neighbours will not help."),
            .cost_ns = blocked_ns,
            .when = window_interval(analysis, 0, WINDOWS),
            .view = "path",
        });
}

// `waits` is by thread: its waiting for busy ones.
static void check_stage(const struct analysis *analysis, uint32_t *links, uint32_t root,
                        const struct wait_total *waits, struct insight_list *insights)
{
    AUTO(stage_free) struct stage stage = {0};
    each_listed_thread (thread, analysis) {
        if (root_of(links, thread) == root && is_busy(analysis, thread)) {
            array_push(&stage.members.threads, (struct suspect){thread, work_ns(analysis, thread)});
            stage.work_ns += work_ns(analysis, thread);
            stage.busy_ns += busy_ns(analysis, thread);
            stage.span_ns += span_ns(analysis, thread);
        }
    }
    stage.work_ns /= (int64_t)MAX(stage.members.threads.count, 1);
    int64_t blocked_ns = 0, fed_ns = 0;
    each_listed_thread (thread, analysis) {
        if (root_of(links, thread) != root || waits[thread].waits < LEAST_HANDOVERS ||
            percent_of(waits[thread].ns, analysis->program_ns) < LEAST_WAITED_PERCENT ||
            percent_of(work_ns(analysis, thread), stage.work_ns) < LEAST_FED_PERCENT)
            continue;
        blocked_ns += waits[thread].ns;
        fed_ns += work_ns(analysis, thread);
        array_push(&stage.waiters.threads, (struct suspect){thread, waits[thread].ns});
    }
    if (blocked_ns >= LEAST_COST_NS && percent_of(fed_ns, stage.work_ns) >= LEAST_FED_TOTAL_PERCENT)
        tell_stage(analysis, &stage, blocked_ns, insights);
}

void find_bottlenecks(const struct analysis *analysis, struct insight_list *insights)
{
    AUTO_FREE uint32_t *links = link_stages(analysis);
    AUTO_FREE struct wait_total *waits = allocate(analysis->model->threads.count, sizeof *waits);
    array_each (sum, &analysis->teamwork.handovers) {
        if (is_busy(analysis, sum->waker)) {
            waits[sum->waiter].waits += sum->count;
            waits[sum->waiter].ns += sum->ns;
        }
    }
    each_listed_thread (thread, analysis)
        if (!links[thread] && is_busy(analysis, thread))
            check_stage(analysis, links, thread, waits, insights);
}
