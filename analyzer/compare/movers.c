// The threads and functions of a comparison.
#include "analyzer/compare/movers.h"

#include <math.h>

static const char *const side_keys[SIDES] = {"before", "after"}, *const side_titles[SIDES] = {"Before",
                                                                                              "After"};

// Those with no title are for programs.
static const char *const thread_figure_titles[THREAD_FIGURE_COUNT] = {
    [THREAD_CROSSINGS] = "Crossings/s",
    [THREAD_WAIT] = "Waiting ms/s",
    [THREAD_RUNNING] = "Running ms/s",
};

// One thread through all the runs that have it.
struct pairing {
    const char *name;
    const struct run_thread *first[SIDES]; // NULL on a side that lacks it
    uint32_t index_before;
    uint32_t arrival;
    bool active;
    struct moments figures[SIDES][THREAD_FIGURE_COUNT];
};

typedef ARRAY(struct pairing) pairings;

static void pair_threads(pairings *all, const run_list *const sides[SIDES])
{
    AUTO(numbering_free) struct numbering numbering = {0};
    for (enum side side = BEFORE; side < SIDES; side++) {
        array_each (run, sides[side]) {
            array_each (thread, &run->threads) {
                const char *name = strings_text(&run->strings, thread->name);
                uint32_t number = numbering_of(&numbering, name, thread->ordinal);
                bool in_first_run = side == BEFORE && run == sides[side]->items;
                if (number >= all->count)
                    array_push(all,
                               {name, .index_before = in_first_run ? thread->index : OCCUPANT_IDLE, number});
                struct pairing *pairing = &all->items[number];
                pairing->first[side] = pairing->first[side] ?: thread;
                pairing->active |= thread->active;
                for (enum thread_figure figure = 0; figure < THREAD_FIGURE_COUNT; figure++)
                    moments_add(&pairing->figures[side][figure], thread->figures[figure]);
            }
        }
    }
}

static double shift(const struct pairing *pairing, enum thread_figure figure)
{
    return fmax(0, fabs(pairing->figures[AFTER][figure].mean - pairing->figures[BEFORE][figure].mean));
}

static int by_shift(const void *left, const void *right)
{
    const struct pairing *a = left, *b = right;
    return COMPARE(shift(b, THREAD_WAIT) + shift(b, THREAD_RUNNING), shift(a, THREAD_WAIT) + shift(a, THREAD_RUNNING))
               ?: COMPARE(shift(b, THREAD_CROSSINGS), shift(a, THREAD_CROSSINGS))
                      ?: COMPARE(a->arrival, b->arrival);
}

static struct table *matched_table(void)
{
    static const struct column columns[] = {
        {"name", "Thread Name", COLUMN_TEXT, "the last name the thread had"},
        {"ordinal", "Nth", COLUMN_ID, "its place among the threads of that name, by creation", COLUMN_DETAIL},
        {"before.tid", "TID Before", COLUMN_ID, "in the first run before that has it", COLUMN_DETAIL},
        {"after.tid", "TID After", COLUMN_ID, "in the first run after that has it", COLUMN_DETAIL},
    };
    struct table *table = table_new("threads", "Matched threads", columns, COUNT_OF(columns));
    for (enum thread_figure figure = 0; figure < THREAD_FIGURE_COUNT; figure++) {
        for (enum side side = BEFORE; side < SIDES; side++) {
            const struct figure_name *name = &figure_names[thread_figures[figure]];
            const char *shown = thread_figure_titles[figure];
            AUTO_FREE char *key = string_format("%s.%s", side_keys[side], name->key);
            AUTO_FREE char *title = string_format("%s %s", shown ?: name->title, side_titles[side]);
            table_insert_column(table, table->columns.count,
                                &(struct column){key, title, COLUMN_REAL, NULL, shown ? 0 : COLUMN_DETAIL});
        }
    }
    return table;
}

static void add_matched(struct table *table, const struct pairing *pairing)
{
    const struct run_thread *before = pairing->first[BEFORE], *after = pairing->first[AFTER];
    struct row *row = table_add(table, cell_text(pairing->name), cell_int(before->ordinal),
                                cell_int(before->tid), cell_int(after->tid));
    row->id = pairing->index_before;
    size_t column = table->columns.count - THREAD_FIGURE_COUNT * SIDES;
    for (enum thread_figure figure = 0; figure < THREAD_FIGURE_COUNT; figure++)
        for (enum side side = BEFORE; side < SIDES; side++)
            table_set(table, row, column++, cell_real(pairing->figures[side][figure].mean));
}

static struct table *unmatched_table(void)
{
    static const struct column columns[] = {
        {"name", "Thread Name", COLUMN_TEXT, "the last name the thread had"},
        {"tid", "TID", COLUMN_ID, "in the first run that has it"},
        {"side", "Only", COLUMN_TEXT, "the side that has it"},
        {"cross_core_switches_per_s", "Crossings/s", COLUMN_REAL, "cross-core switches a second"},
        {"waited_ms_per_s", "Waiting ms/s", COLUMN_REAL, "time waited for a core"},
        {"run_ms_per_s", "Running ms/s", COLUMN_REAL, "running time"},
    };
    return table_new("unmatched", "Unmatched threads, which count in the figures too", columns,
                     COUNT_OF(columns));
}

static void add_unmatched(struct table *table, const struct pairing *pairing, enum side side)
{
    const struct moments *figures = pairing->figures[side];
    table_add(table, cell_text(pairing->name), cell_int(pairing->first[side]->tid),
              cell_text(side_keys[side]), cell_real(figures[THREAD_CROSSINGS].mean),
              cell_real(figures[THREAD_WAIT].mean), cell_real(figures[THREAD_RUNNING].mean));
}

void add_thread_tables(struct result *result, const run_list *const sides[SIDES])
{
    AUTO_ARRAY pairings all = {0};
    pair_threads(&all, sides);
    array_sort(&all, by_shift);
    struct table *matched = result_add_table(result, matched_table());
    struct table *unmatched = result_add_table(result, unmatched_table());
    array_each (pairing, &all) {
        if (pairing->active && pairing->first[BEFORE] && pairing->first[AFTER])
            add_matched(matched, pairing);
        else if (pairing->active)
            add_unmatched(unmatched, pairing, pairing->first[BEFORE] ? BEFORE : AFTER);
    }
    if (!matched->rows.count && unmatched->rows.count)
        result_warn(result, "no thread has the same name on both sides: are these runs of one program?");
}

struct moved_function {
    const char *name, *module;
    double self_percent[SIDES];
};

static int by_move(const void *left, const void *right)
{
    const struct moved_function *a = left, *b = right;
    return COMPARE(fabs(b->self_percent[AFTER] - b->self_percent[BEFORE]),
                   fabs(a->self_percent[AFTER] - a->self_percent[BEFORE]))
               ?: strcmp(a->name, b->name) ?: strcmp(a->module, b->module);
}

void add_function_table(struct result *result, const run_list *const sides[SIDES])
{
    static const struct column columns[] = {
        {"name", "Function", COLUMN_TEXT, "the function's name"},
        {"module", "Module", COLUMN_TEXT, "the program or library that holds it"},
        {"before_percent", "Self Before", COLUMN_PERCENT, "its own share of the samples before"},
        {"after_percent", "Self After", COLUMN_PERCENT, "its own share of the samples after"},
        {"change_points", "Change", COLUMN_PERCENT, "after less before", COLUMN_SIGNED},
    };
    AUTO_ARRAY ARRAY(struct moved_function) all = {0};
    AUTO(numbering_free) struct numbering numbering = {0};
    for (enum side side = BEFORE; side < SIDES; side++) {
        array_each (run, sides[side]) {
            if (!run->functions.count)
                return;
            array_each (function, &run->functions) {
                const char *name = strings_text(&run->strings, function->name);
                const char *module = strings_text(&run->strings, function->module);
                uint32_t number = numbering_of(&numbering, name, strings_intern(&numbering.names, module));
                if (number >= all.count)
                    array_push(&all, {name, module});
                all.items[number].self_percent[side] += function->self_percent / (double)sides[side]->count;
            }
        }
    }
    array_sort(&all, by_move);
    struct table *table = result_add_table(
        result, table_new("functions", "Functions whose share moved most", columns, COUNT_OF(columns)));
    array_each (function, &all) {
        const double *percent = function->self_percent;
        table_add(table, cell_text(function->name), cell_text(*function->module ? function->module : NULL),
                  cell_real(percent[BEFORE]), cell_real(percent[AFTER]),
                  cell_real(percent[AFTER] - percent[BEFORE]));
    }
}
