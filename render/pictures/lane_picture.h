// One core's row in a picture: its shares, the names that fit, and what hovering tells.
#pragma once

#include "render/pictures/timeline.h"

struct lane_picture {
    const struct timeline *timeline;
    const struct palette *palette;
    const struct occupancy *occupancy; // one column to the unit
};

// Draws shapes where the lane's share of the picture's size allows, and otherwise a raster with coarser
// hovering.
void draw_lane(const struct lane_picture *picture, const struct lane *lane, double y, double height);
