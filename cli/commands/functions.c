// ccviz functions: each function's share of the samples.
#include "analyzer/profile/functions.h"
#include "cli/profiles.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    TRY(profile_view_open(&opened, arguments, NULL));
    AUTO_RESULT struct result *result = functions_query(&opened.profile, flag_text(arguments, "search"));
    return profile_show(&opened, arguments, result);
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, {0}};

const struct command functions_command = {
    .name = "functions",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "each function's share of the CPU",
    .details = "Lists every sampled function. Total counts the samples with it anywhere on the stack; Self, "
               "those in its own code. Functions given to `record --count` also have a Call Count.",
    .flags = {flags, selection_flags, result_flags},
    .examples = {"ccviz functions trace.dat --sort self --top 20",
                 "ccviz functions perf.data --thread 'worker-*' --zoom 2.0-3.5s --search alloc"},
    .most_operands = 1,
    .run = run,
};
