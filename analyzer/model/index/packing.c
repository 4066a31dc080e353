// Packs rows by their bytes' places.
#include "analyzer/model/index/packing.h"

#define ZSTD_STATIC_LINKING_ONLY // for a parameter's name
#include <zstd.h>

enum {
    BATCH_BYTES = 16 << 10, // of rows, which stay in the nearest cache while each of their bytes is visited
    MOST_ROW_BYTES = 4096,
    LEAST_OWN_BLOCK_ROWS = 256, // a longer plane gets its own Huffman table
    SEARCH_STRIDE = 1000,
    MOST_EXPANSION = 10000,
};

void packer_free(struct packer *packer)
{
    ZSTD_freeCCtx(packer->compressor);
    ZSTD_freeDCtx(packer->decompressor);
    buffer_free(&packer->plain);
}

#define EACH_VALUE(type, change)                                     \
    _Pragma("GCC unroll 4") for (size_t row = 0; row < count; row++) \
    {                                                                \
        type value;                                                  \
        memcpy(&value, at + row * stride, sizeof value);             \
        change;                                                      \
        memcpy(at + row * stride, &value, sizeof value);             \
    }

// Turns the rows' values into what is stored, or back. `last` is the time of the row before them.
static void recode(const struct row_layout *layout, uint8_t *rows, size_t count, uint64_t *last, bool back)
{
    size_t stride = layout->size;
    int step = back ? -1 : 1;
    for (const struct stored_field *field = layout->fields; field->size; field++) {
        uint8_t *at = rows + field->offset;
        uint64_t time = *last;
        if (field->coding == CODED_RISING && back) {
            EACH_VALUE(uint64_t, value = time += value)
        } else if (field->coding == CODED_RISING) {
            EACH_VALUE(uint64_t, time += value -= time)
        } else if (field->coding == CODED_OR_NONE && field->size == sizeof(uint16_t)) {
            EACH_VALUE(uint16_t, value += step)
        } else if (field->coding == CODED_OR_NONE) {
            EACH_VALUE(uint32_t, value += step)
        }
        *last = time;
    }
}

static size_t mask_size(const struct row_layout *layout)
{
    return (layout->size + 7) / 8;
}

static bool has_plane(const uint8_t *mask, size_t place)
{
    return mask[place / 8] >> place % 8 & 1;
}

// Sets a byte of `any` wherever some row has one.
static void find_used_bytes(const uint8_t *rows, size_t size, size_t count, uint8_t *any)
{
    size_t place = 0;
    for (; place + sizeof(uint64_t) <= size; place += sizeof(uint64_t)) {
        uint64_t word = 0;
#pragma GCC unroll 4
        for (size_t row = 0; row < count; row++)
            word |= load_uint(rows + row * size + place, sizeof word, false);
        memcpy(any + place, &word, sizeof word);
    }
    for (; place < size; place++) {
        uint8_t byte = 0;
#pragma GCC unroll 4
        for (size_t row = 0; row < count; row++)
            byte |= rows[row * size + place];
        any[place] = byte;
    }
}

static void copy_bytes(uint8_t *restrict to, size_t to_stride, const uint8_t *restrict from,
                       size_t from_stride, size_t count)
{
#pragma GCC unroll 8
    for (size_t row = 0; row < count; row++)
        to[row * to_stride] = from[row * from_stride];
}

// Fills the mask, and the planes that it names, each at its own place in `planes`.
static void split_planes(const struct row_layout *layout, const uint8_t *rows, size_t count, uint8_t *mask,
                         uint8_t *planes)
{
    uint8_t batch[BATCH_BYTES], any[MOST_ROW_BYTES];
    uint64_t last = 0;
    size_t size = layout->size;
    for (size_t first = 0; first < count; first += BATCH_BYTES / size) {
        size_t taken = MIN(BATCH_BYTES / size, count - first);
        memcpy(batch, rows + first * size, taken * size);
        recode(layout, batch, taken, &last, false);
        find_used_bytes(batch, size, taken, any);
        any[layout->fields->offset] = true; // so that the frame's size bounds the number of rows
        for (const struct stored_field *field = layout->fields; field->size; field++) {
            for (size_t place = field->offset; place < field->offset + field->size; place++) {
                if (any[place] && !has_plane(mask, place))
                    memset(planes + place * count, 0, first);
                mask[place / 8] |= (any[place] != 0) << place % 8;
                if (has_plane(mask, place))
                    copy_bytes(planes + place * count + first, 1, batch + place, size, taken);
            }
        }
    }
}

static size_t plain_size(const struct row_layout *layout, const uint8_t *mask, size_t count)
{
    size_t size = mask_size(layout);
    for (size_t place = 0; place < layout->size; place++)
        size += has_plane(mask, place) * count;
    return size;
}

static void compress(ZSTD_CCtx *context, const void *bytes, size_t size, ZSTD_EndDirective then,
                     struct buffer *packed)
{
    ZSTD_inBuffer in = {bytes, size};
    for (size_t left = 1; in.pos < size || (left && then != ZSTD_e_continue);) {
        size_t room = ZSTD_compressBound(size - in.pos) + ZSTD_CStreamOutSize();
        ZSTD_outBuffer out = {buffer_room(packed, room), room};
        left = ZSTD_compressStream2(context, &out, &in, then);
        if (ZSTD_isError(left))
            out_of_memory();
        buffer_advance(packed, out.pos);
    }
}

static ZSTD_CCtx *compressor_of(struct packer *packer)
{
    if (packer->compressor)
        return packer->compressor;
    ZSTD_CCtx *context = packer->compressor = ZSTD_createCCtx();
    if (!context)
        out_of_memory();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, 1);
    // A plane has few repeats to find, so the search takes long strides, and Huffman's code does the packing.
    if (!ZSTD_isError(ZSTD_CCtx_setParameter(context, ZSTD_c_literalCompressionMode, ZSTD_ps_enable)))
        ZSTD_CCtx_setParameter(context, ZSTD_c_targetLength, SEARCH_STRIDE);
    ZSTD_CCtx_setParameter(context, ZSTD_c_minMatch, 7);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, true);
    return context;
}

void pack_rows(struct packer *packer, const struct row_layout *layout, const void *rows, size_t count,
               struct buffer *packed)
{
    uint8_t mask[MOST_ROW_BYTES / 8] = {0};
    buffer_clear(&packer->plain);
    uint8_t *planes = (uint8_t *)buffer_room(&packer->plain, count * layout->size);
    split_planes(layout, rows, count, mask, planes);
    ZSTD_CCtx *context = compressor_of(packer);
    ZSTD_CCtx_setPledgedSrcSize(context, plain_size(layout, mask, count));
    compress(context, mask, mask_size(layout), ZSTD_e_continue, packed);
    for (size_t place = 0; place < layout->size; place++)
        if (has_plane(mask, place))
            compress(context, planes + place * count, count,
                     count < LEAST_OWN_BLOCK_ROWS ? ZSTD_e_continue : ZSTD_e_flush, packed);
    compress(context, "", 0, ZSTD_e_end, packed);
}

static bool names_only_fields(const struct row_layout *layout, const uint8_t *mask)
{
    size_t in_fields = mask_size(layout);
    for (const struct stored_field *field = layout->fields; field->size; field++)
        for (size_t place = field->offset; place < field->offset + field->size; place++)
            in_fields += has_plane(mask, place);
    return in_fields == plain_size(layout, mask, 1);
}

bool packer_open(struct packer *packer, const struct row_layout *layout, struct cursor *packed, size_t count)
{
    size_t frame_size = ZSTD_findFrameCompressedSize(packed->at, cursor_left(packed));
    if (ZSTD_isError(frame_size))
        return false;
    const uint8_t *frame = cursor_bytes(packed, frame_size);
    unsigned long long size = ZSTD_getFrameContentSize(frame, frame_size);
    if (size > (unsigned long long)MOST_EXPANSION * frame_size + FREE_EXPANSION_BYTES ||
        size < mask_size(layout) || count > size)
        return false;
    packer->decompressor = packer->decompressor ?: ZSTD_createDCtx();
    if (!packer->decompressor)
        out_of_memory();
    buffer_clear(&packer->plain);
    uint8_t *plain = (uint8_t *)buffer_room(&packer->plain, size);
    return ZSTD_decompressDCtx(packer->decompressor, plain, size, frame, frame_size) == size &&
           names_only_fields(layout, plain) && plain_size(layout, plain, count) == size;
}

static void fill_batch(const struct packer *packer, const struct row_layout *layout, uint8_t *rows,
                       size_t count, size_t first, size_t taken, uint64_t *last)
{
    const uint8_t *mask = (const uint8_t *)packer->plain.bytes, *plane = mask + mask_size(layout);
    uint8_t *batch = rows + first * layout->size;
    for (size_t place = 0; place < layout->size; place++) {
        if (has_plane(mask, place)) {
            copy_bytes(batch + place, layout->size, plane + first, 1, taken);
            plane += count;
        }
    }
    recode(layout, batch, taken, last, true);
}

void packer_fill(struct packer *packer, const struct row_layout *layout, void *zeroed_rows, size_t count)
{
    uint64_t last = 0;
    size_t step = BATCH_BYTES / layout->size;
    for (size_t first = 0; first < count; first += step)
        fill_batch(packer, layout, zeroed_rows, count, first, MIN(step, count - first), &last);
}

bool packer_fill_checked(struct packer *packer, const struct row_layout *layout, void *rows, size_t count,
                         const uint64_t bounds[BOUNDS])
{
    uint64_t last = 0;
    size_t step = BATCH_BYTES / layout->size;
    memory_fault_in((uintptr_t)rows, count * layout->size);
    for (size_t first = 0; first < count; first += step) {
        size_t taken = MIN(step, count - first), overlap = first > 0; // for the order of times
        uint8_t *batch = (uint8_t *)rows + first * layout->size;
        memset(batch, 0, taken * layout->size);
        fill_batch(packer, layout, rows, count, first, taken, &last);
        if (bounds && !rows_are_sound(layout, batch - overlap * layout->size, taken + overlap, bounds))
            return false;
    }
    return true;
}
