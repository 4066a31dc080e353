// The marks in a comparison: how each one's rate and lengths changed, and one of those figures as the metric.
#pragma once

#include "analyzer/compare/verdict.h"

// Adds the table "marks", where some run has any.
void add_mark_table(struct result *result, const run_list *const sides[SIDES], double confidence);

bool is_mark_metric(const char *text); // mark:NAME, or mark:NAME:rate and the like

// Makes that figure each run's metric, and sets which way is better. `judging` borrows *name, which the
// caller frees.
MUST_CHECK struct ccviz_error *use_mark_metric(const char *text, run_list *const sides[SIDES],
                                               struct judging *judging, char **name);
