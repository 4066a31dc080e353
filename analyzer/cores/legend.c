// The legend of the Cores View.
#include "analyzer/cores/legend.h"

#include "analyzer/cores/utilization.h"

static const struct column thread_columns[] = {
    {"name", "Thread Name", COLUMN_TEXT, "the last name that the thread had"},
    {"tid", "TID", COLUMN_ID, "the kernel's id of the thread"},
    {"pid", "PID", COLUMN_ID, "the id of its process, where the trace says", COLUMN_DETAIL},
};

static const struct column figure_columns[] = {
    {"cross_core_switches", "Cross-Core Context Switches", COLUMN_COUNT,
     "switches after which it next ran on another logical core"},
    {"total_switches", "Total Context Switches", COLUMN_COUNT, "times that it left a core"},
    {"cross_core_percent", "Percent of Context Switches that Cross Cores", COLUMN_PERCENT,
     "100 × cross-core ÷ total"},
    {"migrations", "Migrations", COLUMN_COUNT, "times that the kernel moved it to another core's queue"},
    {"run_ns", "Running Time", COLUMN_DURATION, "time on a core"},
};

static const struct column distance_columns[] = {
    {"distance.smt", "SMT", COLUMN_COUNT, "cross-core switches within one physical core", COLUMN_DETAIL},
    {"distance.cache", "Cache", COLUMN_COUNT, "within one last-level cache", COLUMN_DETAIL},
    {"distance.socket", "Socket", COLUMN_COUNT, "within one socket", COLUMN_DETAIL},
    {"distance.remote", "Remote", COLUMN_COUNT, "between sockets", COLUMN_DETAIL},
    {"cross_node_switches", "Cross-Node", COLUMN_COUNT, "of all those, the ones between NUMA nodes",
     COLUMN_DETAIL},
};

static bool has_topology(const struct model *model)
{
    return model->facts.topology.cores.count;
}

size_t legend_add_figure_columns(const struct model *model, struct table *table)
{
    size_t first = table->columns.count;
    for (size_t i = 0; i < COUNT_OF(figure_columns); i++)
        table_insert_column(table, table->columns.count, &figure_columns[i]);
    for (size_t i = 0; i < COUNT_OF(distance_columns) && has_topology(model); i++)
        table_insert_column(table, table->columns.count, &distance_columns[i]);
    return first;
}

void legend_set_figures(const struct model *model, struct table *table, const struct row *row,
                        size_t first_column, const struct tally *tally)
{
    bool placed = !tally->by_distance[DISTANCE_UNKNOWN];
    const struct cell cells[] = {
        cell_int(tally_cross_core(tally)),
        cell_int(tally->switches),
        cell_real(tally_cross_core_percent(tally)),
        cell_int_if(model->has_migrations, tally->migrations),
        cell_int(tally->run_ns),
        cell_int_if(placed, tally->by_distance[DISTANCE_SMT]),
        cell_int_if(placed, tally->by_distance[DISTANCE_CACHE]),
        cell_int_if(placed, tally->by_distance[DISTANCE_SOCKET]),
        cell_int_if(placed, tally->by_distance[DISTANCE_REMOTE]),
        cell_int_if(placed, tally->cross_node),
    };
    for (size_t i = 0; i < (has_topology(model) ? COUNT_OF(cells) : COUNT_OF(figure_columns)); i++)
        table_set(table, row, first_column + i, cells[i]);
}

struct listed {
    int64_t cross_core, switches;
    int32_t tid;
    uint32_t thread;
};

static int compare_listed(const void *left, const void *right)
{
    const struct listed *a = left, *b = right;
    return COMPARE(b->cross_core, a->cross_core) ?: COMPARE(b->switches, a->switches) ?: COMPARE(a->tid, b->tid) ?: COMPARE(a->thread, b->thread);
}

struct result *legend_query(const struct model *model, const struct selection *selection)
{
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    AUTO_ARRAY ARRAY(struct listed) order = {0};
    struct tally sum = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct tally *tally = &tallies[thread];
        if (selection->threads[thread] && tally_ran(tally)) {
            array_push(&order,
                       {tally_cross_core(tally), tally->switches, model->threads.items[thread].tid, thread});
            tally_add(&sum, tally);
        }
    }
    array_sort(&order, compare_listed);

    struct result *result = selection_result(model, selection);
    result_set(result, "totals.threads", NULL, COLUMN_COUNT, cell_int(order.count));
    result_set(result, "totals.cross_core_switches", NULL, COLUMN_COUNT, cell_int(tally_cross_core(&sum)));
    result_set(result, "totals.total_switches", NULL, COLUMN_COUNT, cell_int(sum.switches));
    result_set(result, "totals.cross_core_percent", NULL, COLUMN_PERCENT,
               cell_real(tally_cross_core_percent(&sum)));
    result_set(result, "totals.run_ns", NULL, COLUMN_DURATION, cell_int(sum.run_ns));
    result_set(result, "utilization_percent", NULL, COLUMN_PERCENT,
               cell_real(100 * tallied_utilization(model, selection, tallies)));
    struct table *table =
        result_add_table(result, table_new("threads", NULL, thread_columns, COUNT_OF(thread_columns)));
    size_t figures = legend_add_figure_columns(model, table);
    array_each (listed, &order) {
        int32_t pid = thread_pid(model, listed->thread);
        struct row *row = table_add(table, cell_text(thread_name(model, listed->thread)),
                                    cell_int(listed->tid), cell_int_if(pid >= 0, pid));
        row->id = listed->thread;
        legend_set_figures(model, table, row, figures, &tallies[listed->thread]);
    }
    return result;
}
