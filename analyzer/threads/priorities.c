// A switch gives only the kernel's priority, so FIFO and round robin look alike, as do batch, idle and
// normal.
#include "analyzer/threads/priorities.h"

enum {
    FIRST_NORMAL = 100,
    NICE_ZERO = 120,
};

static const struct column columns[] = {
    {"policy", "Policy", COLUMN_TEXT,
     "at its last switch: deadline, real-time (FIFO or round robin) or normal"},
    {"priority", "Priority", COLUMN_ID, "the kernel's number, of which the lower runs first: 120 is nice 0"},
    {"nice", "Nice", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"rt_priority", "Real-Time Priority", COLUMN_ID, "as chrt gives it", COLUMN_DETAIL},
};

void add_priority_columns(const struct model *model, struct table *table)
{
    size_t first = table->columns.count;
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_insert_column(table, first + i, &columns[i]);
    array_each (row, &table->rows) {
        if (model->threads.items[row->id].priority == PRIORITY_UNKNOWN)
            continue;
        int priority = model->threads.items[row->id].priority - PRIORITY_BIAS;
        bool is_normal = priority >= FIRST_NORMAL, is_real_time = priority >= 0 && !is_normal;
        table_set(table, row, first,
                  cell_text(is_normal      ? "normal"
                            : is_real_time ? "real-time"
                                           : "deadline"));
        table_set(table, row, first + 1, cell_int(priority));
        table_set(table, row, first + 2, cell_int_if(is_normal, priority - NICE_ZERO));
        table_set(table, row, first + 3, cell_int_if(is_real_time, FIRST_NORMAL - 1 - priority));
        any = true;
    }
    for (size_t i = 0; !any && i < COUNT_OF(columns); i++)
        table->columns.items[first + i].is.flags |= COLUMN_DETAIL;
}
