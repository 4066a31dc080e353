// ccviz source: a function's source, with each line's samples.
#include "analyzer/profile/source.h"
#include "cli/profiles.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    uint32_t function = NO_FUNCTION;
    TRY(profile_view_open_function(&opened, arguments, &function));
    AUTO_ARRAY text_array directories = flag_texts(arguments, "source-dir");
    struct source_access access = {{directories.items, directories.count},
                                   .search = flag_text(arguments, "search")};
    AUTO_RESULT struct result *result = NULL;
    TRY(source_query(&opened.profile, function, &access, &result));
    return profile_show(&opened, arguments, result);
}

static const struct flag flags[] = {
    {"source-dir", "FOLDER", "look here first for the source; may be repeated"},
    {"search", "TEXT|GLOB", "only the lines that have this"},
    OFF_CPU_FLAG,
    {0},
};

const struct command source_command = {
    .name = "source",
    .usage = "[TRACE] FUNCTION [OPTIONS]",
    .summary = "a function's source, with each line's samples",
    .details =
        "Shows a function's source with its sampled lines highlighted. A line's Total includes what it "
        "calls. The program must have been built with -g. FUNCTION is a name, a part that only one "
        "name has, or MODULE!NAME or FILE!NAME.",
    .flags = {flags, selection_flags, result_flags},
    .examples = {"ccviz source trace.dat parse_request", "ccviz source trace.dat main --source-dir ~/server"},
    .most_operands = 2,
    .run = run,
};
