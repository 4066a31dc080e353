// Sums interrupts.
#include "analyzer/events/interrupt_times.h"

#include "analyzer/events/listing.h"
#include "analyzer/model/cursors.h"
#include "analyzer/model/tally.h"
#include "base/units.h"

static const struct column interrupt_columns[] = {
    {"core", "Core", COLUMN_ID},
    {"name", "Interrupt", COLUMN_TEXT},
    {"kind", "Kind", COLUMN_TEXT, "hard or soft"},
    {"irq", "IRQ", COLUMN_ID, "a device's number, as in /proc/irq"},
    {"count", "Count", COLUMN_COUNT, "those that began in the range"},
    {"time_ns", "Time", COLUMN_DURATION, "from entry to exit, less any interrupt nested in it"},
    {"core_percent", "Of Core", COLUMN_PERCENT, "of the range"},
    {"max_ns", "Longest", COLUMN_DURATION},
    {"max_at_ns", "Longest At", COLUMN_TIME},
};

static const struct column thread_columns[] = {
    {"name", "Thread Name", COLUMN_TEXT},
    {"tid", "TID", COLUMN_ID},
    {"run_ns", "Running", COLUMN_DURATION},
    {"own_ns", "Own Time", COLUMN_DURATION, "running, less what interrupts took"},
    {"interrupt_ns", "In Interrupts", COLUMN_DURATION,
     "what hard and soft interrupts took of its running time"},
    {"interrupt_percent", "Of Running", COLUMN_PERCENT},
    {"interrupted_by", "Mostly By", COLUMN_TEXT},
};

enum {
    OWN_COLUMN = 3,
    INTERRUPT_COLUMN,
};

struct core_visit {
    const struct interrupts *interrupts;
    const interrupt_pieces *pieces;
    unsigned core;
    void (*visit)(void *context, const struct interruption *interruption);
    void *context;
};

// Of the pieces from `first` on, which it moves past those that end within the interval.
static void visit_within(const struct core_visit *visit, size_t *first, struct interval within,
                         uint32_t occupant)
{
    for (; *first < visit->pieces->count && visit->pieces->items[*first].start_ns < within.end_ns; ++*first) {
        const struct interrupt_piece *piece = &visit->pieces->items[*first];
        struct interval during = {MAX(piece->start_ns, within.start_ns), MIN(piece->end_ns, within.end_ns)};
        if (during.start_ns < during.end_ns || piece->start_ns >= within.start_ns)
            visit->visit(visit->context,
                         &(struct interruption){visit->interrupts, piece, during, visit->core, occupant});
        if (piece->end_ns > within.end_ns)
            return;
    }
}

static void visit_core(const struct model *model, const struct core_visit *visit, struct interval window)
{
    size_t first = first_at_least(visit->pieces->items, visit->pieces->count, end_ns, window.start_ns);
    int64_t reached_ns = window.start_ns;
    if (first == visit->pieces->count)
        return;
    each_row (slice, core_slices(model, visit->core, window)) {
        struct interval within = {MAX(slice->start_ns, window.start_ns), MIN(slice->end_ns, window.end_ns)};
        if (within.start_ns < within.end_ns)
            visit_within(visit, &first, within, slice->occupant);
        reached_ns = MAX(reached_ns, within.end_ns);
    }
    if (reached_ns < window.end_ns) // a trace with no switches, or its last instant
        visit_within(visit, &first, (struct interval){reached_ns, window.end_ns}, OCCUPANT_UNOBSERVED);
}

struct interrupt_reader
interruptions_visit(const struct model *model, const struct selection *selection,
                    void (*visit)(void *context, const struct interruption *interruption), void *context)
{
    struct interrupt_reader reader = interrupt_reader_open(model, selection_range(selection));
    while (interrupt_reader_next(&reader)) {
        const struct interrupts *interrupts = reader.interrupts;
        each_window (window, model, reader.part)
            for (unsigned core = 0; core < interrupts->cores.count; core++)
                if (!selection->by_core || core_set_has(&selection->cores, core))
                    visit_core(model,
                               &(struct core_visit){interrupts, &interrupts->cores.items[core], core, visit,
                                                    context},
                               window);
    }
    return reader;
}

// Of one source, on a core or in a thread.
struct share {
    uint32_t owner, source;
    int64_t count, time_ns;
    int64_t max_ns, max_at_ns;
    int64_t latest_ns, latest_at_ns; // of the one that is going on
};

struct shares {
    ARRAY(struct share) list;
    struct map by_key;
};

struct sums {
    const struct selection *selection;
    struct shares cores, threads;
};

static void sums_free(struct sums *sums)
{
    array_free(&sums->cores.list);
    array_free(&sums->threads.list);
    map_free(&sums->cores.by_key);
    map_free(&sums->threads.by_key);
}

static void add_share(struct shares *shares, uint32_t owner, const struct interruption *interruption)
{
    const struct interrupt_piece *piece = interruption->piece;
    uint32_t index = map_get(&shares->by_key, map_key(owner, piece->source));
    if (index == MAP_ABSENT) {
        map_put(&shares->by_key, map_key(owner, piece->source), index = shares->list.count);
        array_push(&shares->list,
                   {owner, piece->source, .max_ns = -1, .latest_at_ns = interruption->during.start_ns});
    }
    struct share *share = &shares->list.items[index];
    int64_t time_ns = interruption->during.end_ns - interruption->during.start_ns;
    if (piece->begins && piece->start_ns == interruption->during.start_ns) {
        share->count++;
        share->latest_ns = 0;
        share->latest_at_ns = piece->start_ns;
    }
    share->time_ns += time_ns;
    share->latest_ns += time_ns;
    if (share->latest_ns > share->max_ns) {
        share->max_ns = share->latest_ns;
        share->max_at_ns = share->latest_at_ns;
    }
}

static void add_interruption(void *context, const struct interruption *interruption)
{
    struct sums *sums = context;
    bool is_chosen =
        interruption->occupant >= FIRST_THREAD && sums->selection->threads[interruption->occupant];
    if (is_chosen || !sums->selection->by_thread)
        add_share(&sums->cores, interruption->core, interruption);
    if (is_chosen)
        add_share(&sums->threads, interruption->occupant, interruption);
}

static int by_time(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    return COMPARE(b->time_ns, a->time_ns) ?: COMPARE(a->owner, b->owner) ?: COMPARE(a->source, b->source);
}

// For each thread, all that it lost, with the source that took most. The caller frees it.
static struct share *total_by_thread(const struct model *model, struct sums *sums)
{
    struct share *totals = allocate(model->threads.count, sizeof *totals);
    array_sort(&sums->threads.list, by_time);
    array_each (share, &sums->threads.list) {
        if (!totals[share->owner].time_ns)
            totals[share->owner].source = share->source;
        totals[share->owner].time_ns += share->time_ns;
    }
    return totals;
}

static struct table *thread_table(const struct model *model, const struct interrupts *interrupts,
                                  struct sums *sums)
{
    struct table *table =
        table_new("threads", "What they took from threads", thread_columns, COUNT_OF(thread_columns));
    AUTO_FREE struct share *totals = total_by_thread(model, sums);
    AUTO_FREE struct tally *tallies = tally_threads(model, sums->selection);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        int64_t run_ns = tallies[thread].run_ns, taken_ns = totals[thread].time_ns;
        if (taken_ns)
            table_add(table, cell_thread(thread, cell_text(thread_name(model, thread))),
                      cell_int(model->threads.items[thread].tid), cell_int(run_ns),
                      cell_int(run_ns - taken_ns), cell_int(taken_ns), cell_real(100.0 * taken_ns / run_ns),
                      cell_text(interrupt_name(interrupts, totals[thread].source)))
                ->id = thread;
    }
    ccviz_error_free(table_sort(table, "interrupt_ns"));
    return table;
}

static void warn_of_blind_spots(const struct model *model, const struct interrupts *interrupts,
                                struct result *result)
{
    warn_of_log(model, result);
    if (interrupts->unpaired) {
        result_warn(result, "%s interrupt%s in or near the range had no exit, and %s left out",
                    format_count(interrupts->unpaired).text, plural(interrupts->unpaired),
                    interrupts->unpaired == 1 ? "is" : "are");
        result_set(result, "complete", NULL, COLUMN_BOOL, cell_int(false));
    }
    static const char *const names[] = {"devices' interrupts (irq_handler_*)",
                                        "the processor's own, such as its timer (irq_vectors:* or ipi:*)",
                                        "soft interrupts (softirq_*)"};
    AUTO_BUFFER struct buffer unseen = {0};
    for (uint32_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (!model_has_interrupts_of(model, kind))
            buffer_printf(&unseen, "%s%s", unseen.size ? ", nor " : "", names[kind]);
    }
    result_set(result, "not_seen", unseen.size ? "None in this trace" : NULL, COLUMN_TEXT,
               cell_text(unseen.bytes));
}

struct ccviz_error *interrupts_query(const struct model *model, const struct selection *selection,
                                     struct result **result)
{
    if (!model_has_interrupts(model))
        return error_new("%s has no entries and exits of interrupts; record them with `ccviz record -e irq`",
                         model->name);
    AUTO(sums_free) struct sums sums = {selection};
    AUTO_INTERRUPT_READER struct interrupt_reader reader =
        interruptions_visit(model, selection, add_interruption, &sums);
    const struct interrupts *interrupts = reader.interrupts;
    TRY(event_log_check(facts_log(&model->facts)));
    array_sort(&sums.cores.list, by_time);
    *result = selection_result(model, selection);
    struct table *table = result_add_table(
        *result, table_new("interrupts", NULL, interrupt_columns, COUNT_OF(interrupt_columns)));
    int64_t range_ns = model_recorded_ns(model, selection->start_ns, selection->end_ns), count = 0,
            time_ns = 0;
    array_each (share, &sums.cores.list) {
        const struct interrupt_source *source = &interrupts->sources.items[share->source];
        table_add(table, cell_int(share->owner), cell_text(interrupt_name(interrupts, share->source)),
                  cell_text(source->kind == INTERRUPT_SOFT ? "soft" : "hard"),
                  cell_int_if(source->kind == INTERRUPT_DEVICE, source->number), cell_int(share->count),
                  cell_int(share->time_ns), cell_real(100.0 * share->time_ns / range_ns),
                  cell_int(share->max_ns), cell_int(share->max_at_ns));
        count += share->count;
        time_ns += share->time_ns;
    }
    result_set(*result, "count", "Interrupts", COLUMN_COUNT, cell_int(count));
    result_set(*result, "time_ns", "Time in them", COLUMN_DURATION, cell_int(time_ns));
    result_add_table(*result, thread_table(model, interrupts, &sums));
    warn_of_blind_spots(model, interrupts, *result);
    return NULL;
}

void interrupts_split_running(const struct model *model, const struct selection *selection,
                              struct table *table)
{
    size_t running = table_find_column(table, "run_ns"), own = table->columns.count;
    bool known = model_has_interrupts(model);
    for (size_t column = OWN_COLUMN; column <= INTERRUPT_COLUMN; column++) {
        struct column added = thread_columns[column];
        added.flags = known ? 0 : COLUMN_DETAIL;
        table_insert_column(table, table->columns.count, &added);
    }
    if (!known)
        return;
    AUTO(sums_free) struct sums sums = {selection};
    AUTO_INTERRUPT_READER struct interrupt_reader reader =
        interruptions_visit(model, selection, add_interruption, &sums);
    AUTO_FREE struct share *totals = total_by_thread(model, &sums);
    array_each (row, &table->rows) {
        table_set(table, row, own,
                  cell_int(table_get(table, row, running).integer - totals[row->id].time_ns));
        table_set(table, row, own + 1, cell_int(totals[row->id].time_ns));
    }
}
