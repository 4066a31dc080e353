// Every tabular result: typed columns and rows. Sorting, trimming and the choice of columns are written here,
// once.
#pragma once

#include "base/error.h"
#include "base/intern.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_ID,       // an integer shown as it is: a tid, a line, a core
    COLUMN_COUNT,    // an integer shown with separators
    COLUMN_DURATION, // integer nanoseconds
    COLUMN_TIME,     // integer nanoseconds from time zero
    COLUMN_ADDRESS,  // an integer shown in hexadecimal
    COLUMN_BOOL,
    COLUMN_COLOR,   // 0xRRGGBB: a swatch for the eye, "#rrggbb" for programs
    COLUMN_PERCENT, // real; two decimals
    COLUMN_REAL,
};

enum column_flags {
    COLUMN_DETAIL = 1,      // for programs: left off the terminal and pictures unless asked for
    COLUMN_TREE = 2,        // indented by the row's depth
    COLUMN_SIGNED = 4,      // a change: the eye gets a + too
    COLUMN_JSON = 8,        // text that is a JSON value, and goes into JSON as that
    COLUMN_FLAT_KEY = 16,   // a dot in its key does not nest in JSON
    COLUMN_ALL_DIGITS = 32, // programs get a real to 15 digits, not 10
};

struct column {
    const char *key; // in JSON and CSV, and for --sort; "distance.smt" nests in JSON
    const char *title;
    enum column_type type;
    const char *help;
    unsigned flags;
};

// What a cell names, so that a front end can link to it.
enum subject_kind {
    SUBJECT_NONE,
    SUBJECT_THREAD,
    SUBJECT_FUNCTION,
};

struct cell {
    bool known;           // otherwise null
    uint8_t subject_kind; // enum subject_kind
    uint16_t carries;     // of a sum too large for `integer`: it is that, and this many times 2^63
    uint32_t subject;     // the thread's index in the model, or the function's id
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

#define CELL_NULL ((struct cell){0})

static inline struct cell cell_int(int64_t value)
{
    return (struct cell){.known = true, .integer = value};
}

static inline struct cell cell_wide(__int128 sum) // not negative
{
    return (struct cell){
        .known = true, .carries = MIN(sum >> 63, UINT16_MAX), .integer = (int64_t)(sum & INT64_MAX)};
}

static inline __int128 cell_wide_value(struct cell cell)
{
    return ((__int128)cell.carries << 63) + cell.integer;
}

static inline struct cell cell_int_if(bool known, int64_t value)
{
    return known ? cell_int(value) : CELL_NULL;
}

static inline struct cell cell_real(double value) // NAN and the infinities are null
{
    return (struct cell){.known = __builtin_isfinite(value), .real = value};
}

static inline struct cell cell_text(const char *text) // NULL is null; the table keeps its own copy
{
    return (struct cell){.known = text != NULL, .text = text};
}

// The same cell, standing for a thread or a function: cell_thread(thread, cell_text(name)).
static inline struct cell cell_thread(uint32_t thread, struct cell cell)
{
    cell.subject_kind = SUBJECT_THREAD;
    cell.subject = thread;
    return cell;
}

static inline struct cell cell_function(uint32_t function, struct cell cell)
{
    cell.subject_kind = SUBJECT_FUNCTION;
    cell.subject = function;
    return cell;
}

struct row {
    uint32_t id;    // what the row is about, in the query's terms: a thread, a function
    uint32_t depth; // in a tree, whose rows stand in depth-first order
    bool highlighted;
    uint32_t slot; // where its cells are
};

struct table_column {
    struct column is;
    ARRAY(struct cell) cells; // by slot; in a sparse column, those of `slots`
    bool is_sparse;           // its other cells are zero
    ARRAY(struct listed_slot { uint32_t slot; }) slots;
};

struct table {
    const char *key;   // in JSON
    const char *title; // for the eye; may be NULL
    ARRAY(struct table_column) columns;
    ARRAY(struct row) rows;
    size_t rows_left_out;
    bool never_trimmed; // its top rows alone would mislead, so a terminal gets them all
    bool fits_a_page;   // printed in 100 columns, even where there is no terminal to limit it
    size_t slots;
    struct strings texts;
};

// The table copies every string that it is given.
NEVER_NULL struct table *table_new(const char *key, const char *title, const struct column *columns,
                                   size_t count);
void table_free(struct table *table);
void table_release(struct table **table);

#define AUTO_TABLE AUTO(table_release)

// A row of one cell for each column from the first; the rest are null. The pointer lasts until the next row.
#define table_add(table, ...)                            \
    table_add_cells(table, (struct cell[]){__VA_ARGS__}, \
                    sizeof((struct cell[]){__VA_ARGS__}) / sizeof(struct cell))
NEVER_NULL struct row *table_add_cells(struct table *table, const struct cell *cells, size_t count);

// Keeps each column beside its value. One function names both, and is called for the heading and each row:
//
//     static void put_lock(struct row_writer *out, const struct lock *lock)
//     {
//         PUT(out, cell_int(lock->waits), "waits", "Waits", COLUMN_COUNT, "times that a thread blocked on
//         it");
//     }
//
//     put_lock(HEADING_OF(table), NULL);
//     array_each (lock, &locks)
//         put_lock(NEW_ROW_OF(table, 0), lock);
//
// The heading evaluates no value. Both calls must put the same columns.
struct row_writer {
    struct table *table;
    struct row *row; // NULL for the heading
    size_t column;   // the next
};

#define HEADING_OF(table) (&(struct row_writer){table})
#define NEW_ROW_OF(table, id) (&(struct row_writer){table, table_add_row(table, id)})
#define PUT(out, value, ...)                                           \
    ((out)->row                                                        \
         ? table_set((out)->table, (out)->row, (out)->column++, value) \
         : table_insert_column((out)->table, (out)->table->columns.count, &(struct column){__VA_ARGS__}))

void table_column_free(struct table_column *column);

void table_reserve_rows(struct table *table, size_t more); // which spares a large table its growing
NEVER_NULL struct row *table_add_row(struct table *table, uint32_t id); // of nulls

void table_insert_column(struct table *table, size_t position, const struct column *column); // of nulls
void table_set(struct table *table, const struct row *row, size_t column, struct cell cell);

// A last column of zeros, which takes memory only for the cells that are set. Set them in the order of their
// rows.
void table_add_sparse_column(struct table *table, const struct column *column);

struct cell sparse_cell(const struct table_column *column, uint32_t slot);

static inline struct cell column_cell(const struct table_column *column, const struct row *row)
{
    return column->is_sparse ? sparse_cell(column, row->slot) : column->cells.items[row->slot];
}

static inline struct cell table_get(const struct table *table, const struct row *row, size_t column)
{
    return column_cell(&table->columns.items[column], row);
}

// By key or title, whatever the case, with space, - and _ alike. -1 where there is none.
int table_find_column(const struct table *table, const char *name);

// `order` is a column's name, or a start of one that is unique; ":asc" or ":desc" may follow. Without them
// figures go down, and texts and ids up. Nulls come last, ties keep their order, and in a tree siblings are
// sorted.
MUST_CHECK struct ccviz_error *table_sort(struct table *table, const char *order);

// Keeps the columns that `list` names, with commas, in that order.
MUST_CHECK struct ccviz_error *table_choose_columns(struct table *table, const char *list);

void table_show_columns(struct table *table, const char *key_prefix); // clears their COLUMN_DETAIL
void table_keep_rows(struct table *table, size_t first, size_t count);
