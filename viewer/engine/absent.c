// What the engine does without: files, fonts, SQLite and the page itself.
#include "base/file.h"
#include "render/canvas/canvas_backends.h"
#include "viewer/server/page_files.h"
#include "viewer/server/source_guard.h"
#include "views/view.h"

const struct page_file page_files[] = {{0}};

// The page makes a PNG from the SVG.
struct ccviz_error *canvas_encode(const struct canvas *canvas, enum picture_format format, struct buffer *out)
{
    if (format != PICTURE_SVG)
        return error_usage("a report's engine draws only SVG");
    canvas_write_svg(canvas, out);
    return NULL;
}

struct ccviz_error *file_read(const char *path, struct buffer *contents)
{
    (void)contents;
    return error_new("a report does not hold %s", path);
}

bool source_may_be_served(void *directories, const char *path)
{
    (void)directories, (void)path;
    return false;
}

static struct ccviz_error *refuse_sql(const struct question *question, struct result **result)
{
    (void)question, (void)result;
    return error_new("a report has no SQL; open the trace with `ccviz view`, or use `ccviz sql`");
}

const struct view sql_view = {.name = "sql", .group = "Data", .operand = {"query"}, .run = refuse_sql};
