// ccviz compare: what a change of affinity did.
#include "views/compare.h"
#include "analyzer/compare/gate.h"
#include "cli/traces.h"
#include "views/pictures/comparison.h"

#include <sys/stat.h>

enum {
    ROWS_FOR_THE_EYE = 10
};

static const struct flag compare_flags[] = {
    {"before", "TRACE...", "repeated runs from before the change"},
    {"after", "TRACE...", "repeated runs from after it"},
    {"fail-if", "CONDITION", "exit with 3 if met: 'cross_core_percent>+5', verdict=worse"},
    {0},
};

struct request {
    text_array paths[SIDES];
    struct comparing comparing;
    ARRAY(struct gate) gates;
    const char *picture_path;
};

static void request_free(struct request *request)
{
    array_free(&request->paths[BEFORE]);
    array_free(&request->paths[AFTER]);
    comparing_free(&request->comparing);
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

static struct ccviz_error *ask(const struct arguments *arguments, struct request *request)
{
    TRY(ask_paths(arguments, request->paths));
    TRY(comparing_asked(arguments, request->paths[BEFORE].count + request->paths[AFTER].count,
                        &request->comparing));
    AUTO_ARRAY text_array conditions = flag_texts(arguments, "fail-if");
    array_each (condition, &conditions)
        TRY(error_within(gate_parse(array_extend(&request->gates, 1), *condition), "--fail-if"));
    return picture_path_asked(arguments, "compare.svg", &request->picture_path);
}

// Only the trace to be drawn stays in memory.
static struct ccviz_error *measure_side(const struct arguments *arguments, struct request *request,
                                        enum side side, struct opened_trace *drawn)
{
    array_each (path, &request->paths[side]) {
        AUTO_TRACE struct opened_trace passing = {0};
        struct opened_trace *trace =
            request->picture_path && path == request->paths[side].items ? drawn : &passing;
        TRY(trace_open(trace, arguments, *path));
        TRY(model_require_switches(trace->model));
        comparing_add(&request->comparing, side, (struct compared_trace){trace->model, &trace->selection});
    }
    return NULL;
}

static struct ccviz_error *draw(const struct arguments *arguments, const struct opened_trace *before,
                                const struct opened_trace *after, const struct result *result,
                                const char *path)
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
static void shorten_for_the_eye(const struct arguments *arguments, struct result *result)
{
    for (size_t i = result->tables.count; i-- > 1;) {
        struct table *table = result->tables.items[i];
        if (!table->rows.count)
            result_remove_table(result, table);
        else if (!flag_given(arguments, "top"))
            table_keep_rows(table, 0, ROWS_FOR_THE_EYE);
    }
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
    AUTO_TRACE struct opened_trace drawn_before = {0}, drawn_after = {0};
    TRY(measure_side(arguments, &request, BEFORE, &drawn_before));
    TRY(measure_side(arguments, &request, AFTER, &drawn_after));

    struct verdict verdict;
    AUTO_RESULT struct result *result = NULL;
    TRY(comparing_conclude(&request.comparing, &verdict, &result));
    if (request.picture_path)
        TRY(draw(arguments, &drawn_before, &drawn_after, result, request.picture_path));
    TRY(result_arrange(arguments, result));
    if (format == FORMAT_TABLE)
        shorten_for_the_eye(arguments, result);
    TRY(result_print(arguments, result));
    return check_gates(arguments, &request, &verdict);
}

const struct command compare_command = {
    .name = "compare",
    .usage = "(BEFORE AFTER | --before TRACE... --after TRACE...)",
    .summary = "what an affinity change did, with a verdict",
    .details = "Your metric decides, else wall time, else the scheduler's cost. The tables are figures, "
               "marks, threads, "
               "unmatched and functions.",
    .flags = {compare_flags, basis_flags, judging_flags, selection_flags, picture_flags, result_flags},
    .examples = {"ccviz compare free.dat pinned.dat",
                 "ccviz compare --before free-*.dat --after pinned-*.dat",
                 "ccviz compare main.dat branch.dat --fail-if 'cross_core_percent>+5'"},
    .most_operands = SIDES,
    .run = run_compare,
};
