// Fits a chart's columns to a thread overview, and fills them from it.
#include "analyzer/threads/overview/chart_columns.h"

#include "analyzer/threads/overview/tiles.h"

static bool serves(const struct thread_overview *overview, const struct selection *selection)
{
    return overview && selection->end_ns < INT64_MAX / 2 &&
           selection->by_core == overview->selection->by_core &&
           core_set_equal(&selection->cores, &overview->selection->cores);
}

static int64_t round_down(int64_t time_ns, int64_t block_ns)
{
    return time_ns - time_ns % block_ns;
}

static void take_blocks(struct chart_columns *columns, int64_t column_ns)
{
    const struct thread_overview *overview = columns->overview;
    unsigned level = 0;
    while (level + 1 < overview->levels && level_block_ns(overview, level + 1) <= column_ns)
        level++;
    int64_t block_ns = level_block_ns(overview, level), made_ns = overview->tiles->made_until_ns[level];
    for (size_t edge = 1; edge < columns->grid.columns; edge++)
        columns->grid.edges_ns[edge] = round_down(columns->grid.edges_ns[edge] + block_ns / 2, block_ns);

    // The trace's last block has its time at its start, so a range need only reach the trace's end.
    struct interval range = columns->rest[0];
    int64_t end_ns =
        range.end_ns >= overview->model->end_ns ? range.end_ns : round_down(range.end_ns, block_ns);
    struct interval during = {round_down(range.start_ns + block_ns - 1, block_ns), MIN(end_ns, made_ns)};
    if (during.start_ns >= during.end_ns)
        return;
    columns->served[0] = (struct served){level, during};
    columns->rest[0].end_ns = during.start_ns;
    columns->rest[1] = (struct interval){during.end_ns, range.end_ns};
}

struct chart_columns chart_columns_new(const struct thread_overview *overview,
                                       const struct selection *selection, size_t count)
{
    struct interval range = selection_range(selection);
    struct chart_columns columns = {column_grid_new(range.start_ns, range.end_ns, count), .rest = {range}};
    int64_t column_ns = (range.end_ns - range.start_ns) / (int64_t)MAX(count, 1);
    if (!column_ns || !serves(overview, selection))
        return columns;
    columns.overview = overview;
    columns.is_on_blocks = column_ns >= overview->plan.block_ns;
    if (columns.is_on_blocks)
        take_blocks(&columns, column_ns);
    int64_t made_ns = overview->tiles->made_until_ns[STRETCH_LEVEL];
    for (size_t i = 0; i < COUNT_OF(columns.rest); i++) {
        struct interval *rest = &columns.rest[i];
        int64_t until_ns = CLAMP_TO(made_ns, rest->start_ns, rest->end_ns);
        columns.served[1 + i] = (struct served){STRETCH_LEVEL, {rest->start_ns, until_ns}};
        rest->start_ns = until_ns < overview->model->end_ns ? until_ns : rest->end_ns;
    }
    return columns;
}

void chart_columns_free(struct chart_columns *columns)
{
    column_grid_free(&columns->grid);
}

// Start from all zeros.
struct tile_walk {
    struct tile tile;
    size_t part;            // of those served
    struct interval during; // what the tile serves
};

static bool next_tile(const struct chart_columns *columns, struct tile_walk *walk)
{
    tile_close(&walk->tile);
    for (; walk->part < COUNT_OF(columns->served); walk->part++, walk->during.end_ns = 0) {
        struct served served = columns->served[walk->part];
        int64_t time_ns = MAX(walk->during.end_ns, served.during.start_ns);
        if (time_ns >= served.during.end_ns)
            continue;
        walk->tile = tile_open(columns->overview, served.level,
                               time_ns / level_tile_ns(columns->overview, served.level));
        walk->during = (struct interval){time_ns, MIN(walk->tile.during.end_ns, served.during.end_ns)};
        return true;
    }
    return false;
}

static void add_rows(const struct chart_columns *columns, const struct key_slots *slots,
                     const uint32_t *threads, size_t count, int64_t *ns)
{
    AUTO_BUFFER struct buffer room = {0};
    for (struct tile_walk walk = {0}; next_tile(columns, &walk);)
        for (size_t row = 0; row < count; row++)
            record_add_to_columns(tile_record(&walk.tile, threads[row], &room), walk.during, &columns->grid,
                                  slots, ns + row * columns->grid.columns * slots->count);
}

void overview_add_states(const struct chart_columns *columns, bool is_detailed, const uint32_t *threads,
                         size_t count, struct detailed_column *rows)
{
    if (!columns->overview)
        return;
    AUTO_FREE struct key_slots *slots = key_slots_new(DETAILED_STATES);
    for (unsigned shown = 0; shown < SHOWN_STATES; shown++) {
        slots->of_key[state_key(shown, shown)] = shown;
        for (unsigned detailed = SHOWN_STATES; detailed < DETAILED_STATES; detailed++)
            slots->of_key[state_key(shown, detailed)] = is_detailed ? detailed : shown;
    }
    core_set_each (core, &columns->overview->model->rows)
        slots->of_key[KEY_ON_CORE + core] =
            core_set_has(&columns->overview->selection->cores, core) ? STATE_RUNNING : STATE_ELSEWHERE;
    add_rows(columns, slots, threads, count, (int64_t *)rows);
}

void overview_add_running(const struct chart_columns *columns, const uint16_t *slot_of_core, size_t slots,
                          const uint32_t *threads, size_t count, int64_t *ns)
{
    AUTO_FREE struct key_slots *by_key = key_slots_new(slots);
    core_set_each (core, &columns->overview->selection->cores)
        by_key->of_key[KEY_ON_CORE + core] = slot_of_core[core];
    add_rows(columns, by_key, threads, count, ns);
}

struct runnable_job {
    const struct chart_columns *columns;
    const struct selection *selection;
    const struct key_slots *slots;
    bool has_totals; // the tile's are of these very threads
    int64_t (*totals_ns)[RUNNABLE_KINDS];
    int64_t *threads_ns;
    struct buffer room;
};

static void add_tile_totals(const struct runnable_job *job, const struct tile *tile, struct interval served)
{
    int64_t block_ns = (tile->during.end_ns - tile->during.start_ns) / TILE_BLOCKS;
    for (int64_t block = 0; block < TILE_BLOCKS; block++) {
        int64_t start_ns = tile->during.start_ns + block * block_ns;
        if (start_ns < served.start_ns || start_ns >= served.end_ns)
            continue;
        int64_t *sums_ns = job->totals_ns[grid_column_at(&job->columns->grid, start_ns)];
        for (size_t kind = 0; kind < RUNNABLE_KINDS; kind++)
            sums_ns[kind] += tile->head->totals_ns[block][kind];
    }
}

static void add_runnable_thread(struct runnable_job *job, const struct tile *tile, struct interval served,
                                const struct tile_thread *listed)
{
    bool is_whole = tile->during.start_ns >= served.start_ns && tile->during.end_ns <= served.end_ns;
    if (is_whole)
        job->threads_ns[listed->thread] += listed->runnable_ns;
    if (is_whole && job->has_totals)
        return;
    struct record record = tile_record(tile, listed->thread, &job->room);
    if (!job->has_totals)
        record_add_to_columns(record, served, &job->columns->grid, job->slots, *job->totals_ns);
    if (is_whole)
        return;
    int64_t sums_ns[RUNNABLE_KINDS] = {0}, ends_ns[] = {served.start_ns, served.end_ns};
    record_add_to_columns(record, served, &(struct column_grid){1, ends_ns}, job->slots, sums_ns);
    for (size_t kind = 0; kind < RUNNABLE_KINDS; kind++)
        job->threads_ns[listed->thread] += sums_ns[kind];
}

void overview_add_runnable(const struct chart_columns *columns, bool is_detailed,
                           const struct selection *selection, struct detailed_column *totals,
                           int64_t *threads_ns)
{
    const struct thread_overview *overview = columns->overview;
    if (!overview)
        return;
    AUTO_FREE struct key_slots *slots = runnable_slots(selection);
    AUTO_FREE int64_t(*totals_ns)[RUNNABLE_KINDS] = allocate(columns->grid.columns, sizeof *totals_ns);
    bool is_as_given = memcmp(selection->threads + FIRST_THREAD, overview->selection->threads + FIRST_THREAD,
                              overview->model->threads.count - FIRST_THREAD) == 0;
    struct runnable_job job = {columns, selection, slots, false, totals_ns, threads_ns};
    for (struct tile_walk walk = {0}; next_tile(columns, &walk);) {
        job.has_totals = is_as_given && columns->served[walk.part].level != STRETCH_LEVEL;
        if (job.has_totals)
            add_tile_totals(&job, &walk.tile, walk.during);
        const struct tile_thread *first = walk.tile.head->threads;
        for (const struct tile_thread *listed = first; listed < first + walk.tile.threads; listed++)
            if (listed->runnable_ns && selection->threads[listed->thread])
                add_runnable_thread(&job, &walk.tile, walk.during, listed);
    }
    buffer_free(&job.room);
    const unsigned states[RUNNABLE_KINDS] = {
        [RUNNABLE_RUNNING] = STATE_RUNNING,
        [RUNNABLE_PREEMPTED] = STATE_PREEMPTED,
        [RUNNABLE_WOKEN] = STATE_WOKEN,
        [RUNNABLE_PREEMPTED_THROTTLED] = is_detailed ? STATE_THROTTLED : STATE_PREEMPTED,
        [RUNNABLE_WOKEN_THROTTLED] = is_detailed ? STATE_THROTTLED : STATE_WOKEN,
    };
    for (size_t column = 0; column < columns->grid.columns; column++)
        for (size_t kind = 0; kind < RUNNABLE_KINDS; kind++)
            totals[column].ns[states[kind]] += totals_ns[column][kind];
}
