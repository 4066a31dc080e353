// Writes PNG, in bands that are compressed side by side. cairo's own writer would take longer than reading
// the trace.
#include "render/canvas/png.h"

#include "base/parallel.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum {
    FILTER_UP = 2, // a chart's rows mostly repeat the row above
    BAND_BYTES = 512 << 10,
    FLUSH_BYTES = 16,
};

struct band {
    struct buffer packed;
    size_t plain_size;
    uint32_t checksum;
};

struct picture {
    const rgb *pixels;
    size_t columns, rows, band_rows;
    enum png_effort effort;
    struct band *bands;
};

// `out` is all zeros.
static void filter_row(const rgb *pixels, const rgb *above, size_t columns, uint8_t *out)
{
    *out++ = FILTER_UP;
    if (above && memcmp(pixels, above, columns * sizeof *pixels) == 0)
        return;
    for (size_t x = 0; x < columns; x++) {
        rgb up = above ? above[x] : 0;
        if (pixels[x] != up)
            for (int i = 0; i < 3; i++)
                out[3 * x + i] = (pixels[x] >> (16 - 8 * i)) - (up >> (16 - 8 * i));
    }
}

// A flushed piece of a deflate stream ends on a whole byte, so the pieces can be joined.
static void pack_band(void *context, size_t index)
{
    const struct picture *picture = context;
    struct band *band = &picture->bands[index];
    size_t columns = picture->columns, row_size = 1 + 3 * columns, first = index * picture->band_rows;
    size_t beyond = MIN(first + picture->band_rows, picture->rows);
    band->plain_size = (beyond - first) * row_size;
    AUTO_FREE uint8_t *plain = allocate(band->plain_size, 1);
    for (size_t row = first; row < beyond; row++) {
        const rgb *pixels = picture->pixels + row * columns;
        filter_row(pixels, row ? pixels - columns : NULL, columns, plain + (row - first) * row_size);
    }
    band->checksum = adler32_z(1, plain, band->plain_size);
    z_stream stream = {.next_in = plain, .avail_in = band->plain_size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, 6,
                     picture->effort == PNG_QUICK ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    stream.avail_out = deflateBound(&stream, band->plain_size) + FLUSH_BYTES;
    stream.next_out = (uint8_t *)buffer_room(&band->packed, stream.avail_out);
    deflate(&stream, beyond == picture->rows ? Z_FINISH : Z_SYNC_FLUSH);
    buffer_advance(&band->packed, stream.total_out);
    deflateEnd(&stream);
}

static void pack_pixels(const rgb *pixels, size_t columns, size_t rows, enum png_effort effort,
                        struct buffer *packed)
{
    size_t band_rows = BAND_BYTES / (1 + 3 * columns) + 1, count = (rows + band_rows - 1) / band_rows;
    AUTO_FREE struct band *bands = allocate(count, sizeof *bands);
    parallel_for(count, pack_band, &(struct picture){pixels, columns, rows, band_rows, effort, bands});
    uint32_t checksum = 1;
    buffer_text(packed, "\x78\x01"); // zlib's header: deflate, with a window of 32 KiB
    for (struct band *band = bands; band < bands + count; band++) {
        buffer_add(packed, band->packed.bytes, band->packed.size);
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->plain_size);
        buffer_free(&band->packed);
    }
    buffer_u32(packed, htonl(checksum));
}

static void add_chunk(struct buffer *out, const char *type, const struct buffer *body)
{
    buffer_u32(out, htonl(body->size));
    size_t start = out->size;
    buffer_text(out, type);
    buffer_add(out, body->bytes, body->size);
    buffer_u32(out, htonl(crc32_z(0, (const uint8_t *)out->bytes + start, out->size - start)));
}

void png_write(struct buffer *out, const rgb *pixels, size_t columns, size_t rows, enum png_effort effort)
{
    AUTO_BUFFER struct buffer header = {0}, data = {0};
    buffer_u32(&header, htonl(columns));
    buffer_u32(&header, htonl(rows));
    buffer_add(&header, (uint8_t[]){8, 2, 0, 0, 0}, 5); // 8 bits a channel, RGB, not interlaced
    pack_pixels(pixels, columns, rows, effort, &data);
    buffer_text(out, "\x89PNG\r\n\x1a\n");
    add_chunk(out, "IHDR", &header);
    add_chunk(out, "IDAT", &data);
    add_chunk(out, "IEND", &(struct buffer){0});
}
