// A lane as the page paints it: each column a stack of bands, as tall as their shares of its time. What is
// left above them is idle. Columns in a row that look alike are written once. All is little-endian:
//     stack  u16 columns, u8 bands
//     band   u32 occupant, u8 red, green, blue, u8 kind, u8 height in 255ths
#pragma once

#include "base/buffer.h"
#include "render/canvas/theme.h"

enum band_kind {
    BAND_PLAIN,   // a state, a pause
    BAND_HATCHED, // what is unknown
    BAND_THREAD,  // a selected one
    BAND_OTHER,   // threads that are not selected
    BAND_BLEND,   // selected threads, each too brief for a band of its own
};

struct band {
    uint32_t occupant; // or a state; 0 for several threads
    rgb color;
    enum band_kind kind;
    double share; // of the column's height
};

struct stacks_writer {
    struct buffer bytes;
    size_t last; // where the latest stack starts
};

// Adds one column. Bands with no share are left out.
void stacks_add(struct stacks_writer *writer, const struct band *bands, size_t count);
void stacks_writer_free(struct stacks_writer *writer);

#define AUTO_STACKS AUTO(stacks_writer_free)
