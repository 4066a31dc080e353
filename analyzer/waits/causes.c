// Sums the segments of an account or a path.
#include "analyzer/waits/causes.h"

#include "analyzer/profile/names.h"
#include "analyzer/threads/core_waits.h"
#include "base/units.h"

static void add_samples(struct causes *causes, const struct segment *segment)
{
    const struct model *model = causes->lookup->model;
    each_row (sample, samples_in(model, (struct interval){segment->start_ns, segment->end_ns})) {
        if (sample->thread != segment->thread || sample->stack == NO_STACK)
            continue;
        uint64_t key = map_key(sample->thread, sample->stack);
        if (map_get(&causes->stack_places, key) == MAP_ABSENT) {
            map_put(&causes->stack_places, key, causes->stacks.count);
            array_push(&causes->stacks, {sample->thread, sample->stack});
        }
        causes->stacks.items[map_get(&causes->stack_places, key)].amount +=
            (double)sample_weight(model, sample).amount;
    }
}

void causes_add(struct causes *causes, const struct segment *segment)
{
    int64_t ns = segment->end_ns - segment->start_ns;
    unsigned detail = segment->state == SEGMENT_BLOCKED ? cause_reason(&segment->cause) : segment->throttled;
    uint64_t key = map_key(segment->thread, segment->state * REASON_COUNT + detail);
    if (map_get(&causes->sum_places, key) == MAP_ABSENT) {
        map_put(&causes->sum_places, key, causes->sums.count);
        array_push(&causes->sums, {segment->thread, segment->state, segment_reason(segment)});
    }
    causes->sums.items[map_get(&causes->sum_places, key)].ns += ns;
    causes->total_ns += ns;
    causes->state_ns[segment->state] += ns;
    causes->throttled_ns += segment->throttled ? ns : 0;
    causes->queued_ns +=
        segment->state == SEGMENT_WAITING && !segment->throttled && segment->behind != OCCUPANT_IDLE ? ns : 0;
    if (causes->segment_count++ < causes->most_segments)
        array_push(&causes->segments, *segment);
    if (segment->state == SEGMENT_RUNNING)
        add_samples(causes, segment);
}

void causes_free(struct causes *causes)
{
    array_free(&causes->segments);
    array_free(&causes->sums);
    array_free(&causes->stacks);
    map_free(&causes->sum_places);
    map_free(&causes->stack_places);
}

uint32_t causes_hottest_site(const struct causes *causes, uint32_t thread)
{
    const struct stacks *stacks = &causes->lookup->model->facts.stacks;
    AUTO_FREE double *of_functions = allocate(stacks->functions.count, sizeof *of_functions);
    AUTO_FREE double *of_sites = allocate(stacks->frames.count, sizeof *of_sites);
    AUTO_ARRAY ARRAY(uint32_t) sites = {0};
    array_each (sampled, &causes->stacks) {
        uint32_t site = sampled->thread == thread ? stack_site(causes->lookup, sampled->stack) : NO_SITE;
        if (site == NO_SITE)
            continue;
        of_functions[stacks->frames.items[site].function] += sampled->amount;
        of_sites[site] += sampled->amount;
        array_push(&sites, site);
    }
    uint32_t best = sites.count ? sites.items[0] : NO_SITE;
    array_each (site, &sites)
        if ((COMPARE(of_functions[stacks->frames.items[*site].function],
                     of_functions[stacks->frames.items[best].function])
                 ?: COMPARE(of_sites[*site], of_sites[best])) > 0)
            best = *site;
    return best;
}

static double percent_of_total(const struct causes *causes, double ns)
{
    return 100 * ns / (double)MAX(causes->total_ns, 1);
}

static void put_cause(struct row_writer *out, const struct causes *causes, const struct cause_sum *sum)
{
    const struct model *model = causes->lookup->model;
    PUT(out, thread_name_cell(model, sum->thread), "name", "Thread Name", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, sum->thread), "tid", "TID", COLUMN_ID);
    PUT(out, cell_text(segment_state_keys[sum->state]), "state", "State", COLUMN_TEXT,
        "running, waiting for a core, blocked or unknown");
    PUT(out, cell_text(sum->reason), "reason", "Reason", COLUMN_TEXT,
        "of a block; throttled, for such a wait");
    PUT(out, cell_int(sum->ns), "time_ns", "Time", COLUMN_DURATION);
    PUT(out, cell_real(percent_of_total(causes, (double)sum->ns)), "percent", "Share", COLUMN_PERCENT);
}

static int by_time(const void *left, const void *right)
{
    const struct cause_sum *a = left, *b = right;
    return COMPARE(b->ns, a->ns) ?: COMPARE(a->thread, b->thread) ?: COMPARE(a->state, b->state) ?: strcmp(a->reason ?: "", b->reason ?: "");
}

static struct table *causes_table(struct causes *causes)
{
    struct table *table = table_new("causes", "Where the time went", NULL, 0);
    put_cause(HEADING_OF(table), causes, NULL);
    array_sort(&causes->sums, by_time);
    map_free(&causes->sum_places);
    array_each (sum, &causes->sums)
        put_cause(NEW_ROW_OF(table, sum->thread), causes, sum);
    return table;
}

struct function_time {
    uint32_t function;
    double total_ns, self_ns;
    const struct sampled_stack *counted; // so that a recursion counts once
};

static int by_total_time(const void *left, const void *right)
{
    const struct function_time *a = left, *b = right;
    return COMPARE(b->total_ns, a->total_ns) ?: COMPARE(a->self_ns, b->self_ns) ?: COMPARE(a->function, b->function);
}

// A thread's running time is known exactly; its samples only divide it.
static double *ns_per_amount(const struct causes *causes)
{
    size_t count = causes->lookup->model->threads.count;
    AUTO_FREE double *amounts = allocate(count, sizeof *amounts);
    double *scales = allocate(count, sizeof *scales);
    array_each (sampled, &causes->stacks)
        amounts[sampled->thread] += sampled->amount;
    array_each (sum, &causes->sums)
        if (sum->state == SEGMENT_RUNNING && amounts[sum->thread] > 0)
            scales[sum->thread] = (double)sum->ns / amounts[sum->thread];
    return scales;
}

static struct function_time *function_times(const struct causes *causes)
{
    const struct stacks *stacks = &causes->lookup->model->facts.stacks;
    struct function_time *times = allocate(stacks->functions.count, sizeof *times);
    AUTO_FREE double *scales = ns_per_amount(causes);
    array_each (sampled, &causes->stacks) {
        double ns = sampled->amount * scales[sampled->thread];
        uint32_t site = stack_site(causes->lookup, sampled->stack);
        if (site != NO_SITE)
            times[stacks->frames.items[site].function].self_ns += ns;
        for (uint32_t at = sampled->stack; at != NO_STACK; at = stacks->stacks.items[at].caller) {
            uint32_t function = stacks->frames.items[stacks->stacks.items[at].frame].function;
            if (!causes->lookup->mine[function] && stacks->stacks.items[at].frame != site)
                continue;
            times[function].function = function;
            times[function].total_ns += times[function].counted == sampled ? 0 : ns;
            times[function].counted = sampled;
        }
    }
    return times;
}

static void put_function(struct row_writer *out, const struct causes *causes,
                         const struct function_time *time, struct function_facts facts)
{
    PUT(out, cell_function(time->function, cell_text(facts.name)), "name", "Function Name", COLUMN_TEXT);
    PUT(out, cell_real(percent_of_total(causes, time->total_ns)), "path_percent", "Total", COLUMN_PERCENT,
        "of the whole time: in it and in all that it calls");
    PUT(out, cell_real(percent_of_total(causes, time->self_ns)), "self_percent", "Self", COLUMN_PERCENT,
        "of the whole time: in its own code, and in the libraries and the kernel that it calls");
    PUT(out, cell_int((int64_t)time->total_ns), "time_ns", "Total Time", COLUMN_DURATION,
        "estimated from samples");
    PUT(out, cell_text(facts.module), "module", "Module", COLUMN_TEXT);
    PUT(out, cell_text(facts.file), "source_file", "Source File", COLUMN_TEXT, NULL, COLUMN_DETAIL);
    PUT(out, cell_int_if(facts.line, facts.line), "source_line", "Line", COLUMN_ID, NULL, COLUMN_DETAIL);
}

static struct table *functions_table(const struct causes *causes)
{
    const struct model *model = causes->lookup->model;
    size_t count = model->facts.stacks.functions.count;
    AUTO_FREE struct function_time *times = function_times(causes);
    qsort(times, count, sizeof *times, by_total_time);
    struct table *table = table_new("functions", "Functions that ran in it", NULL, 0);
    put_function(HEADING_OF(table), causes, NULL, (struct function_facts){0});
    for (const struct function_time *time = times; time < times + count && time->total_ns > 0; time++)
        put_function(NEW_ROW_OF(table, time->function), causes, time,
                     function_describe(model, time->function));
    return table;
}

static void put_segment(struct row_writer *out, const struct model *model, const struct segment *segment,
                        uint32_t site)
{
    PUT(out, cell_int(segment->start_ns), "start_ns", "From", COLUMN_TIME);
    PUT(out, cell_int(segment->end_ns), "end_ns", "To", COLUMN_TIME, NULL, COLUMN_DETAIL);
    PUT(out, cell_int(segment->end_ns - segment->start_ns), "time_ns", "Time", COLUMN_DURATION);
    PUT(out, thread_name_cell(model, segment->thread), "name", "Thread Name", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, segment->thread), "tid", "TID", COLUMN_ID);
    PUT(out, cell_text(segment_state_keys[segment->state]), "state", "State", COLUMN_TEXT);
    PUT(out, cell_text(segment_reason(segment)), "reason", "Reason", COLUMN_TEXT);
    PUT(out, cell_int_if(segment->core != NO_CORE, segment->core), "core", "Core", COLUMN_ID,
        "that it ran on, or was queued on");
    PUT(out, thread_name_cell(model, segment->behind), "behind.name", "Behind", COLUMN_TEXT,
        "who held that core");
    PUT(out, thread_tid_cell(model, segment->behind), "behind.tid", "Behind TID", COLUMN_ID, NULL,
        COLUMN_DETAIL);
    PUT(out, site_function(model, site), "function", "Blocked In", COLUMN_TEXT);
    PUT(out, site_file(model, site), "file", "File", COLUMN_TEXT, NULL, COLUMN_DETAIL);
    PUT(out, site_line(model, site), "line", "Line", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_text(segment->interrupt && *segment->interrupt ? segment->interrupt : NULL), "interrupt",
        "Interrupt", COLUMN_TEXT, "that ended the block", COLUMN_DETAIL);
}

static int by_start(const void *left, const void *right)
{
    const struct segment *a = left, *b = right;
    return COMPARE(a->start_ns, b->start_ns);
}

static struct table *segments_table(struct causes *causes, size_t most_rows)
{
    const struct model *model = causes->lookup->model;
    struct table *table = table_new("segments", "In the order of time", NULL, 0);
    put_segment(HEADING_OF(table), model, NULL, NO_SITE);
    array_sort(&causes->segments, by_start);
    if (most_rows)
        causes->segments.count = MIN(causes->segments.count, most_rows);
    table_reserve_rows(table, causes->segments.count);
    array_each (segment, &causes->segments)
        put_segment(NEW_ROW_OF(table, segment->thread), model, segment,
                    stack_site(causes->lookup, segment->cause.stack));
    table->rows_left_out = causes->segment_count - causes->segments.count;
    return table;
}

void causes_describe(struct causes *causes, struct trail trail, size_t most_rows, struct result *result)
{
    static const char *const titles[SEGMENT_STATES] = {"  running", "  waiting for a core", "  blocked",
                                                       "  unknown"};
    const struct model *model = causes->lookup->model;
    result_set(result, "range.start_ns", "From", COLUMN_TIME, cell_int(trail.range.start_ns));
    result_set(result, "range.end_ns", NULL, COLUMN_TIME, cell_int(trail.range.end_ns));
    result_set(result, "thread.name", "Thread", COLUMN_TEXT, thread_name_cell(model, trail.thread));
    result_set(result, "thread.tid", "TID", COLUMN_ID, thread_tid_cell(model, trail.thread));
    result_set(result, "time_ns", "Length", COLUMN_DURATION, cell_int(causes->total_ns));
    for (enum segment_state state = 0; state < SEGMENT_STATES; state++) {
        AUTO_FREE char *key = string_format("%s_ns", segment_state_keys[state]);
        result_set(result, key, causes->state_ns[state] ? titles[state] : NULL, COLUMN_DURATION,
                   cell_int(causes->state_ns[state]));
    }
    result_add_table(result, causes_table(causes));
    if (causes->stacks.count)
        result_add_table(result, functions_table(causes));
    if (causes->most_segments)
        result_add_table(result, segments_table(causes, most_rows));
    if (causes->most_segments && causes->segment_count > causes->most_segments)
        result_warn(result,
                    "only %s of the %s segments are listed, though all are summed; --zoom to see the rest",
                    format_count((int64_t)causes->most_segments).text,
                    format_count((int64_t)causes->segment_count).text);
    if (causes->throttled_ns)
        warn_of_throttle_precision(model, result);
    warn_of_missing_causes(model, result);
}
