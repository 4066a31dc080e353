// SQLite's virtual table interface, over a relation.
#include "views/sql/virtual_table.h"

#include "base/text.h"

// What the plan does with each value that SQLite passes to a scan. A plan is a string of these.
enum use {
    USE_NONE,
    USE_EARLIEST = '>',
    USE_LATEST = '<',
    USE_INSTANT = '=',
    USE_FIRST_KEY = '0', // and those after it
    USE_START_ARGUMENT = 'a',
    USE_END_ARGUMENT,
    USE_SUBJECT_ARGUMENT,
};

// The arguments of a table-valued function are hidden columns, after the others.
#define ARGUMENT_COLUMNS "arg_start_ns HIDDEN, arg_end_ns HIDDEN, arg_subject HIDDEN"

struct registration {
    struct relation relation;
    const struct question *question;
    struct strings *warnings;
};

struct virtual_table {
    sqlite3_vtab base;
    const struct registration *is;
    column_list columns;
    struct strings texts;
};

struct virtual_cursor {
    sqlite3_vtab_cursor base;
    struct relation_scan scan;
    bool has_row;
    struct buffer valid_text;
};

const char *sql_type_of(enum column_type type)
{
    if (type == COLUMN_TEXT)
        return "TEXT";
    return type == COLUMN_REAL || type == COLUMN_PERCENT ? "REAL" : "INTEGER";
}

void add_column_definitions(struct buffer *out, const column_list *columns)
{
    array_each (column, columns) {
        char *definition = sqlite3_mprintf("%s\"%w\" %s", column == columns->items ? "" : ", ", column->key,
                                           sql_type_of(column->type));
        if (!definition)
            out_of_memory();
        buffer_text(out, definition);
        sqlite3_free(definition);
    }
}

static int fail(struct ccviz_error *error, char **message)
{
    sqlite3_free(*message);
    *message = sqlite3_mprintf("%s", error->message);
    ccviz_error_free(error);
    return SQLITE_ERROR;
}

static int disconnect_table(sqlite3_vtab *base)
{
    struct virtual_table *table = (struct virtual_table *)base;
    array_free(&table->columns);
    strings_free(&table->texts);
    free(table);
    return SQLITE_OK;
}

static int connect_table(sqlite3 *connection, void *context, int count, const char *const *words,
                         sqlite3_vtab **made, char **message)
{
    (void)count, (void)words;
    struct virtual_table *table = allocate(1, sizeof *table);
    table->is = context;
    struct ccviz_error *error =
        relation_columns(&table->is->relation, table->is->question, &table->texts, &table->columns);
    AUTO_BUFFER struct buffer declaration = {0};
    buffer_text(&declaration, "CREATE TABLE x(");
    add_column_definitions(&declaration, &table->columns);
    buffer_text(&declaration, ", " ARGUMENT_COLUMNS ")");
    int status = error ? fail(error, message) : sqlite3_declare_vtab(connection, declaration.bytes);
    if (status == SQLITE_OK)
        *made = &table->base;
    else
        disconnect_table(&table->base);
    return status;
}

static bool is_named(const char *name, const char *wanted)
{
    return wanted && strcmp(name, wanted) == 0;
}

static enum use use_of(const struct virtual_table *table, const struct sqlite3_index_constraint *limit)
{
    const struct relation *relation = &table->is->relation;
    bool is_equal = limit->op == SQLITE_INDEX_CONSTRAINT_EQ;
    if (limit->iColumn < 0)
        return USE_NONE;
    if ((size_t)limit->iColumn >= table->columns.count)
        return is_equal ? USE_START_ARGUMENT + limit->iColumn - (int)table->columns.count : USE_NONE;
    const char *name = table->columns.items[limit->iColumn].key;
    for (int key = 0; key < RELATION_KEYS; key++)
        if (is_equal && is_named(name, relation->keys[key]))
            return USE_FIRST_KEY + key;
    if (!is_named(name, relation->times[0]) && !is_named(name, relation->times[1]))
        return USE_NONE;
    if (limit->op == SQLITE_INDEX_CONSTRAINT_GT || limit->op == SQLITE_INDEX_CONSTRAINT_GE)
        return USE_EARLIEST;
    if (limit->op == SQLITE_INDEX_CONSTRAINT_LT || limit->op == SQLITE_INDEX_CONSTRAINT_LE)
        return USE_LATEST;
    return is_equal ? USE_INSTANT : USE_NONE;
}

// Limits on both sides of time, as in a join by overlap, leave few rows. A key of a timed relation still
// reads all of the trace's time, so it is no reason to make that relation a join's inner loop.
static double share_read(const struct relation *relation, const char *plan)
{
    bool has_earliest = strpbrk(plan, ">=a"), has_latest = strpbrk(plan, "<=b"),
         has_key = strpbrk(plan, "01");
    if (has_key && !relation->times[0])
        return 0;
    double share = has_key ? 0.5 : 1;
    if (has_earliest && has_latest)
        return share * 1e-6;
    return has_earliest || has_latest ? share / 2 : share;
}

static int plan_scan(sqlite3_vtab *base, sqlite3_index_info *index)
{
    const struct virtual_table *table = (struct virtual_table *)base;
    AUTO_BUFFER struct buffer plan = {0};
    for (int i = 0; i < index->nConstraint; i++) {
        enum use use = use_of(table, &index->aConstraint[i]);
        if (use >= USE_START_ARGUMENT && !index->aConstraint[i].usable)
            return SQLITE_CONSTRAINT;
        if (!use || !index->aConstraint[i].usable)
            continue;
        buffer_u8(&plan, use);
        index->aConstraintUsage[i] =
            (struct sqlite3_index_constraint_usage){(int)plan.size, use >= USE_START_ARGUMENT};
    }
    index->idxStr = sqlite3_mprintf("%s", buffer_string(&plan));
    index->needToFreeIdxStr = true;
    double rows = 1 + table->is->relation.rows * share_read(&table->is->relation, buffer_string(&plan));
    index->estimatedCost = rows;
    index->estimatedRows = (sqlite3_int64)rows;
    return index->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **made)
{
    (void)base;
    *made = allocate(1, sizeof(struct virtual_cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    relation_scan_close(&cursor->scan);
    buffer_free(&cursor->valid_text);
    free(cursor);
    return SQLITE_OK;
}

static bool is_number(sqlite3_value *value)
{
    int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

// SQLite checks no argument again, so one that was passed over would give an answer to another question.
static struct ccviz_error *check_argument(const struct relation *relation, enum use use, sqlite3_value *value)
{
    if (use < USE_START_ARGUMENT || sqlite3_value_type(value) == SQLITE_NULL)
        return NULL;
    if (use == USE_SUBJECT_ARGUMENT)
        return relation->view
                   ? NULL
                   : error_usage("%s takes no third argument; choose its rows with WHERE", relation->name);
    if (!relation->view && !relation->times[0])
        return error_usage("%s has no times, so it takes no range", relation->name);
    if (is_number(value))
        return NULL;
    return error_usage("'%s' is no time: give nanoseconds or NULL, as in %s(2e9, 3.5e9)",
                       (const char *)sqlite3_value_text(value) ?: "", relation->name);
}

// `limits` is narrowed with a nanosecond to spare, which covers fractions and both kinds of inequality.
static void apply(struct relation_scan *scan, struct interval *limits, enum use use, sqlite3_value *value)
{
    if (use == USE_SUBJECT_ARGUMENT) {
        scan->subject = (const char *)sqlite3_value_text(value);
        return;
    }
    if (!is_number(value))
        return;
    int64_t number = sqlite3_value_int64(value), time_ns = CLAMP_TO(number, -1, scan->model->end_ns + 1);
    if (use == USE_START_ARGUMENT)
        scan->range.start_ns = MAX(scan->range.start_ns, time_ns);
    if (use == USE_END_ARGUMENT)
        scan->range.end_ns = MIN(scan->range.end_ns, time_ns);
    if (use == USE_EARLIEST || use == USE_INSTANT)
        limits->start_ns = MAX(limits->start_ns, time_ns - 1);
    if (use == USE_LATEST || use == USE_INSTANT)
        limits->end_ns = MIN(limits->end_ns, time_ns + 1);
    if (use >= USE_FIRST_KEY && use < USE_FIRST_KEY + RELATION_KEYS)
        scan->keys[use - USE_FIRST_KEY] = MAX(number, -1);
}

// A row must overlap the range, end after limits.start_ns and start before limits.end_ns. Where these leave
// no time in common, a long row may still meet them all, and then it holds the range's instant nearest to
// them.
static struct interval narrowed(struct interval range, struct interval limits)
{
    int64_t end_ns = CLAMP_TO(limits.end_ns, range.start_ns + 1, range.end_ns);
    return (struct interval){CLAMP_TO(limits.start_ns, range.start_ns, end_ns - 1), end_ns};
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    struct relation_scan *scan = &cursor->scan;
    cursor->has_row = scan->relation->next(scan);
    struct ccviz_error *error =
        !cursor->has_row && scan->events ? event_log_check(facts_log(&scan->model->facts)) : NULL;
    return error ? fail(error, &base->pVtab->zErrMsg) : SQLITE_OK;
}

static struct ccviz_error *start_relation(const struct registration *is, struct relation_scan *scan)
{
    if (is->relation.start)
        TRY(is->relation.start(scan));
    if (!scan->result)
        return NULL;
    array_each (warning, &scan->result->warnings) {
        AUTO_FREE char *named = string_format("%s: %s", is->relation.name, *warning);
        strings_intern(is->warnings, named);
    }
    return NULL;
}

static int start_scan(sqlite3_vtab_cursor *base, int number, const char *plan, int count,
                      sqlite3_value **values)
{
    (void)number;
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    const struct registration *is = ((struct virtual_table *)base->pVtab)->is;
    const struct selection *selection = is->question->selection;
    struct relation_scan *scan = &cursor->scan;
    relation_scan_close(scan);
    *scan = (struct relation_scan){&is->relation,
                                   is->question,
                                   is->question->model,
                                   {selection->start_ns, selection->end_ns},
                                   {NO_KEY, NO_KEY}};
    struct interval limits = ALL_TIME;
    cursor->has_row = false;
    for (int i = 0; i < count; i++) {
        struct ccviz_error *error = check_argument(&is->relation, plan[i], values[i]);
        if (error)
            return fail(error, &base->pVtab->zErrMsg);
        apply(scan, &limits, plan[i], values[i]);
    }
    if (scan->range.start_ns >= scan->range.end_ns)
        return SQLITE_OK;
    scan->range = narrowed(scan->range, limits);
    struct ccviz_error *error = start_relation(is, scan);
    return error ? fail(error, &base->pVtab->zErrMsg) : next_row(base);
}

static int is_past_end(sqlite3_vtab_cursor *base)
{
    return !((struct virtual_cursor *)base)->has_row;
}

struct value_sink {
    struct column_sink sink;
    struct virtual_cursor *cursor;
    const char *key; // where the row's columns may differ from those declared, the one wanted
    sqlite3_context *context;
    uint64_t hash;
};

static bool is_same_key(const char *declared, const char *key)
{
    while (*key && *declared == (*key == '.' ? '_' : *key))
        declared++, key++;
    return !*declared && !*key;
}

static void give_value(struct column_sink *sink, const struct column *column, struct cell cell)
{
    struct value_sink *to = (struct value_sink *)sink;
    if (!cell.known || (to->key && !is_same_key(to->key, column->key)))
        return;
    if (column->type == COLUMN_TEXT) {
        struct buffer *text = &to->cursor->valid_text;
        buffer_clear(text);
        text_add_valid(text, cell.text);
        sqlite3_result_text64(to->context, buffer_string(text), text->size, SQLITE_TRANSIENT,
                              SQLITE_UTF8); // NOLINT(performance-no-int-to-ptr)
    } else if (column->type == COLUMN_REAL || column->type == COLUMN_PERCENT) {
        sqlite3_result_double(to->context, cell.real);
    } else {
        sqlite3_result_int64(to->context, cell.integer);
    }
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    const column_list *columns = &((struct virtual_table *)base->pVtab)->columns;
    if ((size_t)column >= columns->count)
        return SQLITE_OK;
    const struct relation *relation = cursor->scan.relation;
    struct value_sink to = {{give_value, .wants_one = !relation->view, .wanted = column},
                            cursor,
                            relation->view ? columns->items[column].key : NULL,
                            context};
    relation->put(&to.sink, &cursor->scan);
    return SQLITE_OK;
}

static void hash_value(struct column_sink *sink, const struct column *column, struct cell cell)
{
    struct value_sink *to = (struct value_sink *)sink;
    uint64_t words[] = {to->hash, cell.known, 0};
    if (cell.known)
        words[2] =
            column->type == COLUMN_TEXT ? hash_bytes(cell.text, strlen(cell.text)) : (uint64_t)cell.integer;
    to->hash = hash_bytes(words, sizeof words);
}

// SQLite may answer `a OR b` by two scans, and tells by the rowid which rows the first gave already. So the
// rowid depends on the row's values alone.
static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    struct virtual_cursor *cursor = (struct virtual_cursor *)base;
    struct value_sink to = {{hash_value}};
    cursor->scan.relation->put(&to.sink, &cursor->scan);
    *rowid = (sqlite3_int64)to.hash;
    return SQLITE_OK;
}

void virtual_table_register(sqlite3 *connection, const struct relation *relation,
                            const struct question *question, struct strings *warnings)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = plan_scan,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_scan,
        .xNext = next_row,
        .xEof = is_past_end,
        .xColumn = read_column,
        .xRowid = read_rowid,
    };
    struct registration *registration = allocate(1, sizeof *registration);
    *registration = (struct registration){*relation, question, warnings};
    if (sqlite3_create_module_v2(connection, relation->name, &module, registration, free) != SQLITE_OK)
        out_of_memory();
}
