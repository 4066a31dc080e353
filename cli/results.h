// Prints a result as the flags ask: its format, order, length and columns.
#pragma once

#include "cli/command.h"
#include "cli/console.h"

extern const struct flag result_flags[]; // --format, --sort, --top, --columns, --table

enum result_format {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_JSON,
};

// Call it before the work, so that a wrong flag costs no wait.
MUST_CHECK struct ccviz_error *result_format_asked(const struct arguments *arguments,
                                                   enum result_format *format);

// Applies --table, and --sort, --columns and --top to the main table. Comes before any picture of the result.
MUST_CHECK struct ccviz_error *result_arrange(const struct arguments *arguments, struct result *result);

// The result to standard output, its warnings to standard error. On a terminal it may trim long tables.
MUST_CHECK struct ccviz_error *result_print(const struct arguments *arguments, struct result *result);

// Both of those.
MUST_CHECK struct ccviz_error *result_show(const struct arguments *arguments, struct result *result);
