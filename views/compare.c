// The comparison of a trace with a later one.
#include "views/compare.h"

#include "analyzer/compare/comparison.h"
#include "analyzer/compare/mark_changes.h"
#include "base/units.h"
#include "views/view.h"

#include <math.h>

const struct flag basis_flags[] = {
    {"metric", "N,N,…|mark:NAME",
     "your figure for each trace, those before first; or a mark's mean, :rate, :p99"},
    {"by-scheduler", NULL, "judge by the scheduler's cost even where there is an outcome"},
    {0},
};

static struct ccviz_error *metrics_asked(const struct arguments *arguments, size_t traces,
                                         struct comparing *comparing)
{
    AUTO_ARRAY text_array lists = flag_texts(arguments, "metric");
    if (lists.count == 1 && is_mark_metric(lists.items[0])) {
        comparing->mark_metric = lists.items[0];
        return NULL;
    }
    array_each (list, &lists) {
        char *end;
        for (const char *at = *list; at; at = *end ? end + 1 : NULL) {
            array_push(&comparing->metrics, strtod(at, &end));
            if (end == at || (*end && *end != ',') || !isfinite(*array_last(&comparing->metrics)))
                return error_usage("--metric: '%s' is not a list of numbers: write it like 1520,1710.5, or "
                                   "give one mark:NAME",
                                   *list);
        }
    }
    size_t given = comparing->metrics.count;
    if (given && given != traces)
        return error_usage("--metric has %zu number%s for %zu traces: give one for each, those before first",
                           given, plural(given), traces);
    return NULL;
}

struct ccviz_error *comparing_asked(const struct arguments *arguments, size_t traces,
                                    struct comparing *comparing)
{
    TRY(metrics_asked(arguments, traces, comparing));
    TRY(judging_asked(arguments, &comparing->judging));
    comparing->judging.by_scheduler = flag_given(arguments, "by-scheduler");
    return NULL;
}

void comparing_free(struct comparing *comparing)
{
    array_free(&comparing->metrics);
    free(STEAL(comparing->metric_name));
    runs_free(&comparing->runs[BEFORE]);
    runs_free(&comparing->runs[AFTER]);
}

void comparing_add(struct comparing *comparing, enum side side, struct compared_trace trace)
{
    size_t earlier = comparing->runs[BEFORE].count + comparing->runs[AFTER].count;
    struct run *run = runs_add_trace(&comparing->runs[side], trace);
    if (comparing->metrics.count)
        run->figures[FIGURE_METRIC] = comparing->metrics.items[earlier];
}

struct ccviz_error *comparing_conclude(struct comparing *comparing, struct verdict *verdict,
                                       struct result **result)
{
    run_list *before = &comparing->runs[BEFORE], *after = &comparing->runs[AFTER];
    if (comparing->mark_metric)
        TRY(use_mark_metric(comparing->mark_metric, (run_list *[]){before, after}, &comparing->judging,
                            &comparing->metric_name));
    *verdict = verdict_reach(before, after, &comparing->judging);
    *result = comparison_query(before, after, verdict);
    return NULL;
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO(comparing_free) struct comparing comparing = {0};
    TRY(comparing_asked(question->arguments, SIDES, &comparing));
    comparing_add(&comparing, BEFORE, (struct compared_trace){question->model, question->selection});
    comparing_add(&comparing, AFTER,
                  (struct compared_trace){question->after->model, question->after->selection});
    return comparing_conclude(&comparing, &(struct verdict){0}, result);
}

const struct view compare_view = {
    .name = "compare",
    .title = "Compare",
    .group = "Overview",
    .summary = "what an affinity change did, with a verdict",
    .needs = NEEDS_SWITCHES | NEEDS_TWO_TRACES,
    .flags = {basis_flags, judging_flags},
    .run = run,
};
