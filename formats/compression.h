// Packs and unpacks bytes. Memory grows with what really comes out, never with what a file claims.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

enum codec {
    CODEC_NONE,
    CODEC_ZSTD,
    CODEC_ZLIB,
    CODEC_GZIP,
    CODEC_XZ,
};

extern const char *const codec_names[CODEC_XZ + 1]; // "none", "zstd", "zlib", "gzip", "xz"

enum codec codec_of_content(const uint8_t *bytes, size_t size); // by its magic, which zlib does not have

// An error where `plain_size` is beyond the limit in base/bounds.h. Unpacking checks each stream or block by
// itself, so a reader of many blocks also checks their sums.
MUST_CHECK struct ccviz_error *expansion_check(uint64_t packed_size, uint64_t plain_size);

// One thread's means to unpack: keep it from block to block. Start from {.codec = …}.
struct unpacker {
    enum codec codec;
    void *state;
    uint64_t packed_size, plain_size; // of the stream so far
    bool ended;                       // what was fed so far ends where a frame does
};

void unpacker_free(struct unpacker *unpacker);

#define AUTO_UNPACKER AUTO(unpacker_free)

// Appends the next of a stream to `plain`, until `packed` is used up or `most` bytes were added. So the
// stream wants more input where fewer were added. Frames may follow one another.
MUST_CHECK struct ccviz_error *unpack_some(struct unpacker *unpacker, struct cursor *packed, size_t most,
                                           struct buffer *plain);

#define SIZE_UNTOLD SIZE_MAX

// Appends one whole block to `plain`. An error unless it holds just `plain_size` bytes, where that is told.
MUST_CHECK struct ccviz_error *unpack_block(struct unpacker *unpacker, const void *packed, size_t packed_size,
                                            size_t plain_size, struct buffer *plain);

// Appends the bytes as one block of CODEC_ZSTD, CODEC_ZLIB or CODEC_GZIP. Any thread may call it.
void pack_block(enum codec codec, const void *plain, size_t plain_size, struct buffer *packed);
