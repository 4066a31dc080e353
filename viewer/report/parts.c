// Writes the parts of a report.
#include "viewer/report/parts.h"

#include "viewer/server/json.h"
#include "views/view.h"

#include <microhttpd.h>
#include <zlib.h>

void add_part(struct buffer *parts, const char *kind, const char *query, const struct buffer *bytes)
{
    uLongf size = compressBound(bytes->size);
    AUTO_FREE Bytef *packed = allocate(size, 1);
    if (compress2(packed, &size, (const Bytef *)buffer_string(bytes), bytes->size, Z_DEFAULT_COMPRESSION) !=
        Z_OK)
        out_of_memory();
    buffer_printf(parts, "%s %s ", kind, query);
    add_base64(parts, packed, size);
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
