// What the engine does without: files, fonts, SQLite and the page itself.
#include "base/file.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/page_files.h"
#include "viewer/server/source_guard.h"
#include "views/view.h"

const struct page_file page_files[] = {{0}};

struct ccviz_error *answer_save(const struct scope *scope, struct buffer *file)
{
    (void)scope, (void)file;
    return error_usage("a report saves no files; open the trace with ccviz view");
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
    return error_new("a report has no SQL; open the trace with ccviz view");
}

const struct view sql_view = {.name = "sql", .group = "Data", .operand = {"query"}, .run = refuse_sql};
