// What the user asks of a table by its columns' names: an order of rows, a choice of columns.
#include "base/table.h"
#include "base/text.h"

#include <ctype.h>

static int fold(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool names(const char *name, const char *full, bool start_is_enough)
{
    if (!full)
        return false;
    for (; *name; name++, full++)
        if (fold(*name) != fold(*full))
            return false;
    return start_is_enough || !*full;
}

static int find(const struct table *table, const char *name, bool start_is_enough)
{
    int found = -1;
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i].is;
        if (!start_is_enough && strcmp(name, column->key) == 0)
            return i;
        if (names(name, column->key, start_is_enough) || names(name, column->title, start_is_enough)) {
            if (found >= 0 && start_is_enough)
                return -1;
            found = found < 0 ? (int)i : found;
        }
    }
    return found;
}

int table_find_column(const struct table *table, const char *name)
{
    return find(table, name, false);
}

static struct ccviz_error *column_named(const struct table *table, const char *name, int *index)
{
    *index = find(table, name, false);
    if (*index < 0)
        *index = find(table, name, true);
    if (*index >= 0)
        return NULL;
    AUTO_BUFFER struct buffer keys = {0};
    array_each (column, &table->columns)
        buffer_printf(&keys, "%s%s", keys.size ? ", " : "", column->is.key);
    return error_usage("'%s' names no one column; the columns are %s", name, buffer_string(&keys));
}

// Whatever the case, and with numbers by their size: "Alpha", "worker-2", "Worker-10".
static int compare_names(const char *left, const char *right)
{
    const char *a = left, *b = right;
    while (*a || *b) {
        size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
        if (!a_digits || !b_digits) {
            int order = tolower((unsigned char)*a++) - tolower((unsigned char)*b++);
            if (order)
                return COMPARE(order, 0);
            continue;
        }
        size_t a_zeros = strspn(a, "0"), b_zeros = strspn(b, "0");
        int order = COMPARE(a_digits - a_zeros, b_digits - b_zeros)
                        ?: memcmp(a + a_zeros, b + b_zeros, a_digits - a_zeros);
        if (order)
            return COMPARE(order, 0);
        a += a_digits;
        b += b_digits;
    }
    return COMPARE(strcmp(left, right), 0);
}

struct ordering {
    const struct table_column *column;
    int direction;
    const struct row *rows;
    const size_t *parents; // of each row; SIZE_MAX for a root
};

// By parent first, so that one sort orders every family of a tree.
static int compare_rows(const void *left, const void *right, void *context)
{
    const struct ordering *by = context;
    size_t i = *(const size_t *)left, j = *(const size_t *)right;
    if (by->parents[i] != by->parents[j])
        return COMPARE(by->parents[i], by->parents[j]);
    struct cell a = column_cell(by->column, &by->rows[i]), b = column_cell(by->column, &by->rows[j]);
    if (!a.known || !b.known)
        return COMPARE(b.known, a.known) ?: COMPARE(i, j);
    enum column_type type = by->column->is.type;
    int order = type == COLUMN_TEXT                             ? compare_names(a.text, b.text)
                : type == COLUMN_REAL || type == COLUMN_PERCENT ? COMPARE(a.real, b.real)
                                                                : COMPARE(a.integer, b.integer);
    return order * by->direction ?: COMPARE(i, j);
}

static void sort_rows(struct table *table, const struct table_column *column, int direction)
{
    size_t count = table->rows.count;
    AUTO_FREE struct row *rows = STEAL(table->rows.items);
    AUTO_FREE size_t *parents = allocate(count, sizeof *parents), *order = allocate(count, sizeof *order);
    AUTO_FREE size_t *sizes = allocate(count, sizeof *sizes),
                     *next_place = allocate(count, sizeof *next_place);
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
        parents[i] = i - 1;
        while (parents[i] != SIZE_MAX && rows[parents[i]].depth >= rows[i].depth)
            parents[i] = parents[parents[i]];
    }
    for (size_t i = count; i--;) {
        sizes[i]++;
        if (parents[i] != SIZE_MAX)
            sizes[parents[i]] += sizes[i];
    }
    qsort_r(order, count, sizeof *order, compare_rows, &(struct ordering){column, direction, rows, parents});

    // The roots sorted last. Placing them first puts every parent before its children.
    size_t first_root = 0, next_root_place = 0;
    while (first_root < count && parents[order[first_root]] != SIZE_MAX)
        first_root++;
    table->rows.items = allocate(table->rows.capacity, sizeof *rows);
    for (size_t n = 0; n < count; n++) {
        size_t i = order[(first_root + n) % count];
        size_t *place = parents[i] == SIZE_MAX ? &next_root_place : &next_place[parents[i]];
        table->rows.items[*place] = rows[i];
        next_place[i] = *place + 1;
        *place += sizes[i];
    }
}

struct ccviz_error *table_sort(struct table *table, const char *order)
{
    bool up = ends_with(order, ":asc"), down = ends_with(order, ":desc");
    AUTO_FREE char *name =
        string_copy_part(order, up || down ? (size_t)(strrchr(order, ':') - order) : strlen(order));
    int index;
    TRY(column_named(table, name, &index));
    const struct table_column *column = &table->columns.items[index];
    enum column_type type = column->is.type;
    if (!up && !down)
        up = type == COLUMN_TEXT || type == COLUMN_ID || type == COLUMN_TIME || type == COLUMN_ADDRESS;
    sort_rows(table, column, up ? 1 : -1);
    return NULL;
}

struct ccviz_error *table_choose_columns(struct table *table, const char *list)
{
    AUTO_FREE char *copy = string_copy(list);
    size_t chosen = 0;
    for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
        int index;
        TRY(column_named(table, name + strspn(name, " "), &index));
        if ((size_t)index < chosen)
            continue;
        struct table_column moved = table->columns.items[index];
        moved.is.flags &= ~COLUMN_DETAIL;
        table->columns.items[index] = table->columns.items[chosen];
        table->columns.items[chosen++] = moved;
    }
    while (table->columns.count > chosen)
        table_column_free(&table->columns.items[--table->columns.count]);
    return NULL;
}
