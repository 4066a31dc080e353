// ccviz calltree: the samples by the path of calls that led to them.
#include "base/units.h"
#include "cli/profiles.h"

#define TERMINAL_LEAST_PERCENT 0.5

static struct ccviz_error *least_percent_asked(const struct arguments *arguments, double *percent)
{
    const char *text = flag_text(arguments, "min-percent"), *at = text;
    if (!text) {
        enum result_format format;
        TRY(result_format_asked(arguments, &format));
        bool for_the_eye = format == FORMAT_TABLE && console_terminal().columns;
        *percent = for_the_eye && !flag_given(arguments, "search") ? TERMINAL_LEAST_PERCENT : 0;
        return NULL;
    }
    struct decimal number;
    if (take_decimal(&at, &number) && (!*at || strcmp(at, "%") == 0)) {
        *percent = (double)number.whole + (double)number.billionths / 1e9;
        if (*percent <= 100)
            return NULL;
    }
    return error_usage("--min-percent takes a number from 0 to 100, not '%s'", text);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    int64_t depth = 0;
    TRY(flag_integer(arguments, "depth", 0, INT32_MAX, &depth));
    struct tree_window window = {
        .depth = depth,
        .limited = flag_given(arguments, "depth") ||
                   (flag_given(arguments, "hot-path") && !flag_given(arguments, "search")),
        .hot_path = flag_given(arguments, "hot-path"),
        .search = flag_text(arguments, "search"),
    };
    TRY(least_percent_asked(arguments, &window.least_percent));

    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    TRY(profile_view_open(&opened, arguments, NULL));
    struct tree_shape shape;
    TRY(tree_shape_asked(&opened, arguments, &shape));
    shape.least_percent = window.least_percent;
    shape.most_levels = window.limited && !window.hot_path ? window.depth + 2 : 0;
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &opened.profile, &shape);
    AUTO_RESULT struct result *result = call_tree_query(&calls, &window);
    return profile_show(&opened, arguments, result);
}

static const struct flag flags[] = {
    {"hot-path", NULL, "open just the hot path, and highlight it"},
    {"depth", "N", "levels to show below the roots"},
    {"min-percent", "P", "leave out smaller branches; on a terminal, 0.5"},
    ROOT_FLAGS,
    SEARCH_FLAG,
    MY_CODE_FLAGS,
    OFF_CPU_FLAG,
    {0},
};

const struct command calltree_command = {
    .name = "calltree",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "the CPU's time by path of calls",
    .details = "Shows the call tree of each process. Each run of system and framework frames is folded into "
               "[External Code].",
    .flags = {flags, selection_flags, result_flags},
    .examples =
        {"ccviz calltree trace.dat --hot-path",
         "ccviz calltree trace.dat --root handle --depth 2 --columns name,inclusive_samples,source_file"},
    .most_operands = 1,
    .run = run,
};
