// A track of bands as the page paints it: each column a stack of bands, as tall as their shares of its time.
// What is left above them is idle. Columns in a row that look alike are written once. All is little-endian:
//     stack  u16 columns, u8 bands
//     band   u32 id (0 for several threads), u8 red, green, blue, u8 enum band_kind, u8 height in 255ths
#pragma once

#include "base/buffer.h"
#include "render/track.h"

void stacks_pack(const struct track *track, struct buffer *bytes);
