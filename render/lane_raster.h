// A lane as pixels. Each column is stacked by its occupants' shares, so a pixel never shows just its first
// slice.
#pragma once

#include "analyzer/occupancy.h"
#include "render/palette.h"

// A selected thread's own colour; grey for the rest; the theme's for idle time, gaps and the like.
rgb occupant_color(const struct palette *palette, const struct selection *selection, uint32_t occupant);

// Fills `rows` rows of occupancy->columns pixels. A pixel that several share is the blend of their colours.
void lane_paint(const struct occupancy *occupancy, const struct lane *lane, const struct palette *palette,
                const struct selection *selection, rgb *pixels, size_t rows);
