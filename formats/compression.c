// One way to drive zstd, zlib and xz.
#include "formats/compression.h"

#include "base/bounds.h"

#define ZLIB_CONST
#include <limits.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define WINDOW_TOO_LARGE "its window passes the limit of 256 MiB"

enum {
    STEP_BYTES = 1 << 20,
    LARGEST_WINDOW_LOG = 28, // twice what `zstd --long` takes, four times `xz -9`
    ZLIB_OR_GZIP_WINDOW = MAX_WBITS + 32,
    GZIP_WINDOW = MAX_WBITS + 16,
    ZSTD_LEVEL = 1,
};

const char *const codec_names[] = {"none", "zstd", "zlib", "gzip", "xz"};

// Where a step writes.
struct room {
    uint8_t *at;
    size_t size;
};

// Each step uses what it can of its input and room, and gives the cause of a failure or NULL. With `fresh`
// it begins a new frame.
typedef const char *unpack_step(struct unpacker *unpacker, bool fresh, struct cursor *in, struct room *room);

static void use_room(struct room *room, size_t size)
{
    room->at += size;
    room->size -= size;
}

static const char *step_zstd(struct unpacker *unpacker, bool fresh, struct cursor *in, struct room *room)
{
    if (!unpacker->state) {
        unpacker->state = ZSTD_createDCtx();
        if (!unpacker->state)
            out_of_memory();
        ZSTD_DCtx_setParameter(unpacker->state, ZSTD_d_windowLogMax, LARGEST_WINDOW_LOG);
    }
    if (fresh)
        ZSTD_DCtx_reset(unpacker->state, ZSTD_reset_session_only);
    ZSTD_inBuffer from = {in->at, cursor_left(in), 0};
    ZSTD_outBuffer to = {room->at, room->size, 0};
    size_t status = ZSTD_decompressStream(unpacker->state, &to, &from);
    cursor_skip(in, from.pos);
    use_room(room, to.pos);
    unpacker->ended = status == 0;
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        return WINDOW_TOO_LARGE;
    return ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static const char *step_zlib(struct unpacker *unpacker, bool fresh, struct cursor *in, struct room *room)
{
    if (!unpacker->state) {
        unpacker->state = allocate(1, sizeof(z_stream));
        if (inflateInit2(unpacker->state, ZLIB_OR_GZIP_WINDOW) != Z_OK)
            out_of_memory();
    }
    z_stream *stream = unpacker->state;
    if (fresh)
        inflateReset(stream);
    stream->next_in = in->at;
    stream->avail_in = MIN(cursor_left(in), UINT_MAX);
    stream->next_out = room->at;
    stream->avail_out = room->size;
    int status = inflate(stream, Z_NO_FLUSH);
    in->at = stream->next_in;
    use_room(room, room->size - stream->avail_out);
    unpacker->ended = status == Z_STREAM_END;
    return status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR ? NULL
                                                                             : stream->msg ?: zError(status);
}

static const char *step_xz(struct unpacker *unpacker, bool fresh, struct cursor *in, struct room *room)
{
    if (!unpacker->state)
        unpacker->state = allocate(1, sizeof(lzma_stream));
    lzma_stream *stream = unpacker->state;
    if (fresh && lzma_stream_decoder(stream, UINT64_C(1) << LARGEST_WINDOW_LOG, 0) != LZMA_OK)
        out_of_memory();
    stream->next_in = in->at;
    stream->avail_in = cursor_left(in);
    stream->next_out = room->at;
    stream->avail_out = room->size;
    lzma_ret status = lzma_code(stream, LZMA_RUN);
    in->at = stream->next_in;
    use_room(room, room->size - stream->avail_out);
    unpacker->ended = status == LZMA_STREAM_END;
    if (status == LZMA_MEM_ERROR)
        out_of_memory();
    if (status == LZMA_MEMLIMIT_ERROR)
        return WINDOW_TOO_LARGE;
    return status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR ? NULL
                                                                                      : "it is corrupt";
}

static const char *step_none(struct unpacker *unpacker, bool fresh, struct cursor *in, struct room *room)
{
    (void)fresh;
    size_t size = MIN(cursor_left(in), room->size);
    memcpy(room->at, cursor_bytes(in, size), size);
    use_room(room, size);
    unpacker->ended = true;
    return NULL;
}

static unpack_step *const steps[] = {step_none, step_zstd, step_zlib, step_zlib, step_xz};

enum codec codec_of_content(const uint8_t *bytes, size_t size)
{
    struct cursor in = cursor_over(bytes, size, false);
    if (cursor_match(&in, "\x1f\x8b\x08", 3))
        return CODEC_GZIP;
    if (cursor_match(&in, "\x28\xb5\x2f\xfd", 4) || cursor_match(&in, "\x50\x2a\x4d\x18", 4)) // or pzstd's
        return CODEC_ZSTD;
    return cursor_match(&in, "\3757zXZ", 6) ? CODEC_XZ : CODEC_NONE;
}

struct ccviz_error *expansion_check(uint64_t packed_size, uint64_t plain_size)
{
    if (plain_size <= FREE_EXPANSION_BYTES ||
        (plain_size - FREE_EXPANSION_BYTES) / MAX_EXPANSION < packed_size)
        return NULL;
    return error_new("its compressed data expands more than %d times, the limit, which no real trace does",
                     MAX_EXPANSION);
}

void unpacker_free(struct unpacker *unpacker)
{
    if (!unpacker->state)
        return;
    if (unpacker->codec == CODEC_ZSTD)
        ZSTD_freeDCtx(STEAL(unpacker->state));
    else if (unpacker->codec == CODEC_XZ)
        lzma_end(unpacker->state);
    else
        inflateEnd(unpacker->state);
    free(STEAL(unpacker->state));
}

// Tapes, tar and some copying tools pad a file with zeros.
static void skip_padding(struct cursor *packed)
{
    while (cursor_left(packed) && !*packed->at)
        packed->at++;
}

struct ccviz_error *unpack_some(struct unpacker *unpacker, struct cursor *packed, size_t most,
                                struct buffer *plain)
{
    while (most) {
        if (unpacker->ended && unpacker->codec != CODEC_NONE)
            skip_padding(packed);
        bool fresh = unpacker->ended || !unpacker->packed_size;
        size_t packed_left = cursor_left(packed), size = MIN(most, STEP_BYTES);
        if (fresh && !packed_left)
            break;
        struct room room = {(uint8_t *)buffer_room(plain, size), size};
        const char *cause = steps[unpacker->codec](unpacker, fresh, packed, &room);
        size_t used = packed_left - cursor_left(packed), added = size - room.size;
        buffer_advance(plain, added);
        most -= added;
        unpacker->packed_size += used;
        unpacker->plain_size += added;
        if (cause)
            return error_new("its %s data cannot be unpacked (%s)", codec_names[unpacker->codec], cause);
        TRY(expansion_check(unpacker->packed_size, unpacker->plain_size));
        if (!used && !added)
            break;
    }
    return NULL;
}

struct ccviz_error *unpack_block(struct unpacker *unpacker, const void *packed, size_t packed_size,
                                 size_t plain_size, struct buffer *plain)
{
    bool told = plain_size != SIZE_UNTOLD;
    if (told)
        TRY(expansion_check(packed_size, plain_size));
    *unpacker = (struct unpacker){.codec = unpacker->codec, .state = unpacker->state};
    struct cursor in = cursor_over(packed, packed_size, false);
    TRY(unpack_some(unpacker, &in, told ? plain_size + 1 : SIZE_MAX, plain));
    if (told && unpacker->plain_size != plain_size)
        return error_new("a block of %s data does not hold the %zu bytes that it claims",
                         codec_names[unpacker->codec], plain_size);
    if (!unpacker->ended && packed_size)
        return error_new("a block of %s data is cut short", codec_names[unpacker->codec]);
    return NULL;
}

// With room for the worst case, only a lack of memory can fail either library.
static size_t pack_zstd(const void *plain, size_t plain_size, struct buffer *packed)
{
    size_t room = ZSTD_compressBound(plain_size);
    size_t size = ZSTD_compress(buffer_room(packed, room), room, plain, plain_size, ZSTD_LEVEL);
    if (ZSTD_isError(size))
        out_of_memory();
    return size;
}

static size_t pack_deflate(int window, const void *plain, size_t plain_size, struct buffer *packed)
{
    z_stream stream = {.next_in = plain};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, window, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    size_t room = deflateBound(&stream, plain_size);
    stream.next_out = (uint8_t *)buffer_room(packed, room);
    for (int status = Z_OK; status == Z_OK;) { // zlib counts in 32 bits
        size_t left = plain_size - stream.total_in;
        stream.avail_in = MIN(left, UINT_MAX);
        stream.avail_out = MIN(room - stream.total_out, UINT_MAX);
        status = deflate(&stream, left > UINT_MAX ? Z_NO_FLUSH : Z_FINISH);
    }
    deflateEnd(&stream);
    return stream.total_out;
}

void pack_block(enum codec codec, const void *plain, size_t plain_size, struct buffer *packed)
{
    int window = codec == CODEC_GZIP ? GZIP_WINDOW : MAX_WBITS;
    buffer_advance(packed, codec == CODEC_ZSTD ? pack_zstd(plain, plain_size, packed)
                                               : pack_deflate(window, plain, plain_size, packed));
}
