// The queries of the Threads View: its table, its chart, and what a thread was doing at an instant.
#pragma once

#include "analyzer/threads/kept_sums.h"
#include "analyzer/threads/thread_times.h"

struct ranked_thread {
    int64_t runnable_ns;
    uint32_t thread;
};

// For qsort: the order of the table's rows and of the chart's lanes, most runnable first.
int compare_by_runnable_time(const void *left, const void *right);

// Its table "threads" has a row for each listed thread, whose id is the thread's index, by the time that it
// ran or waited for a core. Its fields pool the waits of them all.
NEVER_NULL struct result *threads_query_keeping(const struct model *model, const struct selection *selection,
                                                struct kept_sums *kept); // may be NULL

static inline struct result *threads_query(const struct model *model, const struct selection *selection)
{
    return threads_query_keeping(model, selection, NULL);
}

enum threads_part {
    PART_OF_STATES,
    PART_OF_WAITS,
    PART_OF_BLOCKS,
    THREADS_PARTS,
};

// That table is too wide for a page, so the eye gets it in parts. NULL where it has none of the part's
// columns.
struct table *threads_table_part(const struct table *whole, enum threads_part part);

// One pixel column of a thread's row. Outside the thread's life the times fall short of the column's width.
struct state_column {
    int64_t ns[SHOWN_STATES];
};

// `columns` columns for each of the `count` threads, row by row, cut as column_start_ns cuts them. The caller
// frees them.
NEVER_NULL struct state_column *state_columns_query(const struct model *model,
                                                    const struct selection *selection,
                                                    const uint32_t *threads, size_t count, size_t columns);

// The same summed over all selected threads, as one row.
NEVER_NULL struct state_column *state_totals_query(const struct model *model,
                                                   const struct selection *selection, size_t columns);

// The stretch that holds the instant, whole. Its fields are "tid", "name", "state" (a key of state_names;
// null outside the thread's life), "start_ns", "end_ns", "duration_ns", "core", "previous_core", and
// "woken_by.name", "woken_by.tid", "preempted_by.name" and "preempted_by.tid". Its table "stack" has the
// frames at which the thread blocked, innermost first ("function", "module", "file", "line"), where they were
// recorded; a wait after a wake-up has those of the block before it. Of that block there are also the fields
// "reason", "kind", "lock", "interrupt" and "woken_at_ns", and the table "waker_stack". Of a wait for a core,
// or of the one after a block: "throttled_ns", and the table "behind" ("name", "tid", "core", "time_ns"),
// longest first.
NEVER_NULL struct result *stretch_query(const struct model *model, uint32_t thread, int64_t time_ns);

// A waker or a preempter as these results name it: a thread, "(interrupt)" or "(idle)", or nulls.
struct cause_cells {
    struct cell name, tid;
};

struct cause_cells cause_describe(const struct model *model, uint32_t cause, bool woke);
