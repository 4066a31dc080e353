// What the rules looked at, and what the trace kept them from seeing.
#include "analyzer/events/interrupts.h"
#include "analyzer/insights/rules.h"
#include "analyzer/profile/names.h"

static void add_item(struct buffer *list, const char *item)
{
    buffer_printf(list, "%s%s", list->size ? "; " : "", item);
}

// Without stacks, a hot lock and a pool whose idle threads wake each other look alike.
static void add_possible_lock(struct buffer *words, const struct analysis *analysis)
{
    AUTO(map_free) struct map pairs = {0};
    array_each (sum, &analysis->teamwork.handovers)
        map_put(&pairs, map_key(sum->waiter, sum->waker), 0);
    struct wait_total mutual = {0};
    array_each (sum, &analysis->teamwork.handovers) {
        if (map_get(&pairs, map_key(sum->waker, sum->waiter)) != MAP_ABSENT) {
            mutual.waits += sum->count;
            mutual.ns += sum->ns;
        }
    }
    if (!analysis->model->wait_stack_count && is_lock_contention(analysis, mutual))
        buffer_printf(
            words,
            "\nThe threads blocked for %s in turns, each until another woke it. That may be a lock, or "
            "an idle pool: `ccviz record --why` would tell.",
            format_duration(mutual.ns).text);
}

// The rules on CPU time know functions by their names.
static bool lacks_names(const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    AUTO_FREE bool *is_unnamed = allocate(function_count(model), sizeof *is_unnamed);
    for (uint32_t function = 0; function < function_count(model); function++)
        is_unnamed[function] = function_is_unnamed(model, function);
    struct weight all = {0}, unnamed = {0};
    each_row (sample, samples_in(model, selection_range(analysis->selection))) {
        if (sample->stack == NO_STACK || !selection_has_sample(analysis->selection, sample))
            continue;
        weight_add(&all, sample_weight(model, sample));
        if (is_unnamed[innermost_function(model, sample->stack)])
            weight_add(&unnamed, sample_weight(model, sample));
    }
    return unnamed.amount > all.amount / 2;
}

void describe_coverage(struct result *result, const struct analysis *analysis, bool all_clear)
{
    const struct model *model = analysis->model;
    const struct trace_facts *facts = &model->facts;
    const int64_t *state_ns = analysis->times.all.state_ns;
    bool switches = model->switch_count;
    const struct {
        bool applies, seen;
        const char *what, *want;
    } checks[] = {
        {true, switches, "waits for a core", "no switches, so nothing on cores, waits or locks"},
        {switches, !facts->targets_only, "idle cores and neighbours", "other processes were not recorded"},
        {switches, facts->topology.cores.count, "moves between far cores", "no --topology"},
        {switches, model->wait_stack_count || !(state_ns[STATE_SLEEPING] + state_ns[STATE_UNINTERRUPTIBLE]),
         "contended locks and long blocks", "no wait stacks: record --why"},
        {switches, model->has_wakes && analysis_has_program(analysis),
         "bottlenecks, imbalance and serial phases",
         model->has_wakes ? "choose a program with --process or --thread" : "no wake-ups"},
        {switches, model->mark_count, "slow marked spans", "no marks"},
        {switches, facts->counters.steal_ns.known, "quota, steal and interrupt time",
         "only `ccviz record` counts them"},
        {switches, model_has_interrupts(model), "heavy interrupts", "no interrupts: record -e irq"},
        {true, model->sample_count && !lacks_names(analysis), "CPU time in locks, allocators and spinning",
         model->sample_count ? "most samples are in code with no symbol" : "no samples"},
    };
    AUTO_BUFFER struct buffer seen = {0}, unseen = {0};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (!checks[i].applies)
            continue;
        add_item(checks[i].seen ? &seen : &unseen, checks[i].what);
        if (!checks[i].seen)
            buffer_printf(&unseen, " (%s)", checks[i].want);
    }
    if (model->wait_stack_count && analysis->locks.untold_ns >= LEAST_COST_NS)
        add_item(&unseen, "some blocks whose stacks do not tell a lock from idleness (see `ccviz locks`)");
    if (model->gaps.count || facts->partial)
        add_item(&unseen, "whatever happened where events are missing");
    result_set(result, "looked_at", NULL, COLUMN_TEXT, cell_text(seen.bytes));
    result_set(result, "not_seen", NULL, COLUMN_TEXT, cell_text(unseen.bytes));
    AUTO_BUFFER struct buffer words = {0};
    if (all_clear && seen.size)
        buffer_printf(&words, "Looked at: %s.", seen.bytes);
    if (all_clear && unseen.size)
        buffer_printf(&words, "%sCould not check: %s.", words.size ? "\n" : "", unseen.bytes);
    if (all_clear)
        add_possible_lock(&words, analysis);
    result_set(result, "all_clear", NULL, COLUMN_TEXT, cell_text(words.bytes));
    if (!words.size)
        return;
    AUTO_FREE char *earlier = result->closing;
    result->closing = string_format("%s%s%s", words.bytes, earlier ? "\n" : "", earlier ?: "");
}
