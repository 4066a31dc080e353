// ccviz callers: who calls a function, and whom it calls.
#include "analyzer/profile/functions.h"
#include "cli/profiles.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    uint32_t function = NO_FUNCTION;
    TRY(profile_view_open_function(&opened, arguments, &function));
    AUTO_RESULT struct result *result =
        callers_query(&opened.profile, function, flag_text(arguments, "search"));
    return profile_show(&opened, arguments, result);
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, {0}};

const struct command callers_command = {
    .name = "callers",
    .usage = "[TRACE] FUNCTION [OPTIONS]",
    .summary = "who calls a function, and whom it calls",
    .details =
        "Lists a function's callers, the function, and its callees. A caller's row holds the function's "
        "samples that came through it. FUNCTION is a name, a part that only one name has, or "
        "MODULE!NAME or FILE!NAME.",
    .flags = {flags, selection_flags, result_flags},
    .examples = {"ccviz callers trace.dat malloc", "ccviz callers trace.dat 'server!parse' --zoom 2s-"},
    .most_operands = 2,
    .run = run,
};
