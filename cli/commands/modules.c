// ccviz modules: each program's and library's share of the samples, with its functions.
#include "analyzer/profile/functions.h"
#include "cli/profiles.h"

enum {
    TERMINAL_FUNCTIONS = 5 // for each module
};

// A terminal gets every module, rather than every function of the first.
static void trim_each_module(struct table *table)
{
    size_t kept = 0, functions = 0;
    array_each (row, &table->rows) {
        functions = row->depth ? functions + 1 : 0;
        if (functions <= TERMINAL_FUNCTIONS)
            table->rows.items[kept++] = *row;
    }
    table_keep_rows(table, 0, kept);
    table->never_trimmed = true;
}

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    TRY(profile_view_open(&opened, arguments, NULL));
    AUTO_RESULT struct result *result = modules_query(&opened.profile, flag_text(arguments, "search"));
    TRY(profile_arrange(&opened, arguments, result));
    if (opened.view.format == FORMAT_TABLE && console_terminal().columns && !flag_given(arguments, "top") &&
        !flag_given(arguments, "search"))
        trim_each_module(result->tables.items[0]);
    return result_print(arguments, result);
}

static const struct flag flags[] = {SEARCH_FLAG, OFF_CPU_FLAG, {0}};

const struct command modules_command = {
    .name = "modules",
    .usage = "[TRACE] [OPTIONS]",
    .summary = "each program's and library's share of the CPU",
    .details = "Lists every sampled program and library, and the kernel, each with its functions below it.",
    .flags = {flags, selection_flags, result_flags},
    .examples = {"ccviz modules trace.dat --sort self", "ccviz modules trace.dat --search libc"},
    .most_operands = 1,
    .run = run,
};
