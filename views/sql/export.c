// Builds the database in a scratch file, since SQLite cannot write to a stream, and then copies it there.
#include "views/sql/export.h"

#include "views/sql/database.h"

#include <glib.h>
#include <unistd.h>

// `format` is sqlite3_mprintf's, which quotes names with %w and texts with %Q.
static struct ccviz_error *execute(sqlite3 *connection, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *statements = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (!statements)
        out_of_memory();
    int status = sqlite3_exec(connection, statements, NULL, NULL, NULL);
    sqlite3_free(statements);
    if (status == SQLITE_OK)
        return NULL;
    return error_new("cannot build the database in %s: %s; TMPDIR chooses another folder", g_get_tmp_dir(),
                     sqlite3_errmsg(connection));
}

static struct ccviz_error *copy_relation(struct database *database, const struct relation *relation,
                                         const struct question *question, struct result *notes)
{
    AUTO_ARRAY column_list columns = {0};
    AUTO_ERROR struct ccviz_error *unreadable =
        relation_columns(relation, question, &database->names, &columns);
    if (unreadable) {
        result_warn(notes, "the table %s is left out: %s", relation->name, unreadable->message);
        return NULL;
    }
    AUTO_BUFFER struct buffer definitions = {0};
    add_column_definitions(&definitions, &columns);
    return execute(database->connection,
                   "CREATE TABLE copy.\"%w\"(%s); INSERT INTO copy.\"%w\" SELECT * FROM main.\"%w\"",
                   relation->name, definitions.bytes, relation->name, relation->name);
}

struct ccviz_error *export_sqlite(FILE *stream, const struct model *model, const struct selection *selection,
                                  struct result *notes)
{
    struct question question = {model, selection};
    AUTO_DATABASE struct database database = {0};
    TRY(database_open(&database, &question, ""));
    g_autofree char *path = NULL;
    AUTO_CLOSE int scratch = g_file_open_tmp("ccviz-XXXXXX", &path, NULL);
    if (scratch < 0)
        return error_new("cannot make a scratch file in %s; TMPDIR chooses another folder", g_get_tmp_dir());
    struct ccviz_error *error = execute(database.connection,
                                        "ATTACH %Q AS copy; PRAGMA copy.journal_mode = OFF; "
                                        "PRAGMA copy.synchronous = OFF",
                                        path);
    unlink(path);
    TRY(error);
    array_each (relation, &database.relations)
        if (!relation->view)
            TRY(copy_relation(&database, relation, &question, notes));

    char block[1 << 16];
    ssize_t size;
    while ((size = read(scratch, block, sizeof block)) > 0)
        fwrite(block, 1, size, stream);
    return size < 0 ? error_errno("cannot read the scratch file in %s", g_get_tmp_dir()) : NULL;
}
