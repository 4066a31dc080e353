// Runs every rule over one analysis of the selection, and makes a table of what they find.
#include "analyzer/insights/insights.h"

#include "analyzer/cores/distances.h"
#include "analyzer/insights/rules.h"

static const struct {
    const char *name;
    rule_function *find;
} rules[] = {
    {"idle_cores", find_idle_cores},
    {"pinned_together", find_pinned_together},
    {"smt_siblings", find_smt_siblings},
    {"bouncing", find_bouncing},
    {"oversubscribed", find_oversubscription},
    {"far_wakers", find_far_wakers},
    {"noisy_neighbour", find_noisy_neighbour},
    {"throttled", find_throttling},
    {"steal_time", find_steal_time},
    {"heavy_interrupts", find_heavy_interrupts},
    {"interrupt_time", find_interrupt_time},
    {"serial_phase", find_serial_phase},
    {"lock_time", find_lock_time},
    {"allocator_time", find_allocator_time},
    {"spin_time", find_spin_time},
    {"recorder_overhead", find_recorder_overhead},
    {"stall", find_stalls},
    {"lock_contention", find_lock_contention},
    {"lock_contention", find_likely_contention},
    {"imbalance", find_round_faults}, // also a serial_phase of many short ones
    {"bottleneck", find_bottlenecks},
};

static const struct column insight_columns[] = {
    {"rule", "Rule", COLUMN_TEXT},
    {"title", "Insight", COLUMN_TEXT},
    {"evidence", "Evidence", COLUMN_TEXT},
    {"advice", "Try", COLUMN_TEXT},
    {"start_ns", "From", COLUMN_TIME},
    {"end_ns", "To", COLUMN_TIME},
    {"cost_ns", "At Stake", COLUMN_DURATION, "thread time, by which insights are ranked"},
    {"command", "See", COLUMN_TEXT},
    {"view", "View", COLUMN_TEXT, NULL, COLUMN_DETAIL},
    {"tids", "TIDs", COLUMN_TEXT, NULL, COLUMN_DETAIL},
    {"pid", "PID", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"cores", "Cores", COLUMN_TEXT, NULL, COLUMN_DETAIL},
    {"function", "Function", COLUMN_TEXT, NULL, COLUMN_DETAIL},
    {"all", "All Threads", COLUMN_BOOL, NULL, COLUMN_DETAIL},
};

enum {
    NAMED_THREADS = 3,
    SELECTED_THREADS = 8,
};

void insight_list_add(struct insight_list *insights, struct insight insight)
{
    array_push(&insights->all,
               (struct ruled_insight){insight.rule ?: insights->rule, insight, insights->all.count});
}

bool insight_list_has(const struct insight_list *insights, const char *rule)
{
    array_each (found, &insights->all)
        if (strcmp(found->rule, rule) == 0)
            return true;
    return false;
}

void analysis_scan(const struct analysis *analysis, const struct suspect *threads, size_t count,
                   stretch_visitor *visit, void *context)
{
    struct selection some = *analysis->selection;
    AUTO_FREE bool *chosen = some.threads = allocate(analysis->model->threads.count, sizeof *chosen);
    for (size_t i = 0; i < count; i++)
        chosen[threads[i].thread] = true;
    if (count)
        stretches_scan(analysis->model, &some, visit, context);
}

static void insight_list_free(struct insight_list *insights)
{
    array_each (found, &insights->all) {
        free(found->is.title);
        free(found->is.evidence);
        free(found->is.advice);
        free(found->is.cores);
        free(found->is.zoom);
        array_free(&found->is.threads);
    }
    array_free(&insights->all);
}

static int by_weight(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    return COMPARE(b->weight, a->weight) ?: COMPARE(a->thread, b->thread);
}

char *insight_name_threads(struct insight *insight, const struct model *model)
{
    array_sort(&insight->threads, by_weight);
    size_t count = insight->threads.count, named = count <= NAMED_THREADS + 1 ? count : NAMED_THREADS;
    struct buffer names = {0};
    for (size_t i = 0; i < named; i++) {
        uint32_t thread = insight->threads.items[i].thread;
        buffer_printf(&names, "%s%s (%d)",
                      !i               ? ""
                      : i + 1 == count ? " and "
                                       : ", ",
                      thread_name(model, thread), model->threads.items[thread].tid);
    }
    if (named < count)
        buffer_printf(&names, " and %s more", format_count(count - named).text);
    return buffer_steal(&names);
}

// Widened to the roundest times that add no more than a few percent, so that a command is easy to read.
static struct interval rounded(struct interval when, const struct selection *selection)
{
    int64_t step_ns = 1;
    while (step_ns <= (when.end_ns - when.start_ns) / 500)
        step_ns *= 10;
    return (struct interval){MAX(selection->start_ns, when.start_ns / step_ns * step_ns),
                             MIN(selection->end_ns, (when.end_ns + step_ns - 1) / step_ns * step_ns)};
}

static void add_word(struct buffer *command, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@%";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    buffer_printf(command, " %s", quote);
    for (const char *at = word; *at; at++)
        buffer_add(command, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    buffer_text(command, quote);
}

static char *command_for(const struct model *model, const struct insight *insight)
{
    bool of_cores = strcmp(insight->view, "matrix") == 0 || strcmp(insight->view, "residency") == 0;
    struct buffer command = {0};
    buffer_printf(&command, "ccviz %s", of_cores ? "cores" : insight->view);
    add_word(&command, model->name);
    if (of_cores)
        buffer_printf(&command, " --%s", insight->view);
    if (insight->function)
        add_word(&command, insight->function);
    if (insight->zoom) {
        buffer_text(&command, " --zoom");
        add_word(&command, insight->zoom);
        return buffer_steal(&command);
    }
    if (insight->when.start_ns > 0 || insight->when.end_ns <= model->end_ns)
        buffer_printf(&command, " --zoom %s-%s", format_seconds(insight->when.start_ns).text,
                      insight->when.end_ns <= model->end_ns ? format_seconds(insight->when.end_ns).text : "");
    array_each (suspect, &insight->threads)
        buffer_printf(&command, " --thread %d", model->threads.items[suspect->thread].tid);
    if (insight->pid)
        buffer_printf(&command, " --process %d", insight->pid);
    if (insight->cores)
        buffer_printf(&command, " --core %s", insight->cores);
    buffer_text(&command, insight->all ? " --all" : "");
    if (model->facts.topology.path) {
        buffer_text(&command, " --topology");
        add_word(&command, model_text(model, model->facts.topology.path));
    }
    return buffer_steal(&command);
}

// The pid of the process whose threads are just the selected ones, or 0.
static int32_t selected_process(const struct analysis *analysis, uint32_t a_selected_thread)
{
    const struct model *model = analysis->model;
    uint32_t leader = model->threads.items[a_selected_thread].leader;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (analysis->selection->threads[thread] != (model->threads.items[thread].leader == leader))
            return 0;
    return MAX(thread_pid(model, a_selected_thread), 0);
}

static void inherit_threads(struct insight *insight, const struct analysis *analysis)
{
    for (uint32_t thread = FIRST_THREAD; thread < analysis->model->threads.count; thread++)
        if (analysis->selection->threads[thread])
            array_push(&insight->threads, {thread, analysis->tallies[thread].run_ns});
    insight->pid = insight->threads.count ? selected_process(analysis, insight->threads.items[0].thread) : 0;
    if (insight->pid)
        insight->threads.count = 0;
}

// Where a rule chose no threads or cores, its command keeps to the user's choice.
static void inherit_selection(struct insight *insight, const struct analysis *analysis)
{
    const struct selection *selection = analysis->selection;
    if (!insight->threads.count && !insight->all && selection->by_thread)
        inherit_threads(insight, analysis);
    if (!insight->cores && selection->by_core)
        insight->cores = core_set_format(&selection->cores);
    insight->all |= selection->all;
    array_sort(&insight->threads, by_weight);
    insight->threads.count = MIN(insight->threads.count, SELECTED_THREADS);
    insight->when = rounded(insight->when, selection);
}

static void add_row(struct table *table, const struct analysis *analysis, const char *rule,
                    struct insight *insight)
{
    const struct model *model = analysis->model;
    inherit_selection(insight, analysis);
    AUTO_FREE char *command = command_for(model, insight);
    AUTO_BUFFER struct buffer tids = {0};
    array_each (suspect, &insight->threads)
        buffer_printf(&tids, "%s%d", tids.size ? "," : "", model->threads.items[suspect->thread].tid);
    bool timed = !model->facts.sampling.untimed;
    table_add(table, cell_text(rule), cell_text(insight->title), cell_text(insight->evidence),
              cell_text(insight->advice), cell_int_if(timed, insight->when.start_ns),
              cell_int_if(timed, insight->when.end_ns), cell_int_if(insight->cost_ns, insight->cost_ns),
              cell_text(command), cell_text(insight->view), cell_text(tids.bytes),
              cell_int_if(insight->pid, insight->pid), cell_text(insight->cores),
              cell_text(insight->function), cell_int(insight->all));
}

static int by_cost(const void *left, const void *right)
{
    const struct ruled_insight *a = left, *b = right;
    return COMPARE(b->is.cost_ns, a->is.cost_ns) ?: COMPARE(a->order, b->order);
}

// In a trace of the whole machine, the selected threads may start late and end early.
static int64_t program_length_ns(const struct analysis *analysis)
{
    size_t first = 0, end = WINDOWS;
    while (first + 1 < end && !analysis->windows[first].ns[STATE_RUNNING])
        first++;
    while (first + 1 < end && !analysis->windows[end - 1].ns[STATE_RUNNING])
        end--;
    struct interval active = window_interval(analysis, first, end - first);
    return model_recorded_ns(
        analysis->model, CLAMP_TO(analysis->program_start_ns, active.start_ns, active.end_ns), active.end_ns);
}

static void analysis_free(struct analysis *analysis)
{
    selection_times_free(&analysis->times);
    free(analysis->tallies);
    free(analysis->windows);
    wait_lookup_free(&analysis->lookup);
    lock_set_free(&analysis->locks);
    teamwork_free(&analysis->teamwork);
}

struct table *insights_add(struct result *result, const struct model *model,
                           const struct selection *selection)
{
    AUTO(analysis_free)
    struct analysis analysis = {
        .model = model,
        .selection = selection,
        .recorded_ns = model_recorded_ns(model, selection->start_ns, selection->end_ns),
        .tallies = tally_threads(model, selection),
        .windows = state_totals_query(model, selection, WINDOWS),
        .lookup = wait_lookup_new(model),
        .program_start_ns = program_start_ns(model),
    };
    analysis.program_ns = program_length_ns(&analysis);
    locks_find(&analysis.locks, &analysis.lookup, selection);
    if (model->has_wakes && analysis_has_program(&analysis))
        teamwork_find(&analysis.teamwork, &analysis.lookup, selection);
    selection_times_query(model, selection, &analysis.times);
    analysis.throttled = throttling_history(&analysis);
    AUTO(insight_list_free) struct insight_list insights = {0};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        insights.rule = rules[i].name;
        rules[i].find(&analysis, &insights);
    }
    array_sort(&insights.all, by_cost);
    if (model->switch_count && core_set_count(&model->rows) > 1)
        warn_of_missing_topology(model, result, "insights on SMT siblings and far cores may be missing");

    struct table *table = table_new("insights", "Top Insights", insight_columns, COUNT_OF(insight_columns));
    AUTO(map_free) struct map shown = {0};
    array_each (found, &insights.all) {
        uint32_t earlier = map_get(&shown, (uintptr_t)found->rule);
        earlier = earlier == MAP_ABSENT ? 0 : earlier;
        map_put(&shown, (uintptr_t)found->rule, earlier + 1);
        if (earlier < MOST_OF_ONE_RULE)
            add_row(table, &analysis, found->rule, &found->is);
        else
            table->rows_left_out++;
    }
    describe_coverage(result, &analysis, !insights.all.count);
    return result_add_table(result, table);
}
