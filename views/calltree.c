// ccviz calltree: the samples by the path of calls that led to them.
#include "base/units.h"
#include "views/profiles.h"

#define TERMINAL_LEAST_PERCENT 0.5

static struct ccviz_error *least_percent_asked(const struct arguments *arguments, double *percent)
{
    const char *text = flag_text(arguments, "min-percent"), *at = text;
    if (!text)
        return NULL;
    struct decimal number;
    if (take_decimal(&at, &number) && (!*at || strcmp(at, "%") == 0)) {
        *percent = (double)number.whole + (double)number.billionths / 1e9;
        if (*percent <= 100)
            return NULL;
    }
    return error_usage("--min-percent takes a number from 0 to 100, not '%s'", text);
}

static struct ccviz_error *window_asked(const struct arguments *arguments, struct tree_window *window)
{
    int64_t depth = 0;
    TRY(flag_integer(arguments, "depth", 0, INT32_MAX, &depth));
    window->depth = depth;
    window->hot_path = flag_given(arguments, "hot-path");
    window->search = flag_text(arguments, "search");
    window->limited = flag_given(arguments, "depth") || (window->hot_path && !window->search);
    return least_percent_asked(arguments, &window->least_percent);
}

static struct ccviz_error *check(const struct arguments *arguments)
{
    return window_asked(arguments, &(struct tree_window){0});
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    struct tree_window window = {0};
    if (question->terminal && question->terminal->columns && !flag_given(question->arguments, "search"))
        window.least_percent = TERMINAL_LEAST_PERCENT;
    TRY(window_asked(question->arguments, &window));
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    struct tree_shape shape;
    TRY(tree_shape_asked(&asked, question, &shape));
    shape.for_hot_path = window.hot_path;
    shape.least_percent = window.least_percent;
    shape.most_levels = window.limited && !window.hot_path ? window.depth + 2 : 0;
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &asked.profile, &shape);
    *result = call_tree_query(&calls, &window);
    warn_of_ambiguity(&asked, *result);
    return NULL;
}

static const struct flag flags[] = {
    {"hot-path", NULL, "open just the hot path, and highlight it"},
    {"depth", "N", "levels to show below the roots"},
    {"min-percent", "P", "leave out smaller branches; on a terminal, 0.5"},
    ROOT_FLAGS,
    SEARCH_FLAG,
    MY_CODE_FLAGS,
    OFF_CPU_FLAG,
    ON_PATH_FLAG,
    {0},
};

const struct view calltree_view = {
    .name = "calltree",
    .title = "Call Tree",
    .group = "CPU",
    .summary = "the CPU's time by path of calls",
    .details = "Shows the call tree of each process. Each run of system and framework frames is folded into "
               "[External Code].",
    .examples =
        {"ccviz calltree trace.dat --hot-path",
         "ccviz calltree trace.dat --root handle --depth 2 --columns name,inclusive_samples,source_file"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .check = check,
    .order_meant = cost_order_meant,
};
