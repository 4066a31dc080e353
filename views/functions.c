// ccviz functions: each function's share of the samples.
#include "analyzer/profile/functions.h"
#include "views/profiles.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    *result = functions_query(&asked.profile, flag_text(question->arguments, "search"));
    return NULL;
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, ON_PATH_FLAG, {0}};

const struct view functions_view = {
    .name = "functions",
    .title = "Functions",
    .group = "CPU",
    .summary = "each function's share of the CPU",
    .details = "Lists every sampled function. Total counts the samples with it anywhere on the stack; Self, "
               "those in its own code. Functions given to `record --count` also have a Call Count.",
    .examples = {"ccviz functions trace.dat --sort self --top 20",
                 "ccviz functions perf.data --thread 'worker-*' --zoom 2.0-3.5s --search alloc"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .order_meant = cost_order_meant,
};
