// The columns that the views of a profile share.
#include "analyzer/profile/columns.h"

#include <math.h>

// The eye gets times where they are known, and counts otherwise.
static void put_cpu_costs(struct row_writer *out, const struct profile *profile, struct cost cost)
{
    bool is_timed = !isnan(profile_ms(profile, profile->total));
    unsigned time_flags = is_timed ? 0 : COLUMN_DETAIL, count_flags = is_timed ? COLUMN_DETAIL : 0;
    struct cell total = cell_real(profile_percent(profile, cost.total));
    struct cell self = cell_real(profile_percent(profile, cost.self));
    PUT(out, total, "total_cpu_percent", "Total CPU %", COLUMN_PERCENT,
        "share of the CPU spent in it and all it calls");
    PUT(out, cell_real(profile_ms(profile, cost.total)), "total_cpu_ms", "Total CPU ms", COLUMN_REAL,
        "CPU time in it and all it calls", time_flags);
    PUT(out, self, "self_cpu_percent", "Self CPU %", COLUMN_PERCENT,
        "share of the CPU spent in its own code");
    PUT(out, cell_real(profile_ms(profile, cost.self)), "self_cpu_ms", "Self CPU ms", COLUMN_REAL,
        "CPU time in its own code", time_flags);
    PUT(out, cell_int(cost.total.samples), "inclusive_samples", "Inclusive Samples", COLUMN_COUNT,
        "samples with it anywhere on the stack", count_flags);
    PUT(out, cell_int(cost.self.samples), "exclusive_samples", "Exclusive Samples", COLUMN_COUNT,
        "samples whose innermost frame it is", count_flags);
    PUT(out, total, "inclusive_percent", "Inclusive Samples %", COLUMN_PERCENT, "as Total CPU %",
        COLUMN_DETAIL);
    PUT(out, self, "exclusive_percent", "Exclusive Samples %", COLUMN_PERCENT, "as Self CPU %",
        COLUMN_DETAIL);
}

static void put_blocked_costs(struct row_writer *out, const struct profile *profile, struct cost cost)
{
    struct cell total = cell_real(profile_percent(profile, cost.total));
    struct cell self = cell_real(profile_percent(profile, cost.self));
    PUT(out, total, "total_blocked_percent", "Total Blocked %", COLUMN_PERCENT,
        "share of the blocked time, under it");
    PUT(out, cell_real(profile_ms(profile, cost.total)), "total_blocked_ms", "Total Blocked ms", COLUMN_REAL,
        "time blocked in it and all it calls");
    PUT(out, self, "self_blocked_percent", "Self Blocked %", COLUMN_PERCENT,
        "share of the blocked time, in it");
    PUT(out, cell_real(profile_ms(profile, cost.self)), "self_blocked_ms", "Self Blocked ms", COLUMN_REAL,
        "time blocked with it innermost");
    PUT(out, cell_int(cost.total.samples), "inclusive_waits", "Inclusive Waits", COLUMN_COUNT,
        "waits with it anywhere on the stack", COLUMN_DETAIL);
    PUT(out, cell_int(cost.self.samples), "exclusive_waits", "Exclusive Waits", COLUMN_COUNT,
        "waits whose innermost frame it is", COLUMN_DETAIL);
    PUT(out, total, "inclusive_percent", "Inclusive %", COLUMN_PERCENT, "as Total Blocked %", COLUMN_DETAIL);
    PUT(out, self, "exclusive_percent", "Exclusive %", COLUMN_PERCENT, "as Self Blocked %", COLUMN_DETAIL);
}

void put_costs(struct row_writer *out, const struct profile *profile, struct cost cost)
{
    (profile->kind == PROFILE_CPU ? put_cpu_costs : put_blocked_costs)(out, profile, cost);
}

static bool names_modules(const struct model *model)
{
    array_each (module, &model->facts.stacks.modules)
        if (module->name)
            return true;
    return false;
}

struct function_row function_row_of(const struct profile *profile, uint32_t function, struct cost cost)
{
    return (struct function_row){function, function_describe(profile->model, function), cost};
}

static bool is_code(const struct profile *profile, uint32_t function)
{
    return function < function_external(profile->model);
}

static struct cell name_cell(const struct profile *profile, const struct function_row *row)
{
    struct cell name = cell_text(row->facts.name);
    return is_code(profile, row->function) ? cell_function(row->function, name) : name;
}

void put_function(struct row_writer *out, const struct profile *profile, const struct function_row *row,
                  unsigned name_flags)
{
    row = row ?: &(struct function_row){0};
    const struct function_facts *facts = &row->facts;
    PUT(out, name_cell(profile, row), "name", "Function Name", COLUMN_TEXT,
        "module+0xADDRESS or [module] where it has no symbol", name_flags);
    put_costs(out, profile, row->cost);
    PUT(out, cell_text(facts->module), "module", "Module Name", COLUMN_TEXT,
        "the program or library that holds it", names_modules(profile->model) ? 0 : COLUMN_DETAIL);
    PUT(out, cell_text(facts->module_path), "module_path", "Module Path", COLUMN_TEXT,
        "where that was when it was recorded", COLUMN_DETAIL);
    PUT(out, cell_text(facts->file), "source_file", "Source File", COLUMN_TEXT, "where it is defined",
        COLUMN_DETAIL);
    PUT(out, cell_int_if(facts->line, facts->line), "function_line", "Function Line Number", COLUMN_ID,
        "the line of its definition", COLUMN_DETAIL);
    PUT(out, cell_int_if(facts->address, (int64_t)facts->address), "function_address", "Function Address",
        COLUMN_ADDRESS, "within its module's file", COLUMN_DETAIL);
    PUT(out, cell_int_if(is_code(profile, row->function), row->function), "function", "Function ID",
        COLUMN_ID, "tells functions apart within one trace", COLUMN_DETAIL);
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
