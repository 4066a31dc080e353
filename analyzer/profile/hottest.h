// What threads were doing, in the user's own terms. Each sample is charged to the innermost function of
// theirs on its stack, so that time in libraries and the kernel goes to the code that asked for it.
#pragma once

#include "analyzer/profile/profile.h"

// Adds "hottest_function" and "kernel_percent" to a table whose rows' ids are threads, if the trace has
// samples.
void hottest_add_columns(const struct model *model, const struct selection *selection, struct table *table);

// Of one thread in [start, end), such as a slice. NULL where it has no sample there.
const char *hottest_function(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns);

// Sets "hottest_function", "hottest_percent" and "kernel_percent". `mine` is as my_code_find gives it.
void hottest_describe(const struct profile *profile, const bool *mine, struct result *result);

// The selection's hottest functions as a table "functions". NULL where it has no samples.
struct table *hottest_functions_table(const struct model *model, const struct selection *selection,
                                      size_t count);
