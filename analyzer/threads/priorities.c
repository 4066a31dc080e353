// A switch gives only the kernel's priority, in which FIFO and round robin look alike, as do batch, idle and
// normal. The recorder tells them apart, but only as often as it looks.
#include "analyzer/threads/priorities.h"

enum {
    FIRST_NORMAL = 100,
    NICE_ZERO = 120,
};

static const struct column columns[] = {
    {"policy", "Policy", COLUMN_TEXT, "deadline; fifo or round-robin, else real-time; normal, batch or idle",
     COLUMN_DETAIL},
    {"priority", "Priority", COLUMN_ID, "the kernel's number, of which the lower runs first: 120 is nice 0",
     COLUMN_DETAIL},
    {"nice", "Nice", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"rt_priority", "Real-Time Priority", COLUMN_ID, "as chrt gives it", COLUMN_DETAIL},
};

static const char *policy_of(const char *seen, int priority)
{
    if (priority < 0)
        return "deadline";
    if (priority < FIRST_NORMAL)
        return strcmp(seen, "fifo") == 0 || strcmp(seen, "round-robin") == 0 ? seen : "real-time";
    return strcmp(seen, "batch") == 0 || strcmp(seen, "idle") == 0 ? seen : "normal";
}

void add_priority_columns(const struct model *model, struct table *table)
{
    size_t first = table->columns.count;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_insert_column(table, first + i, &columns[i]);
    array_each (row, &table->rows) {
        const struct thread *thread = &model->threads.items[row->id];
        const char *seen = model_text(model, thread->policy);
        int priority = thread->priority - PRIORITY_BIAS;
        bool known = thread->priority != PRIORITY_UNKNOWN;
        const struct cell cells[] = {
            cell_text(known   ? policy_of(seen, priority)
                      : *seen ? seen
                              : NULL),
            cell_int_if(known, priority),
            cell_int_if(priority >= FIRST_NORMAL, priority - NICE_ZERO),
            cell_int_if(priority >= 0 && priority < FIRST_NORMAL, FIRST_NORMAL - 1 - priority),
        };
        for (size_t i = 0; i < COUNT_OF(cells); i++)
            table_set(table, row, first + i, cells[i]);
        if (cells[0].known)
            table_show_columns(table, "policy");
        if (known)
            table_show_columns(table, "priority");
    }
}
