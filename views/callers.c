// ccviz callers: who calls a function, and whom it calls.
#include "analyzer/profile/functions.h"
#include "views/profiles.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    uint32_t function = NO_FUNCTION;
    TRY(function_asked(&asked, question, &function));
    *result = callers_query(&asked.profile, function, flag_text(question->arguments, "search"));
    warn_of_ambiguity(&asked, *result);
    return NULL;
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, ON_PATH_FLAG, {0}};

const struct view callers_view = {
    .name = "callers",
    .title = "Caller/Callee",
    .group = "CPU",
    .summary = "who calls a function, and whom it calls",
    .details =
        "Lists a function's callers, the function, and its callees. A caller's row holds the function's "
        "samples that came through it. FUNCTION is a name, a part that only one name has, or "
        "MODULE!NAME or FILE!NAME.",
    .examples = {"ccviz callers trace.dat malloc", "ccviz callers trace.dat 'server!parse' --zoom 2s-"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .operand = FUNCTION_OPERAND,
    .order_meant = cost_order_meant,
};
