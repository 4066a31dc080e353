// ccviz compare: what a change of affinity did.
#include "analyzer/compare/comparison.h"
#include "analyzer/compare/gate.h"
#include "cli/judging.h"
#include "cli/views.h"
#include "render/pictures/comparison_picture.h"

#include <math.h>
#include <sys/stat.h>

enum {
    ROWS_FOR_THE_EYE = 10
};

static const struct flag compare_flags[] = {
    {"before", "TRACE...", "repeated runs from before the change"},
    {"after", "TRACE...", "repeated runs from after it"},
    {"metric", "N,N,…", "your own figure for each trace, those before first"},
    {"by-scheduler", NULL, "judge by the scheduler's cost even where there is an outcome"},
    {"fail-if", "CONDITION", "exit with 3 if met: 'cross_core_percent>+5', verdict=worse"},
    {0},
};

struct request {
    text_array paths[SIDES];
    ARRAY(double) metrics;
    ARRAY(struct gate) gates;
    struct judging judging;
    const char *picture_path;
};

static void request_free(struct request *request)
{
    array_free(&request->paths[BEFORE]);
    array_free(&request->paths[AFTER]);
    array_free(&request->metrics);
    array_free(&request->gates);
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static struct ccviz_error *ask_paths(const struct arguments *arguments, text_array paths[SIDES])
{
    paths[BEFORE] = flag_texts(arguments, "before");
    paths[AFTER] = flag_texts(arguments, "after");
    size_t operands = arguments->operands.count;
    if (operands == SIDES && !paths[BEFORE].count && !paths[AFTER].count) {
        array_push(&paths[BEFORE], arguments->operands.items[BEFORE]);
        array_push(&paths[AFTER], arguments->operands.items[AFTER]);
    } else if (operands || !paths[BEFORE].count || !paths[AFTER].count) {
        return error_usage(
            "compare needs two traces, BEFORE AFTER, or some of each: --before a1 a2 --after b1 b2");
    }
    // It would pass for a repeat with no noise at all.
    for (enum side side = BEFORE; side < SIDES; side++)
        array_each (path, &paths[side])
            for (const char **earlier = paths[side].items; earlier < path; earlier++)
                if (is_same_file(*earlier, *path))
                    return error_usage("%s is given twice on one side: each trace must be a run of its own",
                                       *path);
    return NULL;
}

static struct ccviz_error *ask_metrics(const struct arguments *arguments, struct request *request)
{
    AUTO_ARRAY text_array lists = flag_texts(arguments, "metric");
    array_each (list, &lists) {
        char *end;
        for (const char *at = *list; at; at = *end ? end + 1 : NULL) {
            array_push(&request->metrics, strtod(at, &end));
            if (end == at || (*end && *end != ',') || !isfinite(*array_last(&request->metrics)))
                return error_usage("--metric: '%s' is not a list of numbers: write it like 1520,1710.5",
                                   *list);
        }
    }
    size_t given = request->metrics.count,
           traces = request->paths[BEFORE].count + request->paths[AFTER].count;
    if (given && given != traces)
        return error_usage("--metric has %zu number%s for %zu traces: give one for each, those before first",
                           given, plural(given), traces);
    return NULL;
}

static struct ccviz_error *ask(const struct arguments *arguments, struct request *request)
{
    TRY(ask_paths(arguments, request->paths));
    TRY(ask_metrics(arguments, request));
    TRY(judging_asked(arguments, &request->judging));
    request->judging.by_scheduler = flag_given(arguments, "by-scheduler");
    AUTO_ARRAY text_array conditions = flag_texts(arguments, "fail-if");
    array_each (condition, &conditions)
        TRY(error_within(gate_parse(array_extend(&request->gates, 1), *condition), "--fail-if"));
    return picture_path_asked(arguments, "compare.svg", &request->picture_path);
}

// Only the trace to be drawn stays in memory.
static struct ccviz_error *measure_side(const struct arguments *arguments, const struct request *request,
                                        enum side side, run_list *runs, struct view *drawn)
{
    size_t next_metric = side == BEFORE ? 0 : request->paths[BEFORE].count;
    array_each (path, &request->paths[side]) {
        AUTO_VIEW struct view passing = {0};
        struct view *view = request->picture_path && !runs->count ? drawn : &passing;
        TRY(view_open(view, arguments, *path));
        TRY(model_require_switches(view->model));
        struct run *run = runs_add_trace(runs, (struct compared_trace){view->model, &view->selection});
        if (request->metrics.count)
            run->figures[FIGURE_METRIC] = request->metrics.items[next_metric++];
    }
    return NULL;
}

static struct ccviz_error *draw(const struct arguments *arguments, const struct view *before,
                                const struct view *after, const struct result *result, const char *path)
{
    const struct compared_trace traces[SIDES] = {{before->model, &before->selection},
                                                 {after->model, &after->selection}};
    AUTO_CANVAS struct canvas canvas = {picture_theme_asked(arguments)};
    struct palette palettes[SIDES];
    palettes_init_matched(palettes, traces, canvas.theme);
    draw_comparison(&canvas, traces, palettes, result);
    palette_free(&palettes[BEFORE]);
    palette_free(&palettes[AFTER]);
    return picture_save(&canvas, path);
}

// The verdict should share a screen with the figures.
static void shorten_for_the_eye(struct result *result, size_t rows)
{
    size_t kept = 1;
    for (size_t i = 1; i < result->tables.count; i++) {
        struct table *table = result->tables.items[i];
        table_keep_rows(table, 0, rows);
        if (table->rows.count)
            result->tables.items[kept++] = table;
        else
            table_free(table);
    }
    result->tables.count = kept;
}

static struct ccviz_error *check_gates(struct arguments *arguments, const struct request *request,
                                       const struct verdict *verdict)
{
    bool met = false;
    array_each (gate, &request->gates) {
        AUTO_FREE char *reason = NULL;
        TRY(gate_check(gate, verdict, &reason));
        if (reason)
            console_error("--fail-if '%s' is met: %s", gate->text, reason);
        met |= reason != NULL;
    }
    arguments->status = met ? EXIT_CONDITION_MET : 0;
    return NULL;
}

static struct ccviz_error *run_compare(struct arguments *arguments)
{
    AUTO(request_free) struct request request = {0};
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    TRY(ask(arguments, &request));
    AUTO_RUNS run_list before = {0}, after = {0};
    AUTO_VIEW struct view drawn_before = {0}, drawn_after = {0};
    TRY(measure_side(arguments, &request, BEFORE, &before, &drawn_before));
    TRY(measure_side(arguments, &request, AFTER, &after, &drawn_after));

    struct verdict verdict = verdict_reach(&before, &after, &request.judging);
    AUTO_RESULT struct result *result = comparison_query(&before, &after, &verdict);
    if (request.picture_path)
        TRY(draw(arguments, &drawn_before, &drawn_after, result, request.picture_path));
    TRY(result_arrange(arguments, result));
    if (format == FORMAT_TABLE)
        shorten_for_the_eye(result, flag_given(arguments, "top") ? INT32_MAX : ROWS_FOR_THE_EYE);
    TRY(result_print(arguments, result));
    return check_gates(arguments, &request, &verdict);
}

const struct command compare_command = {
    .name = "compare",
    .usage = "(BEFORE AFTER | --before TRACE... --after TRACE...)",
    .summary = "what an affinity change did, with a verdict",
    .details =
        "Your metric decides, else wall time, else the scheduler's cost. The tables are figures, threads, "
        "unmatched and functions.",
    .flags = {compare_flags, judging_flags, selection_flags, picture_flags, result_flags},
    .examples = {"ccviz compare free.dat pinned.dat",
                 "ccviz compare --before free-*.dat --after pinned-*.dat",
                 "ccviz compare main.dat branch.dat --fail-if 'cross_core_percent>+5'"},
    .most_operands = SIDES,
    .run = run_compare,
};
