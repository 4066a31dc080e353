// ccviz source: a function's source, with each line's samples.
#include "analyzer/profile/source.h"

#include "views/profiles.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    uint32_t function = NO_FUNCTION;
    TRY(function_asked(&asked, question, &function));
    AUTO_ARRAY text_array directories = flag_texts(question->arguments, "source-dir");
    struct source_access access = {{directories.items, directories.count}};
    if (question->sources)
        access = *question->sources;
    access.search = flag_text(question->arguments, "search");
    TRY(source_query(&asked.profile, function, &access, result));
    warn_of_ambiguity(&asked, *result);
    return NULL;
}

static const struct flag flags[] = {
    {"source-dir", "FOLDER", "look here first for the source; may be repeated"},
    {"search", "TEXT|GLOB", "only the lines that have this"},
    OFF_CPU_FLAG,
    {0},
};

const struct view source_view = {
    .name = "source",
    .title = "Source",
    .group = "CPU",
    .summary = "a function's source, with each line's samples",
    .details =
        "Shows a function's source with its sampled lines highlighted. A line's Total includes what it "
        "calls. The program must have been built with -g. FUNCTION is a name, a part that only one "
        "name has, or MODULE!NAME or FILE!NAME.",
    .examples = {"ccviz source trace.dat parse_request", "ccviz source trace.dat main --source-dir ~/server"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .operand = FUNCTION_OPERAND,
    .order_meant = cost_order_meant,
};
