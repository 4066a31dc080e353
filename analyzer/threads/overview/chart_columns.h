// A chart's columns, and the part of them that a thread overview fills.
#pragma once

#include "analyzer/threads/overview/thread_overview.h"
#include "base/column_grid.h"

struct detailed_column;

struct served {
    unsigned level;
    struct interval during;
};

// Every selected thread's row of a chart. Where threads are few and busy, one sweep so serves its lanes, its
// totals, and a later chart of the same columns and cores. All zeros is none.
struct thread_rows {
    const struct model *model;
    struct interval range;
    size_t column_count;
    bool is_detailed;
    ARRAY(uint32_t) threads;
    struct detailed_column *columns; // by thread and column
};

void thread_rows_free(struct thread_rows *rows);

struct chart_columns {
    struct column_grid grid;
    const struct thread_overview *overview; // NULL where it is of no use
    // Columns are no narrower than blocks, so each edge but the first and the last has moved to the nearest
    // edge of a block. That is at most half a column away.
    bool is_on_blocks;
    struct served served[3];         // by blocks, and before and after them by stretches. Any may be empty
    struct interval rest[2];         // for the caller to read from the trace
    struct thread_rows *shared_rows; // may be NULL
};

// Over the selection's range. `overview` may be NULL.
struct chart_columns chart_columns_new(const struct thread_overview *overview,
                                       const struct selection *selection, size_t count);
void chart_columns_free(struct chart_columns *columns); // accepts all zeros

#define AUTO_CHART_COLUMNS AUTO(chart_columns_free)

// Each of these adds what is served.

// `rows` is by thread and column.
void overview_add_states(const struct chart_columns *columns, bool is_detailed, const uint32_t *threads,
                         size_t count, struct detailed_column *rows);

// The selected threads' running and waiting: by column, and by index in model->threads.
void overview_add_runnable(const struct chart_columns *columns, bool is_detailed,
                           const struct selection *selection, struct detailed_column *totals,
                           int64_t *threads_ns);

// Their time on the selected cores. `ns` is by thread, column and slot.
void overview_add_running(const struct chart_columns *columns, const uint16_t *slot_of_core, size_t slots,
                          const uint32_t *threads, size_t count, int64_t *ns);
