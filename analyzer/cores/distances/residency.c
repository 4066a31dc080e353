// Each thread's share of its running time on each core.
#include "analyzer/cores/distances.h"
#include "analyzer/model/cursors.h"

static const struct column thread_columns[] = {
    {"name", "Thread Name", COLUMN_TEXT, "the last name the thread had"},
    {"tid", "TID", COLUMN_ID},
    {"pid", "PID", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"run_ns", "Running", COLUMN_DURATION},
    {"cores_used", "Cores Used", COLUMN_COUNT},
    {"top_core", "Top Core", COLUMN_ID, "where it ran longest", COLUMN_DETAIL},
    {"top_core_percent", "On Top Core", COLUMN_PERCENT, NULL, COLUMN_DETAIL},
};

struct core_share {
    unsigned core;
    int64_t ns;
};

struct resident {
    uint32_t thread;
    int64_t run_ns;
    ARRAY(struct core_share) shares; // one for each core that it ran on, in rising order
};

static bool add_core(const struct model *model, const struct selection *selection, unsigned number,
                     struct resident *residents)
{
    bool used = false;
    each_row (slice, core_slices(model, number, selection_range(selection))) {
        int64_t ns = MIN(slice->end_ns, selection->end_ns) - MAX(slice->start_ns, selection->start_ns);
        if (slice->occupant < FIRST_THREAD || !selection->threads[slice->occupant] || ns <= 0)
            continue;
        struct resident *resident = &residents[slice->occupant];
        if (!resident->shares.count || array_last(&resident->shares)->core != number)
            array_push(&resident->shares, (struct core_share){number});
        array_last(&resident->shares)->ns += ns;
        resident->run_ns += ns;
        resident->thread = slice->occupant;
        used = true;
    }
    return used;
}

static void add_row(struct table *table, const struct model *model, const struct resident *resident,
                    const struct core_set *shown)
{
    const struct core_share *top = resident->shares.items;
    array_each (share, &resident->shares)
        top = share->ns > top->ns ? share : top;
    int32_t pid = thread_pid(model, resident->thread);
    struct row *row =
        table_add(table, cell_text(thread_name(model, resident->thread)),
                  cell_int(model->threads.items[resident->thread].tid), cell_int_if(pid >= 0, pid),
                  cell_int(resident->run_ns), cell_int(resident->shares.count), cell_int(top->core),
                  cell_real(100.0 * top->ns / resident->run_ns));
    row->id = resident->thread;
    array_each (share, &resident->shares)
        table_set(table, row, COUNT_OF(thread_columns) + core_set_rank(shown, share->core),
                  cell_real(100.0 * share->ns / resident->run_ns));
}

static int by_running_time(const void *left, const void *right)
{
    const struct resident *a = left, *b = right;
    return COMPARE(b->run_ns, a->run_ns) ?: COMPARE(a->thread, b->thread);
}

static void title_columns(struct table *table, const struct model *model, const struct core_set *shown)
{
    bool too_wide = core_set_count(shown) > MOST_CORES_FOR_THE_EYE;
    if (too_wide)
        table_show_columns(table, "top_core");
    array_each (column, &table->columns) {
        unsigned core = core_of_column(&column->is);
        if (core == NO_CORE)
            continue;
        column->is.flags = too_wide ? COLUMN_DETAIL : 0;
        struct short_text kind = core_kind(&model->facts, core);
        AUTO_FREE char *title = string_format("%s%s%s", column->is.title, *kind.text ? " " : "", kind.text);
        column->is.title = strings_text(&table->texts, strings_intern(&table->texts, title));
    }
}

struct result *residency_query(const struct model *model, const struct selection *selection)
{
    AUTO_FREE struct resident *residents = allocate(model->threads.count, sizeof *residents);
    struct core_set shown = {0};
    bool in_full = core_set_count(&selection->cores) <= MOST_CORES_IN_FULL;
    core_set_each (core, &selection->cores)
        if (add_core(model, selection, core, residents) || in_full)
            core_set_add(&shown, core);
    qsort(residents, model->threads.count, sizeof *residents, by_running_time);

    struct result *result = selection_result(model, selection);
    struct table *table =
        result_add_table(result, table_new("residency", NULL, thread_columns, COUNT_OF(thread_columns)));
    add_core_columns(table, "core", COLUMN_PERCENT, &shown);
    title_columns(table, model, &shown);
    for (size_t i = 0; i < model->threads.count && residents[i].run_ns; i++) {
        add_row(table, model, &residents[i], &shown);
        array_free(&residents[i].shares);
    }
    return result;
}
