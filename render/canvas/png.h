// Pixels as a PNG file.
#pragma once

#include "base/buffer.h"
#include "render/canvas/theme.h"

enum png_effort {
    PNG_QUICK,
    PNG_SMALL,
};

void png_write(struct buffer *out, const rgb *pixels, size_t columns, size_t rows, enum png_effort effort);
