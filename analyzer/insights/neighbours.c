// Rules on other programs that held the cores which the selected threads waited for. The recorder is told
// apart.
#include "analyzer/insights/rules.h"
#include "analyzer/threads/core_waits.h"
#include "base/text.h"

enum {
    MOST_PARTS_A_WAIT = 64, // that are searched; with more, the figure is a lower bound
};

struct neighbours {
    const struct analysis *analysis;
    bool *counts;      // by thread
    int64_t *delay_ns; // that each of those caused
    struct history history;
    struct core_set cores;
    unsigned parts_left;
};

static void neighbours_free(struct neighbours *neighbours)
{
    free(neighbours->counts);
    free(neighbours->delay_ns);
}

static bool blame_holder(void *context, const struct wait_part *part)
{
    struct neighbours *neighbours = context;
    if (neighbours->counts[part->holder] && !part->throttled) {
        int64_t ns = part->during.end_ns - part->during.start_ns;
        neighbours->delay_ns[part->holder] += ns;
        history_add(&neighbours->history, neighbours->analysis, part->during, ns);
        core_set_add(&neighbours->cores, part->core);
    }
    return --neighbours->parts_left;
}

static void blame_for_wait(void *context, uint32_t thread, const struct stretch *wait)
{
    struct neighbours *neighbours = context;
    const struct analysis *analysis = neighbours->analysis;
    const struct selection *selection = analysis->selection;
    // Before its exec, a launched program is the recorder's child, and takes turns with it.
    int64_t start_ns = MAX(selection->start_ns,
                           analysis->model->threads.items[thread].is_target ? analysis->program_start_ns : 0);
    neighbours->parts_left = MOST_PARTS_A_WAIT;
    if (analysis_counts_wait(analysis, wait))
        wait_parts_visit(analysis->model, thread, wait, (struct interval){start_ns, selection->end_ns},
                         blame_holder, context);
}

// Its threads are named ccviz and ccviz-something. Other tools' recorders disturb alike.
bool is_recorder(const struct model *model, uint32_t thread)
{
    const char *name = process_name(model, thread) ?: thread_name(model, thread);
    return strcmp(name, "ccviz") == 0 || starts_with(thread_name(model, thread), "ccviz-") ||
           strcmp(name, "trace-cmd") == 0 || strcmp(name, "perf") == 0 || starts_with(name, "traced");
}

// Marks the other programs' threads, or the recorder's, and gives their running time.
static int64_t mark_neighbours(const struct analysis *analysis, bool recorder, bool *counts)
{
    const struct model *model = analysis->model;
    AUTO_FREE bool *own_processes = allocate(model->threads.count, sizeof *own_processes);
    bool own_program = false;
    each_listed_thread (thread, analysis) {
        own_program |= model->threads.items[thread].is_target;
        if (model->threads.items[thread].leader != NO_THREAD)
            own_processes[model->threads.items[thread].leader] = true;
    }
    int64_t run_ns = 0;
    for (uint32_t i = FIRST_THREAD; i < model->threads.count; i++) {
        const struct thread *thread = &model->threads.items[i];
        counts[i] = !analysis->selection->threads[i] && !(own_program && thread->is_target) &&
                    !(thread->leader != NO_THREAD && own_processes[thread->leader]) &&
                    is_recorder(model, i) == recorder;
        run_ns += counts[i] ? analysis->tallies[i].run_ns : 0;
    }
    return run_ns;
}

// Fills in all but the insight's words. False where they cost little.
static bool find_delays(const struct analysis *analysis, bool recorder, struct insight *insight)
{
    size_t count = analysis->model->threads.count;
    int64_t run_ns = analysis->times.all.state_ns[STATE_RUNNING];
    AUTO(neighbours_free)
    struct neighbours neighbours = {analysis, allocate(count, sizeof(bool)),
                                    allocate(count, sizeof(int64_t))};
    if (mark_neighbours(analysis, recorder, neighbours.counts) < LEAST_COST_NS ||
        !analysis_is_much(analysis, waited_ns(&analysis->times.all), run_ns))
        return false;
    stretches_scan(analysis->model, analysis->selection, blame_for_wait, &neighbours);
    if (!analysis_is_much(analysis, neighbours.history.total_ns, run_ns))
        return false;
    *insight = (struct insight){.view = "cores",
                                .all = true,
                                .cost_ns = neighbours.history.total_ns,
                                .when = history_worst(&neighbours.history, analysis),
                                .cores = core_set_format(&neighbours.cores)};
    for (uint32_t thread = FIRST_THREAD; thread < count; thread++)
        if (neighbours.delay_ns[thread])
            array_push(&insight->threads, (struct suspect){thread, neighbours.delay_ns[thread]});
    return true;
}

void find_noisy_neighbour(const struct analysis *analysis, struct insight_list *insights)
{
    const struct model *model = analysis->model;
    struct insight insight;
    if (!find_delays(analysis, false, &insight))
        return;
    AUTO_FREE char *names = insight_name_threads(&insight, model);
    struct suspect worst = insight.threads.items[0];
    insight.title = string_format("A noisy neighbour, %s, takes cores that these threads wait for",
                                  process_name(model, worst.thread) ?: thread_name(model, worst.thread));
    insight.evidence = string_format("The selected threads ran for %s and waited %s behind other programs' "
                                     "threads: %s. The first caused %.0f%% of that.",
                                     format_duration(analysis->times.all.state_ns[STATE_RUNNING]).text,
                                     format_duration(insight.cost_ns).text, names,
                                     percent_of(worst.weight, insight.cost_ns));
    insight.advice =
        string_copy("Give the two separate cores (taskset, a cpuset, systemd's AllowedCPUs=), or lower "
                    "the neighbour's share with nice or CPUWeight=.");
    insight.threads.count = 0; // both sides must show
    insight_list_add(insights, insight);
}

void find_recorder_overhead(const struct analysis *analysis, struct insight_list *insights)
{
    struct insight insight;
    if (!find_delays(analysis, true, &insight))
        return;
    AUTO_FREE char *names = insight_name_threads(&insight, analysis->model);
    insight.title = string_copy("The recording itself delayed the program");
    insight.evidence =
        string_format("The selected threads ran for %s and waited %s behind the recorder: %s. Unrecorded, "
                      "the program would not have had those waits.",
                      format_duration(analysis->times.all.state_ns[STATE_RUNNING]).text,
                      format_duration(insight.cost_ns).text, names);
    insight.advice =
        string_copy("Keep the recorder off the program's cores with `ccviz record --recorder-cores LIST`, or "
                    "give it less to do with a lower --freq or --no-samples.");
    insight.threads.count = 0; // both sides must show
    insight_list_add(insights, insight);
}
