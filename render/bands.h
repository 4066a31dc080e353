// How a column of bands looks. Pictures and the browser both go by it.
#pragma once

#include "render/track.h"

enum {
    MOST_BANDS = 48 // in one column of a track
};

// The column's bands as they are painted `rows` pixels tall. Whatever ran or waited gets at least one of
// them. The edge of a wide slice is one band, of the two colours blended. Returns how many there are.
size_t painted_bands(const struct track *track, size_t column, double rows, struct band *bands);

rgb band_fill(const struct theme *theme, const struct band *band); // pale, under a hatched band's stripes

// Fills `rows` rows with a pixel for each column. A pixel that several bands share is their blend.
void bands_paint(const struct track *track, const struct theme *theme, rgb *pixels, size_t rows);
