// The columns that the views of a profile share.
#include "analyzer/profile/columns.h"

#include <math.h>

enum {
    TOTAL_MS = 1,
    SELF_MS = 3,
    INCLUSIVE_COUNT = 4,
    EXCLUSIVE_COUNT = 5,
    COST_COLUMNS = 8,
};

static const struct column cost_columns[][COST_COLUMNS] = {
    [PROFILE_CPU] =
        {
            {"total_cpu_percent", "Total CPU %", COLUMN_PERCENT,
             "share of the CPU spent in it and all it calls"},
            {"total_cpu_ms", "Total CPU ms", COLUMN_REAL, "CPU time in it and all it calls"},
            {"self_cpu_percent", "Self CPU %", COLUMN_PERCENT, "share of the CPU spent in its own code"},
            {"self_cpu_ms", "Self CPU ms", COLUMN_REAL, "CPU time in its own code"},
            {"inclusive_samples", "Inclusive Samples", COLUMN_COUNT, "samples with it anywhere on the stack"},
            {"exclusive_samples", "Exclusive Samples", COLUMN_COUNT, "samples whose innermost frame it is"},
            {"inclusive_percent", "Inclusive Samples %", COLUMN_PERCENT, "as Total CPU %", COLUMN_DETAIL},
            {"exclusive_percent", "Exclusive Samples %", COLUMN_PERCENT, "as Self CPU %", COLUMN_DETAIL},
        },
    [PROFILE_OFF_CPU] =
        {
            {"total_blocked_percent", "Total Blocked %", COLUMN_PERCENT,
             "share of the blocked time, under it"},
            {"total_blocked_ms", "Total Blocked ms", COLUMN_REAL, "time blocked in it and all it calls"},
            {"self_blocked_percent", "Self Blocked %", COLUMN_PERCENT, "share of the blocked time, in it"},
            {"self_blocked_ms", "Self Blocked ms", COLUMN_REAL, "time blocked with it innermost"},
            {"inclusive_waits", "Inclusive Waits", COLUMN_COUNT, "waits with it anywhere on the stack"},
            {"exclusive_waits", "Exclusive Waits", COLUMN_COUNT, "waits whose innermost frame it is"},
            {"inclusive_percent", "Inclusive %", COLUMN_PERCENT, "as Total Blocked %", COLUMN_DETAIL},
            {"exclusive_percent", "Exclusive %", COLUMN_PERCENT, "as Self Blocked %", COLUMN_DETAIL},
        },
};

static const struct column origin_columns[] = {
    {"module", "Module Name", COLUMN_TEXT, "the program or library that holds it"},
    {"module_path", "Module Path", COLUMN_TEXT, "where that was when it was recorded", COLUMN_DETAIL},
    {"source_file", "Source File", COLUMN_TEXT, "where it is defined", COLUMN_DETAIL},
    {"function_line", "Function Line Number", COLUMN_ID, "the line of its definition", COLUMN_DETAIL},
    {"function_address", "Function Address", COLUMN_ADDRESS, "within its module's file", COLUMN_DETAIL},
    {"function", "Function ID", COLUMN_ID, "tells functions apart within one trace", COLUMN_DETAIL},
};

size_t columns_append(struct table *table, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_insert_column(table, table->columns.count, &columns[i]);
    return table->columns.count - count;
}

void cells_set_from(struct table *table, const struct row *row, size_t first_column, const struct cell *cells,
                    size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_set(table, row, first_column + i, cells[i]);
}

size_t cost_columns_add(struct table *table, const struct profile *profile)
{
    size_t first = columns_append(table, cost_columns[profile->kind], COST_COLUMNS);
    // The eye gets times where they are known, and counts otherwise.
    bool is_timed = !isnan(profile_ms(profile, profile->total));
    table->columns.items[first + (is_timed ? INCLUSIVE_COUNT : TOTAL_MS)].is.flags |= COLUMN_DETAIL;
    table->columns.items[first + (is_timed ? EXCLUSIVE_COUNT : SELF_MS)].is.flags |= COLUMN_DETAIL;
    return first;
}

void cost_cells_set(struct table *table, const struct row *row, size_t first_column,
                    const struct profile *profile, struct cost cost)
{
    struct cell total = cell_real(profile_percent(profile, cost.total));
    struct cell self = cell_real(profile_percent(profile, cost.self));
    cells_set(table, row, first_column, total, cell_real(profile_ms(profile, cost.total)), self,
              cell_real(profile_ms(profile, cost.self)), cell_int(cost.total.samples),
              cell_int(cost.self.samples), total, self);
}

static bool names_modules(const struct model *model)
{
    array_each (module, &model->facts.stacks.modules)
        if (module->name)
            return true;
    return false;
}

struct table *function_table_new(const char *key, const char *title, const struct profile *profile,
                                 unsigned name_flags)
{
    struct column name = {"name", "Function Name", COLUMN_TEXT, "[module] where it has no symbol",
                          name_flags};
    struct table *table = table_new(key, title, &name, 1);
    cost_columns_add(table, profile);
    size_t module = columns_append(table, origin_columns, COUNT_OF(origin_columns));
    if (!names_modules(profile->model))
        table->columns.items[module].is.flags |= COLUMN_DETAIL;
    return table;
}

struct row *function_table_add(struct table *table, const struct profile *profile, uint32_t function,
                               struct function_facts facts, struct cost cost)
{
    struct row *row = table_add(table, cell_text(facts.name));
    row->id = function;
    cost_cells_set(table, row, 1, profile, cost);
    cells_set(table, row, 1 + COST_COLUMNS, cell_text(facts.module), cell_text(facts.module_path),
              cell_text(facts.file), cell_int_if(facts.line, facts.line),
              cell_int_if(facts.address, (int64_t)facts.address),
              cell_int_if(function < function_external(profile->model), function));
    return row;
}

struct cost_order {
    const struct cost *costs;
    bool by_self;
};

static int heaviest_first(const void *left, const void *right, void *context)
{
    const struct cost_order *order = context;
    uint32_t i = *(const uint32_t *)left, j = *(const uint32_t *)right;
    int total = COMPARE(order->costs[j].total.amount, order->costs[i].total.amount);
    int self = COMPARE(order->costs[j].self.amount, order->costs[i].self.amount);
    return (order->by_self ? self ?: total : total ?: self) ?: COMPARE(i, j);
}

key_array keys_by_cost(const struct cost *costs, size_t count, bool by_self)
{
    key_array keys = {0};
    for (uint32_t key = 0; key < count; key++)
        if (by_self ? costs[key].self.samples : costs[key].total.samples)
            array_push(&keys, key);
    if (keys.count)
        qsort_r(keys.items, keys.count, sizeof *keys.items, heaviest_first,
                &(struct cost_order){costs, by_self});
    return keys;
}
