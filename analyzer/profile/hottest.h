// What threads were doing, for the views of the scheduler: the function with most exclusive samples.
#pragma once

#include "analyzer/model/selection.h"

// Adds a last column, "hottest_function", to a table whose rows' ids are threads, if the trace has samples.
void hottest_add_column(const struct model *model, const struct selection *selection, struct table *table);

// Of one thread in [start, end), such as a slice. NULL where it has no sample there.
const char *hottest_function(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns);

// The selection's top functions as a table "functions". NULL where it has no samples.
struct table *hottest_functions_table(const struct model *model, const struct selection *selection,
                                      size_t count);
