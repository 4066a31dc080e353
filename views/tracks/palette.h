// Each thread's colour. It depends on the trace alone, so it is the same at every zoom and in every view.
#pragma once

#include "analyzer/model/model.h"
#include "base/table.h"
#include "render/canvas/theme.h"

struct palette {
    const struct theme *theme;
    rgb *colors; // by index in model->threads; may be changed, as for threads matched across two traces
};

// The targets that ran longest get the most distinct colours.
void palette_init(struct palette *palette, const struct model *model, const struct theme *theme);
void palette_free(struct palette *palette);

#define AUTO_PALETTE AUTO(palette_free)

rgb palette_nth(const struct theme *theme, size_t rank);

// Puts a "color" column before a table whose rows' ids are threads.
void palette_color_rows(const struct palette *palette, struct table *table);
