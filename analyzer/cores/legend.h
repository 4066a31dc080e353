// The legend of the Cores View.
#pragma once

#include "analyzer/model/tally.h"

// Its table "threads" has a row for each listed thread, whose id is the thread's index.
NEVER_NULL struct result *legend_query(const struct model *model, const struct selection *selection);

// For other tables of switches: adds the legend's figure columns at the end, and fills them in for a row.
size_t legend_add_figure_columns(const struct model *model,
                                 struct table *table); // returns the first one's index
void legend_set_figures(const struct model *model, struct table *table, const struct row *row,
                        size_t first_column, const struct tally *tally);
