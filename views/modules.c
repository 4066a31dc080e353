// ccviz modules: each program's and library's share of the samples, with its functions.
#include "analyzer/profile/functions.h"
#include "views/profiles.h"

enum {
    TERMINAL_FUNCTIONS = 5 // for each module
};

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    *result = modules_query(&asked.profile, flag_text(question->arguments, "search"));
    return NULL;
}

// A terminal gets every module, rather than every function of the first.
static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)above;
    if (!question->terminal->columns || flag_given(question->arguments, "top") ||
        flag_given(question->arguments, "search"))
        return;
    struct table *table = result->tables.items[0];
    size_t kept = 0, functions = 0;
    array_each (row, &table->rows) {
        functions = row->depth ? functions + 1 : 0;
        if (functions <= TERMINAL_FUNCTIONS)
            table->rows.items[kept++] = *row;
    }
    table_keep_rows(table, 0, kept);
    table->never_trimmed = true;
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, ON_PATH_FLAG, {0}};

const struct view modules_view = {
    .name = "modules",
    .title = "Modules",
    .group = "CPU",
    .summary = "each program's and library's share of the CPU",
    .details = "Lists every sampled program and library, and the kernel, each with its functions below it.",
    .examples = {"ccviz modules trace.dat --sort self", "ccviz modules trace.dat --search libc"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .lay_out = lay_out,
    .order_meant = cost_order_meant,
};
