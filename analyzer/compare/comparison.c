// A comparison as a result.
#include "analyzer/compare/comparison.h"

#include "analyzer/compare/mark_changes.h"
#include "analyzer/compare/movers.h"
#include "analyzer/compare/wording.h"

#include <math.h>

static struct table *figures_table(const struct verdict *verdict)
{
    bool is_repeated = verdict->run_counts[BEFORE] > 1 || verdict->run_counts[AFTER] > 1;
    const struct column columns[] = {
        {"figure", "Key", COLUMN_TEXT, "its name for --fail-if", COLUMN_DETAIL},
        {"name", "Figure", COLUMN_TEXT, "what is measured", COLUMN_TREE},
        {"unit", "Unit", COLUMN_TEXT, "per second of recording, or of running"},
        {"before", "Before", COLUMN_REAL, "the mean of the runs before"},
        {"after", "After", COLUMN_REAL, "the mean of the runs after"},
        {"change", "Change", COLUMN_REAL, "after less before", COLUMN_SIGNED},
        {"margin", "± 95%", COLUMN_REAL, "half the change's confidence interval",
         is_repeated ? 0 : COLUMN_DETAIL},
        {"change_percent", "Relative", COLUMN_PERCENT, "the change as a share of before", COLUMN_SIGNED},
    };
    struct table *table = table_new("figures", NULL, columns, COUNT_OF(columns));
    table->never_trimmed = true;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        const struct figure_name *name = &figure_names[figure];
        struct change change = verdict->changes[figure];
        bool is_absent = isnan(change.before) && isnan(change.after);
        if ((figure < FIGURE_COST && is_absent) ||
            (figure >= FIGURE_BLOCKED_ON && !(change.before > 0) && !(change.after > 0)))
            continue;
        struct row *row =
            table_add(table, cell_text(name->key), cell_text(name->title), cell_text(name->unit),
                      cell_real(change.before), cell_real(change.after), cell_real(change_amount(change)),
                      cell_real(change.margin), cell_real(change_percent(change)));
        row->id = figure;
        row->depth = name->is_part;
        row->highlighted = figure == verdict->finding.basis;
    }
    return table;
}

static void describe_side(struct result *result, const run_list *runs, const char *key, const char *title)
{
    AUTO_BUFFER struct buffer names = {0};
    array_each (run, runs) {
        buffer_printf(&names, "%s%s", names.size ? ", " : "", run->name);
        array_each (warning, &run->warnings)
            result_warn(result, "%s: %s", run->name, *warning);
    }
    AUTO_FREE char *count_key = string_format("%s_runs", key);
    result_set(result, key, title, COLUMN_TEXT, cell_text(buffer_string(&names)));
    result_set(result, count_key, NULL, COLUMN_COUNT, cell_int((int64_t)runs->count));
}

static void set_by_distance(struct result *result, const char *group, enum distance distance,
                            enum column_type type, struct cell value)
{
    AUTO_FREE char *key = string_format("%s.%s", group, distance_names[distance]);
    result_set(result, key, NULL, type, value);
}

static void describe_verdict(struct result *result, const struct verdict *verdict)
{
    struct buffer words = {0};
    word_verdict(&words, verdict);
    result->closing = buffer_steal(&words);
    result_set(result, "verdict", NULL, COLUMN_TEXT, cell_text(verdict_word(verdict)));
    result_set(result, "basis", NULL, COLUMN_TEXT, cell_text(verdict_basis(verdict)));
    result_set(result, "effect_percent", NULL, COLUMN_PERCENT, cell_real(verdict->finding.effect_percent));
    result_set(result, "margin_percent", NULL, COLUMN_PERCENT, cell_real(verdict->finding.margin_percent));
    result_set(result, "least_effect_percent", NULL, COLUMN_REAL,
               cell_real(verdict->judging.least_effect_percent));
    result_set(result, "explanation", NULL, COLUMN_TEXT, cell_text(result->closing));
    result_set(result, "complete", NULL, COLUMN_BOOL, cell_int(verdict->complete));
    for (enum distance distance = 0; distance <= DISTANCE_UNKNOWN; distance++) {
        const struct crossing_price *price = &verdict->prices[distance];
        set_by_distance(result, "cost_ns", distance, COLUMN_DURATION, cell_int(price->ns));
        set_by_distance(result, "least_cost_ns", distance, COLUMN_DURATION, cell_int(price->least_ns));
        set_by_distance(result, "most_cost_ns", distance, COLUMN_DURATION, cell_int(price->most_ns));
        set_by_distance(result, "cost_source", distance, COLUMN_TEXT,
                        cell_text(price_source_names[price->source]));
    }
}

struct result *comparison_query(const run_list *before, const run_list *after, const struct verdict *verdict)
{
    struct result *result = result_new();
    describe_verdict(result, verdict);
    describe_side(result, before, "before", "Before");
    describe_side(result, after, "after", "After");
    result_add_table(result, figures_table(verdict));
    add_mark_table(result, (const run_list *[]){before, after}, verdict->judging.confidence);
    add_thread_tables(result, (const run_list *[]){before, after});
    add_function_table(result, (const run_list *[]){before, after});
    return result;
}

struct result *comparison_of_traces(struct compared_trace before, struct compared_trace after)
{
    AUTO_RUNS run_list runs_before = {0}, runs_after = {0};
    runs_add_trace(&runs_before, before);
    runs_add_trace(&runs_after, after);
    struct verdict verdict = verdict_reach(&runs_before, &runs_after, &default_judging);
    return comparison_query(&runs_before, &runs_after, &verdict);
}
