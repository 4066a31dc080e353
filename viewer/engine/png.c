// The rasters within a saved SVG, without zlib. A chart's rows mostly repeat the row above, so coding the
// runs of their differences with deflate's fixed codes (RFC 1951) is enough.
#include "render/canvas/png.h"

enum {
    FILTER_UP = 2,
    END_OF_BLOCK = 256,
    LONGEST_RUN = 258,
    LONGEST_RUN_SYMBOL = 285,
    SHORTEST_RUN = 3,
    SHORTEST_RUN_SYMBOL = 257,
    LONGEST_PLAIN_RUN = 10, // those between need extra bits
    ADLER_MODULUS = 65521,
};

struct bits {
    struct buffer *out;
    unsigned used; // of the last byte; 0 where it is full
};

static void add_code(struct bits *bits, unsigned code, unsigned length)
{
    for (; length--; bits->used = (bits->used + 1) % 8) {
        if (!bits->used)
            buffer_add(bits->out, "", 1);
        ((uint8_t *)bits->out->bytes)[bits->out->size - 1] |= (code >> length & 1) << bits->used;
    }
}

static void add_symbol(struct bits *bits, unsigned symbol)
{
    if (symbol < 144)
        add_code(bits, 0x30 + symbol, 8);
    else if (symbol < 256)
        add_code(bits, 0x190 + symbol - 144, 9);
    else if (symbol < 280)
        add_code(bits, symbol - 256, 7);
    else
        add_code(bits, 0xc0 + symbol - 280, 8);
    if (symbol > END_OF_BLOCK)
        add_code(bits, 0, 5); // a run copies from one byte back
}

static void add_big_endian(struct buffer *out, uint32_t value)
{
    buffer_u32(out, __builtin_bswap32(value));
}

static void deflate_runs(struct buffer *out, const uint8_t *plain, size_t size)
{
    struct bits bits = {out};
    buffer_text(out, "\x78\x01");
    add_code(&bits, 6, 3); // the last block, with fixed codes
    for (size_t at = 0, run; at < size; at += run) {
        for (run = 0; at && run < LONGEST_RUN && at + run < size && plain[at + run] == plain[at - 1];)
            run++;
        if (run < LONGEST_RUN)
            run = run < SHORTEST_RUN ? 1 : MIN(run, LONGEST_PLAIN_RUN);
        add_symbol(&bits, run == 1             ? plain[at]
                          : run == LONGEST_RUN ? LONGEST_RUN_SYMBOL
                                               : SHORTEST_RUN_SYMBOL + run - SHORTEST_RUN);
    }
    add_symbol(&bits, END_OF_BLOCK);
    uint32_t low = 1, high = 0;
    for (size_t at = 0; at < size; at++) {
        low = (low + plain[at]) % ADLER_MODULUS;
        high = (high + low) % ADLER_MODULUS;
    }
    add_big_endian(out, high << 16 | low);
}

static void add_chunk(struct buffer *out, const char *type, const struct buffer *body)
{
    add_big_endian(out, body->size);
    size_t at = out->size;
    buffer_text(out, type);
    buffer_add(out, body->bytes, body->size);
    uint32_t crc = UINT32_MAX;
    for (; at < out->size; at++) {
        crc ^= (uint8_t)out->bytes[at];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    }
    add_big_endian(out, ~crc);
}

void png_write(struct buffer *out, const rgb *pixels, size_t columns, size_t rows, enum png_effort effort)
{
    (void)effort;
    AUTO_FREE uint8_t *plain = allocate(rows, 1 + 3 * columns);
    uint8_t *next = plain;
    for (size_t i = 0; i < columns * rows; i++) {
        if (i % columns == 0)
            *next++ = FILTER_UP;
        for (int shift = 16; shift >= 0; shift -= 8)
            *next++ = (pixels[i] >> shift) - (i < columns ? 0 : pixels[i - columns] >> shift);
    }
    AUTO_BUFFER struct buffer header = {0}, data = {0};
    add_big_endian(&header, columns);
    add_big_endian(&header, rows);
    buffer_add(&header, (uint8_t[]){8, 2, 0, 0, 0}, 5); // 8 bits a channel, RGB, not interlaced
    deflate_runs(&data, plain, next - plain);
    buffer_text(out, "\x89PNG\r\n\x1a\n");
    add_chunk(out, "IHDR", &header);
    add_chunk(out, "IDAT", &data);
    add_chunk(out, "IEND", &(struct buffer){0});
}
