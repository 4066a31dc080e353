// Packs an array of rows into one zstd frame, with its checksum. Like bytes go together: the frame holds a
// bit for each byte of a row, and then, for each bit that is set, that byte of every row. The others are all
// zero.
#pragma once

#include "analyzer/model/index/layouts.h"
#include "base/buffer.h"
#include "base/cursor.h"

// One thread's means to pack and unpack. All zeros is ready.
struct packer {
    void *compressor, *decompressor;
    struct buffer plain;
};

void packer_free(struct packer *packer);

void pack_rows(struct packer *packer, const struct row_layout *layout, const void *rows, size_t count,
               struct buffer *packed);

// Takes a frame that must hold `count` rows, for packer_fill. False where it is damaged.
bool packer_open(struct packer *packer, const struct row_layout *layout, struct cursor *packed, size_t count);
void packer_fill(struct packer *packer, const struct row_layout *layout, void *zeroed_rows, size_t count);

// The same, but it clears the rows itself and holds them to their bounds, while each is in the processor's
// cache. NULL bounds trust them.
bool packer_fill_checked(struct packer *packer, const struct row_layout *layout, void *rows, size_t count,
                         const uint64_t bounds[BOUNDS]);
