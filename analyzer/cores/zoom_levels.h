// The shares of ever larger blocks of each core's slices, so that a chart costs its pixels, not its slices.
#pragma once

#include "analyzer/cores/columns.h"
#include "analyzer/cores/shares.h"

struct zoom_levels *zoom_levels_new(const struct model *model);
void zoom_levels_free(struct zoom_levels *levels);

// The blocks keep the time of all threads exact, and that of the targets, but of no other choice.
// Moves the edges between crowded columns to those of blocks, each by at most a quarter of a column. Such a
// column is then a few whole blocks. `slices` are the core's at the edges, and move with them.
void zoom_levels_snap(const struct core *core, struct column_edges *edges, uint32_t *slices);

// Adds the core's whole slices from `first` up to `beyond`. With NULL levels it adds them one by one.
void zoom_levels_add(const struct zoom_levels *levels, const struct model *model, unsigned core, size_t first,
                     size_t beyond, struct mixer *mixer);
