// A relation is a table that SQL reads: a cursor over the model, and the columns of its current row.
#pragma once

#include "analyzer/events/lives.h"
#include "analyzer/threads/states.h"
#include "events/log/cursor.h"
#include "views/view.h"

#define NO_KEY INT64_MIN
#define THREAD_HELP "threads.id"

enum {
    RELATION_KEYS = 2
};

// One pass over a relation. It may give more rows than the limits ask for, since SQLite checks each again.
struct relation_scan {
    const struct relation *relation;
    const struct question *question;
    const struct model *model;
    struct interval range;       // rows that overlap it
    int64_t keys[RELATION_KEYS]; // the values asked of the relation's key columns, or NO_KEY
    const char *subject;         // a view's third argument; may be NULL

    // The relation's own state, all zeros at first.
    const void *row;
    struct interval window;
    size_t index, depth;
    union {
        struct slice_cursor slices;
        struct stay_cursor stays;
        struct wake_cursor wakes;
        struct migration_cursor migrations;
        struct sample_cursor samples;
        struct mark_cursor marks;
        struct {
            struct state_walk walk;
            struct stretch stretch;
        };
    };
    bool is_reading; // one of those cursors is open
    struct event_cursor *events;
    struct lives lives;
    struct result *result;
    struct buffer text; // for the cell being made
};

// Takes a row's columns one by one, and evaluates only those that it wants.
struct column_sink {
    // Given a null cell for the heading.
    void (*take)(struct column_sink *sink, const struct column *column, struct cell cell);
    bool is_heading, wants_one;
    size_t wanted, next;
};

// SQL_COLUMN(sink, cell_int(wake->time_ns), "time_ns", NULL, COLUMN_TIME, "when it was woken");
#define SQL_COLUMN(sink, value, ...)                       \
    ((sink)->wants_one && (sink)->next++ != (sink)->wanted \
         ? (void)0                                         \
         : (sink)->take(sink, &(struct column){__VA_ARGS__}, (sink)->is_heading ? CELL_NULL : (value)))

struct relation {
    const char *name, *help;
    const char *times[2];            // the columns that bound a row in time: limits on them narrow the range
    const char *keys[RELATION_KEYS]; // the columns whose value `start` and `next` can look up
    double rows;                     // about how many, for the planner
    struct ccviz_error *(*start)(struct relation_scan *scan); // may be NULL
    bool (*next)(struct relation_scan *scan);                 // moves to the next row
    void (*put)(struct column_sink *sink, struct relation_scan *scan);

    // Where the columns are known only from an answer: gets one, for the heading. May be NULL.
    struct ccviz_error *(*probe)(struct relation_scan *scan);
    const struct view *view;
    const char *table;      // of that view's result; NULL for its main one
    const char *event_name; // of the one kind that it lists
};

typedef ARRAY(struct relation) relation_list;
typedef ARRAY(struct column) column_list;

void relation_scan_close(struct relation_scan *scan);

#define AUTO_RELATION_SCAN AUTO(relation_scan_close)

// Its columns, with names that SQL can tell apart. Their texts are kept in `texts`.
MUST_CHECK struct ccviz_error *relation_columns(const struct relation *relation,
                                                const struct question *question, struct strings *texts,
                                                column_list *columns);

// Whether the selection keeps a row of this thread or core. Only --thread, --process and --core leave any
// out.
bool scan_keeps_thread(const struct relation_scan *scan, uint32_t thread);
bool scan_keeps_core(const struct relation_scan *scan, unsigned core);

struct cell cell_core(unsigned core); // null for NO_CORE
bool is_thread_id(const struct model *model, int64_t thread);
struct cell cell_thread_id(const struct model *model, uint32_t thread); // null for idle and unknown ones

// Moves scan->index through [first, end), or to just the key where there is one.
bool scan_next_index(struct relation_scan *scan, int64_t key, size_t first, size_t end);

void add_schedule_relations(relation_list *relations, const struct model *model);
void add_sample_relations(relation_list *relations, const struct model *model);
void add_event_relations(relation_list *relations, const struct model *model);

// One for each view, and one for each word of `query` that names a view's table, as summary_insights.
void add_view_relations(relation_list *relations, struct strings *names, const char *query);

const struct relation *relation_named(const relation_list *relations, const char *name); // or NULL
