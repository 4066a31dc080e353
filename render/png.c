// Writes PNG in bands that are compressed in parallel. cairo's writer would take longer than reading the
// trace.
#include "render/png.h"

#include "base/parallel.h"

#include <arpa/inet.h>
#include <string.h>
#include <zlib.h>

enum {
    BAND_ROWS = 128,
    FILTER_UP = 2, // a chart's rows mostly repeat the row above
};

struct band {
    struct buffer packed;
    uLong checksum;
    size_t plain_size;
};

struct image {
    const rgb *pixels;
    size_t columns, rows;
    enum png_effort effort;
    struct band *bands;
};

static void filter_row(const struct image *image, size_t row, uint8_t *out)
{
    const rgb *pixels = image->pixels + row * image->columns, *above = row ? pixels - image->columns : NULL;
    *out++ = FILTER_UP;
    memset(out, 0, 3 * image->columns);
    for (size_t x = 0; x < image->columns; x++) {
        rgb up = above ? above[x] : 0;
        if (pixels[x] != up)
            for (int i = 0; i < 3; i++)
                out[3 * x + i] = (pixels[x] >> (16 - 8 * i)) - (up >> (16 - 8 * i));
    }
}

// Each band ends on a byte boundary, so that together they are one deflate stream.
static void pack_band(void *context, size_t index)
{
    const struct image *image = context;
    struct band *band = &image->bands[index];
    size_t first = index * BAND_ROWS, rows = MIN(BAND_ROWS, image->rows - first),
           row_size = 1 + 3 * image->columns;
    band->plain_size = rows * row_size;
    AUTO_FREE uint8_t *plain = reallocate(NULL, rows, row_size);
    for (size_t row = 0; row < rows; row++)
        filter_row(image, first + row, plain + row * row_size);
    band->checksum = adler32(1, plain, band->plain_size);

    z_stream stream = {.next_in = plain, .avail_in = band->plain_size};
    if (deflateInit2(&stream, image->effort == PNG_QUICK ? 1 : 6, Z_DEFLATED, -MAX_WBITS, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    stream.avail_out = deflateBound(&stream, band->plain_size) + 16;
    stream.next_out = (Bytef *)buffer_room(&band->packed, stream.avail_out);
    deflate(&stream, first + rows == image->rows ? Z_FINISH : Z_SYNC_FLUSH);
    buffer_advance(&band->packed, stream.total_out);
    deflateEnd(&stream);
}

static void add_chunk(struct buffer *out, const char *type, const struct buffer *body)
{
    buffer_u32(out, htonl(body->size));
    size_t start = out->size;
    buffer_text(out, type);
    buffer_add(out, body->bytes, body->size);
    buffer_u32(out, htonl(crc32(0, (const Bytef *)out->bytes + start, out->size - start)));
}

void png_write(struct buffer *out, const rgb *pixels, size_t columns, size_t rows, enum png_effort effort)
{
    size_t count = (rows + BAND_ROWS - 1) / BAND_ROWS;
    AUTO_FREE struct band *bands = allocate(count, sizeof *bands);
    parallel_for(count, pack_band, &(struct image){pixels, columns, rows, effort, bands});

    AUTO_BUFFER struct buffer header = {0}, data = {0};
    buffer_u32(&header, htonl(columns));
    buffer_u32(&header, htonl(rows));
    buffer_add(&header, (uint8_t[]){8, 2, 0, 0, 0}, 5); // 8 bits a channel, RGB, not interlaced
    buffer_text(&data, "\x78\x01");                     // zlib's header
    uLong checksum = 1;
    for (size_t i = 0; i < count; i++) {
        buffer_add(&data, bands[i].packed.bytes, bands[i].packed.size);
        checksum = adler32_combine(checksum, bands[i].checksum, bands[i].plain_size);
        buffer_free(&bands[i].packed);
    }
    buffer_u32(&data, htonl(checksum));
    buffer_text(out, "\x89PNG\r\n\x1a\n");
    add_chunk(out, "IHDR", &header);
    add_chunk(out, "IDAT", &data);
    add_chunk(out, "IEND", &(struct buffer){0});
}
