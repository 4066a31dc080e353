// Searches, roots and folds a table's rows.
#include "viewer/server/outline.h"

#include "analyzer/profile/names.h"
#include "render/terminal/print.h"

#define NO_ROW SIZE_MAX

// One for each of the table's rows.
struct branch {
    size_t parent, end; // its subtree is the rows from itself up to `end`
    uint32_t key;
    bool matches; // it or a row above it
    bool leads_to_match, forced_open;
};

uint32_t path_key(uint32_t parent_key, uint64_t step)
{
    return (uint32_t)hash_mix(parent_key, step) ?: 1;
}

static struct branch *branches_of(const struct table *table)
{
    const struct row *rows = table->rows.items;
    struct branch *branches = allocate(table->rows.count, sizeof *branches);
    for (size_t i = 0; i < table->rows.count; i++) {
        size_t parent = i - 1;
        while (parent != NO_ROW && rows[parent].depth >= rows[i].depth)
            parent = branches[parent].parent;
        struct cell name =
            table->columns.items[0].is.flags & COLUMN_TREE ? table_get(table, &rows[i], 0) : CELL_NULL;
        uint64_t step = name.known ? hash_bytes(name.text, strlen(name.text)) ^ rows[i].id : rows[i].slot;
        branches[i] =
            (struct branch){parent, i + 1, path_key(parent == NO_ROW ? 0 : branches[parent].key, step)};
    }
    for (size_t i = table->rows.count; i--;)
        if (branches[i].parent != NO_ROW)
            branches[branches[i].parent].end = MAX(branches[branches[i].parent].end, branches[i].end);
    return branches;
}

// A thread is searched by what it is called, not by who woke it or what it ran.
static bool is_searched(const struct table *table, const struct column *column)
{
    if (column->flags & COLUMN_DETAIL || (column->type != COLUMN_TEXT && column->type != COLUMN_ID))
        return false;
    return strcmp(table->key, "threads") != 0 || strcmp(column->key, "name") == 0 ||
           strcmp(column->key, "process") == 0 || strncmp(column->key, "tid", strlen("tid")) == 0;
}

static bool row_matches(const struct table *table, const struct row *row, const char *search,
                        struct buffer *scratch)
{
    array_each (column, &table->columns) {
        struct cell cell = column_cell(column, row);
        if (!cell.known || !is_searched(table, &column->is))
            continue;
        buffer_clear(scratch);
        print_cell(scratch, &column->is, cell);
        if (search_finds(search, buffer_string(scratch)))
            return true;
    }
    return false;
}

// Gives the number of distinct ids found.
static size_t mark_matches(const struct table *table, struct branch *branches, const char *search)
{
    AUTO_BUFFER struct buffer scratch = {0};
    AUTO(map_free) struct map ids = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        bool found = *search && row_matches(table, &table->rows.items[i], search, &scratch);
        if (found && table->rows.items[i].id != NO_FUNCTION)
            map_put(&ids, table->rows.items[i].id, 0);
        size_t above = branches[i].parent;
        branches[i].matches = !*search || found || (above != NO_ROW && branches[above].matches);
        for (; found && above != NO_ROW && !branches[above].leads_to_match; above = branches[above].parent)
            branches[above].leads_to_match = true;
    }
    return ids.count;
}

static size_t row_with_key(const struct table *table, const struct branch *branches, int64_t key)
{
    for (size_t i = 0; key > 0 && i < table->rows.count; i++)
        if (branches[i].key == key)
            return i;
    return NO_ROW;
}

// Of a function's several places in a tree, the one with the largest first percentage.
static size_t heaviest_with_id(const struct table *table, int64_t id, size_t first, size_t end)
{
    size_t weight = 0, heaviest = NO_ROW;
    while (weight < table->columns.count && table->columns.items[weight].is.type != COLUMN_PERCENT)
        weight++;
    for (size_t i = first; i < end; i++) {
        if (table->rows.items[i].id != id)
            continue;
        if (heaviest == NO_ROW || (weight < table->columns.count &&
                                   table_get(table, &table->rows.items[i], weight).real >
                                       table_get(table, &table->rows.items[heaviest], weight).real))
            heaviest = i;
    }
    return heaviest;
}

// Among the siblings from `first` up to `end`.
static size_t hot_sibling(const struct table *table, const struct branch *branches, size_t first, size_t end)
{
    for (size_t i = first; i < end; i = branches[i].end)
        if (table->rows.items[i].highlighted)
            return i;
    return NO_ROW;
}

// Returns its last row.
static size_t follow_hot_path(const struct table *table, const struct branch *branches, size_t root,
                              int64_t from_key, key_list *path)
{
    size_t top = root != NO_ROW ? root : hot_sibling(table, branches, 0, table->rows.count), last = NO_ROW;
    for (size_t step = from_key ? row_with_key(table, branches, from_key) : top; step != NO_ROW;
         step = hot_sibling(table, branches, step + 1, branches[step].end)) {
        array_push(path, branches[step].key);
        last = step;
    }
    return last;
}

struct outline outline_new(const struct table *table, const struct request *request)
{
    struct outline outline = {.found = NO_ROW, .node = NO_ROW};
    AUTO_FREE struct branch *branches = branches_of(table);
    outline.match_count = mark_matches(table, branches, request->search);
    size_t root = row_with_key(table, branches, request->root);
    size_t hot_end = follow_hot_path(table, branches, root, request->hot, &outline.hot_path);
    size_t first = root == NO_ROW ? 0 : root, end = root == NO_ROW ? table->rows.count : branches[root].end;
    size_t node = row_with_key(table, branches, request->node), goal = hot_end;
    if (request->find != NOT_GIVEN)
        goal = node != NO_ROW && table->rows.items[node].id == request->find
                   ? node
                   : heaviest_with_id(table, request->find, first, end);
    for (size_t above = goal; above != NO_ROW && (above = branches[above].parent) != NO_ROW;) {
        branches[above].forced_open = true;
        array_push(&outline.opened, branches[above].key);
    }

    for (size_t i = first; i < end;) {
        const struct branch *branch = &branches[i];
        bool is_shown = branch->matches || branch->leads_to_match;
        bool is_open = request->unfold || branch->forced_open || branch->leads_to_match ||
                       id_list_has(&request->open, branch->key);
        if (is_shown) {
            outline.found = i == goal ? outline.rows.count : outline.found;
            outline.node = i == node ? outline.rows.count : outline.node;
            array_push(&outline.rows, {table->rows.items[i], branch->key, branch->end > i + 1, is_open});
            array_last(&outline.rows)->row.depth -= table->rows.items[first].depth;
        }
        i = is_shown && is_open ? i + 1 : branch->end;
    }
    return outline;
}

void outline_free(struct outline *outline)
{
    array_free(&outline->rows);
    array_free(&outline->hot_path);
    array_free(&outline->opened);
}
