// Writes the parts of a report.
#include "viewer/report/parts.h"

#include "base/parallel.h"
#include "viewer/server/json.h"
#include "views/view.h"

#include <endian.h>
#include <microhttpd.h>
#include <zlib.h>

enum {
    PIECE_BYTES = 256 << 10,
    WINDOW_BYTES = 1 << MAX_WBITS,
    FLUSH_BYTES = 16,
    USUAL_MEMORY_LEVEL = 8,
};

struct deflating {
    const struct buffer *plain;
    struct buffer *pieces;
};

// Each piece starts from the bytes before it, and a flush ends it on a whole byte. So the pieces join into
// one stream, which is as small as if it had been made in one go.
static void deflate_piece(void *context, size_t index)
{
    const struct deflating *deflating = context;
    size_t at = index * PIECE_BYTES, size = MIN(deflating->plain->size - at, PIECE_BYTES);
    z_stream stream = {.next_in = (Bytef *)buffer_string(deflating->plain) + at, .avail_in = size};
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, USUAL_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    if (index)
        deflateSetDictionary(&stream, stream.next_in - WINDOW_BYTES, WINDOW_BYTES);
    stream.avail_out = deflateBound(&stream, size) + FLUSH_BYTES;
    stream.next_out = (Bytef *)buffer_room(&deflating->pieces[index], stream.avail_out);
    deflate(&stream, at + size == deflating->plain->size ? Z_FINISH : Z_SYNC_FLUSH);
    buffer_advance(&deflating->pieces[index], stream.total_out);
    deflateEnd(&stream);
}

// In zlib's format, on all cores.
static struct buffer deflated(const struct buffer *plain)
{
    size_t count = MAX(howmany(plain->size, PIECE_BYTES), 1);
    AUTO_FREE struct buffer *pieces = allocate(count, sizeof *pieces);
    parallel_for(count, deflate_piece, &(struct deflating){plain, pieces});
    struct buffer packed = {0};
    buffer_text(&packed, "\x78\x9c"); // deflate, with a window of 32 KiB
    for (struct buffer *piece = pieces; piece < pieces + count; buffer_free(piece++))
        buffer_add(&packed, piece->bytes, piece->size);
    buffer_u32(&packed, htobe32(adler32_z(1, (const Bytef *)buffer_string(plain), plain->size)));
    return packed;
}

void add_part(struct buffer *parts, const char *kind, const char *query, const struct buffer *bytes)
{
    AUTO_BUFFER struct buffer packed = deflated(bytes);
    buffer_printf(parts, "%s %s ", kind, query);
    add_base64(parts, packed.bytes, packed.size);
    buffer_text(parts, "\n");
}

struct ccviz_error *ask_route(struct viewer *viewer, struct buffer *body, const char *format, ...)
{
    AUTO_FREE char *address = FORMATTED(format);
    struct response response = route(viewer, address);
    buffer_free(body);
    *body = response.body;
    return response.status == MHD_HTTP_OK ? NULL : error_new("%s: %s", address, buffer_string(body));
}

bool view_sums_up(const struct view *view)
{
    return !view->operand.name && strcmp(view->group, "Data") != 0;
}
