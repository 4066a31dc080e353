// Writes PNG through libdeflate. cairo's own writer would take longer than reading the trace.
#include "render/png.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <string.h>

enum {
    FILTER_UP = 2 // a chart's rows mostly repeat the row above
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

static void pack_pixels(const rgb *pixels, size_t columns, size_t rows, enum png_effort effort,
                        struct buffer *packed)
{
    size_t row_size = 1 + 3 * columns;
    AUTO_FREE uint8_t *plain = allocate(rows, row_size);
    for (size_t row = 0; row < rows; row++)
        filter_row(pixels + row * columns, row ? pixels + (row - 1) * columns : NULL, columns,
                   plain + row * row_size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(effort == PNG_QUICK ? 1 : 6);
    if (!compressor)
        out_of_memory();
    size_t room = libdeflate_zlib_compress_bound(compressor, rows * row_size);
    buffer_advance(packed, libdeflate_zlib_compress(compressor, plain, rows * row_size,
                                                    buffer_room(packed, room), room));
    libdeflate_free_compressor(compressor);
}

static void add_chunk(struct buffer *out, const char *type, const struct buffer *body)
{
    buffer_u32(out, htonl(body->size));
    size_t start = out->size;
    buffer_text(out, type);
    buffer_add(out, body->bytes, body->size);
    buffer_u32(out, htonl(libdeflate_crc32(0, out->bytes + start, out->size - start)));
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
