// Cursors over slices by core, and over the rows that have one time each.
#include "analyzer/model/cursors.h"

#include "analyzer/model/store/by_thread.h"
#include "base/parallel.h"

enum {
    WINDOW_BYTES_A_ROW = 80, // its stay, and what that is made from
    SWEPT_BYTES_A_ROW = 28,  // with no stays, but the cores' idle spans
    WINDOW_NEIGHBOURS = 2,   // the chunks on its two sides are read too
};

bool scan_refill(struct scan *scan, void *rows)
{
    scan->taken = 0;
    scan->count = scan->ended ? 0 : scan->refill(scan, rows);
    scan->ended |= !scan->count;
    return scan->count;
}

// How many of a segment's slices start before this time, with the one beyond its count. One thread's waits
// follow one another, so the search gallops from where the last one ended.
static size_t slices_started(const struct pin *pin, int64_t time_ns)
{
    const struct packed_slice *slices = pin->part->rows;
    size_t low = 0, high = pin->part->count + 1;
    if (pin->hint && slices[*pin->hint].start_ns < time_ns) {
        size_t step = 8;
        for (low = *pin->hint; low + step < high && slices[low + step].start_ns < time_ns; step *= 4)
            low += step;
        high = MIN(high, low + step);
    }
    for (size_t left = high - low; left > 1; left -= left / 2) // with no branch to mispredict
        low += left / 2 * (slices[low + left / 2].start_ns < time_ns);
    if (pin->hint)
        *pin->hint = low;
    return low + (slices[low].start_ns < time_ns);
}

// `position` counts from the segment's first slice or, going backward, from its last.
static void find_first_slice(struct scan *scan, const struct pin *pin)
{
    size_t started = slices_started(pin, scan->backward ? scan->range.end_ns : scan->range.start_ns);
    scan->position = scan->backward ? pin->part->count - MIN(started, pin->part->count) : MAX(started, 1) - 1;
}

static size_t refill_slices(struct scan *scan, void *rows)
{
    struct store *store = scan->model->store;
    const part_list *segments = store_segments(store, scan->key);
    if (!scan->started)
        scan->part =
            segment_ending_from(segments, scan->backward ? scan->range.end_ns : scan->range.start_ns);
    for (; scan->part < segments->count; scan->part += scan->backward ? -1 : 1, scan->position = 0) {
        struct part *segment = segments->items[scan->part];
        if (segment->start_ns >= scan->range.end_ns || segment_end_ns(store, segment) < scan->range.start_ns)
            break;
        AUTO_PIN struct pin pin = store_pin(store, segment);
        if (!scan->started)
            find_first_slice(scan, &pin);
        scan->started = true;
        const struct packed_slice *slices = segment->rows;
        size_t count = 0;
        for (; count < CURSOR_ROWS && scan->position < segment->count; scan->position++) {
            const struct packed_slice *slice =
                &slices[scan->backward ? segment->count - 1 - scan->position : scan->position];
            scan->ended = slice->start_ns >= scan->range.end_ns || slice[1].start_ns < scan->range.start_ns;
            if (scan->ended)
                return count;
            ((struct slice *)rows)[count++] = slice_unpack(slice, scan->key);
        }
        if (count)
            return count;
    }
    return 0;
}

struct slice_cursor core_slices(const struct model *model, unsigned core, struct interval range)
{
    return CURSOR_OPENED(slice_cursor, refill_slices, model, range, core);
}

struct slice_cursor core_slices_backward(const struct model *model, unsigned core, struct interval range)
{
    return CURSOR_OPENED(slice_cursor, refill_slices, model, range, core, .backward = true);
}

bool core_slice_at(const struct model *model, unsigned core, int64_t time_ns, struct slice *slice)
{
    const part_list *segments = store_segments(model->store, core);
    if (!segments->count || time_ns < 0 || time_ns > model->end_ns)
        return false;
    AUTO_PIN struct pin pin =
        store_pin(model->store, segments->items[segment_ending_from(segments, time_ns + 1)]);
    const struct packed_slice *slices = pin.part->rows;
    *slice =
        slice_unpack(slices + first_at_least(slices + 1, pin.part->count - 1, start_ns, time_ns + 1), core);
    return true;
}

uint32_t core_occupant_at(const struct model *model, unsigned core, int64_t time_ns)
{
    struct slice slice;
    return core_slice_at(model, core, time_ns, &slice) ? slice.occupant : OCCUPANT_UNOBSERVED;
}

uint32_t thread_meant(const struct model *model, uint32_t thread, unsigned core, int64_t time_ns)
{
    if (thread != NO_THREAD)
        return thread;
    uint32_t occupant = core_occupant_at(model, core, time_ns);
    return occupant == OCCUPANT_IDLE || occupant >= FIRST_THREAD ? occupant : OCCUPANT_UNWATCHED;
}

// Defines the refill of a cursor over a chunk's time-sorted rows, or one thread's among them.
#define DEFINE_REFILL(name, type, kind, keep)                                                    \
    static size_t name(struct scan *scan, void *rows)                                            \
    {                                                                                            \
        struct store *store = scan->model->store;                                                \
        size_t count = 0;                                                                        \
        if (!scan->started)                                                                      \
            scan->part = store_chunk_at(store, scan->range.start_ns);                            \
        while (!count && scan->part < store->chunks.count &&                                     \
               store->chunks.items[scan->part]->start_ns < scan->range.end_ns) {                 \
            AUTO_PIN struct pin pin = chunk_pin(store, scan->part, kind);                        \
            struct row_span span = pin.part->groups ? rows_of_thread(pin.part, scan->key)        \
                                                    : (struct row_span){0, pin.part->count};     \
            const type *all = (const type *)pin.part->rows + span.first;                         \
            if (!scan->started)                                                                  \
                scan->position = first_at_least(all, span.count, time_ns, scan->range.start_ns); \
            scan->started = true;                                                                \
            for (; count < CURSOR_ROWS && scan->position < span.count; scan->position++) {       \
                scan->ended = all[scan->position].time_ns >= scan->range.end_ns;                 \
                if (scan->ended)                                                                 \
                    return count;                                                                \
                ((type *)rows)[count] = all[scan->position];                                     \
                count += keep(scan->model, (type *)rows + count);                                \
            }                                                                                    \
            if (scan->position == span.count) {                                                  \
                scan->part++;                                                                    \
                scan->position = 0;                                                              \
            }                                                                                    \
        }                                                                                        \
        return count;                                                                            \
    }

static bool keep_wake(const struct model *model, struct wake *wake)
{
    wake->is_linked = false;
    return wake_counts(model, wake);
}

static bool keep_sample(const struct model *model, struct sample *sample)
{
    sample->thread = thread_meant(model, sample->thread, sample->core, sample->time_ns);
    return true;
}

#define KEEP_ALL(model, row) true

DEFINE_REFILL(refill_wakes, struct wake, PART_WAKES, keep_wake)
DEFINE_REFILL(refill_wakes_of, struct wake, PART_WAKES_OF, keep_wake)
DEFINE_REFILL(refill_wakes_by, struct wake, PART_WAKES_BY, keep_wake)
DEFINE_REFILL(refill_migrations, struct migration, PART_MIGRATIONS, KEEP_ALL)
DEFINE_REFILL(refill_migrations_of, struct migration, PART_MIGRATIONS_OF, KEEP_ALL)
DEFINE_REFILL(refill_samples, struct sample, PART_SAMPLES, keep_sample)

struct wake_cursor wakes_in(const struct model *model, struct interval range)
{
    return CURSOR_OPENED(wake_cursor, refill_wakes, model, range);
}

struct wake_cursor wakes_of(const struct model *model, uint32_t wakee, struct interval range)
{
    return CURSOR_OPENED(wake_cursor, refill_wakes_of, model, range, wakee);
}

struct wake_cursor wakes_by(const struct model *model, uint32_t waker, struct interval range)
{
    return CURSOR_OPENED(wake_cursor, refill_wakes_by, model, range, waker);
}

struct migration_cursor migrations_in(const struct model *model, struct interval range)
{
    return CURSOR_OPENED(migration_cursor, refill_migrations, model, range);
}

struct migration_cursor migrations_of(const struct model *model, uint32_t thread, struct interval range)
{
    return CURSOR_OPENED(migration_cursor, refill_migrations_of, model, range, thread);
}

struct sample_cursor samples_in(const struct model *model, struct interval range)
{
    return CURSOR_OPENED(sample_cursor, refill_samples, model, range);
}

static struct mark whole_mark(const struct store *store, const struct part *part, size_t row)
{
    struct mark mark = ((const struct mark *)part->rows)[row];
    if (mark.ends_late) {
        size_t found =
            first_at_least(store->late_ends.items, store->late_ends.count, place, map_key(part->chunk, row));
        mark.end_ns = found < store->late_ends.count ? store->late_ends.items[found].end_ns : 0;
    }
    mark.ends_late = false;
    mark.end_ns = MAX(mark.end_ns, mark.start_ns); // whatever an index says
    return mark;
}

static size_t refill_marks(struct scan *scan, void *rows)
{
    struct store *store = scan->model->store;
    struct mark *marks = rows;
    for (; scan->part < store->chunks.count && store->chunks.items[scan->part]->start_ns < scan->range.end_ns;
         scan->part++, scan->position = 0) {
        struct part *part = chunk_part(store, scan->part, PART_MARKS);
        if (part->last_end_ns < scan->range.start_ns)
            continue;
        AUTO_PIN struct pin pin = store_pin(store, part);
        size_t count = 0;
        for (; count < CURSOR_ROWS && scan->position < part->count; scan->position++) {
            marks[count] = whole_mark(store, part, scan->position);
            scan->ended = marks[count].start_ns >= scan->range.end_ns;
            if (scan->ended)
                return count;
            count += marks[count].end_ns >= scan->range.start_ns;
        }
        if (count)
            return count;
    }
    return 0;
}

struct mark_cursor marks_in(const struct model *model, struct interval range)
{
    return CURSOR_OPENED(mark_cursor, refill_marks, model, range);
}

// 0 where all of them fit.
static size_t chunks_a_window(const struct store *store, size_t bytes_a_row)
{
    size_t fitting = store->budget_bytes / bytes_a_row / store->chunk_rows;
    return store->chunks.count <= fitting ? 0 : MAX(fitting, WINDOW_NEIGHBOURS + 1) - WINDOW_NEIGHBOURS;
}

static struct interval first_window(const struct store *store, struct interval range, size_t bytes_a_row)
{
    size_t chunks = chunks_a_window(store, bytes_a_row),
           beyond = store_chunk_at(store, range.start_ns + 1) + chunks;
    if (chunks && range.start_ns < range.end_ns && beyond < store->chunks.count)
        range.end_ns = MIN(range.end_ns, store->chunks.items[beyond]->start_ns);
    return range;
}

size_t model_chunk_events(const struct model *model)
{
    return model->store->asked_chunk_rows;
}

struct interval model_window(const struct model *model, struct interval range)
{
    return first_window(model->store, range, WINDOW_BYTES_A_ROW);
}

struct interval model_sweep_window(const struct model *model, struct interval range)
{
    return first_window(model->store, range, SWEPT_BYTES_A_ROW);
}

struct interval model_last_window(const struct model *model, struct interval range)
{
    const struct store *store = model->store;
    size_t chunks = chunks_a_window(store, WINDOW_BYTES_A_ROW),
           beyond = store_chunk_at(store, range.end_ns) + 1;
    if (chunks && beyond > chunks)
        range.start_ns = MAX(range.start_ns, store->chunks.items[beyond - chunks]->start_ns);
    return range;
}

// A window that ends with a chunk needs the stays that follow it, too.
static size_t chunk_beyond(const struct store *store, struct interval window)
{
    size_t beyond = store_chunk_at(store, window.end_ns) + 1;
    return beyond + (beyond < store->chunks.count && chunk_end_ns(store, beyond - 1) <= window.end_ns);
}

struct fetching {
    struct store *store;
    part_list parts;
};

static void fetch_part(void *context, size_t index)
{
    const struct fetching *fetching = context;
    AUTO_PIN struct pin pin = store_pin(fetching->store, fetching->parts.items[index]);
}

void window_fetch(const struct model *model, struct interval window)
{
    static const enum part_kind kinds[] = {PART_WAKES, PART_MIGRATIONS, PART_ORDER};
    struct store *store = model->store;
    struct fetching fetching = {store};
    size_t first = store_chunk_at(store, window.start_ns), beyond = chunk_beyond(store, window);
    if (!store->backing)
        return;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        for (size_t chunk = first; chunk < beyond; chunk++)
            array_push(&fetching.parts, chunk_part(store, chunk, kinds[i]));
    for (unsigned core = 0; core < store->cores.count; core++) {
        const part_list *segments = store_segments(store, core);
        for (size_t i = segment_from_chunk(segments, first); i < segment_from_chunk(segments, beyond); i++)
            array_push(&fetching.parts, segments->items[i]);
    }
    parallel_for(fetching.parts.count, fetch_part, &fetching);
    array_free(&fetching.parts);
}

struct window_job {
    struct store *store;
    size_t first_chunk, count, next;
    void (*work)(void *context, size_t index);
    void *context;
};

static void prepare_chunk(void *context, size_t index)
{
    const struct window_job *job = context;
    AUTO_PIN struct pin stays = chunk_pin(job->store, job->first_chunk + index, PART_STAYS);
}

static void work_in_hold(void *context, size_t worker)
{
    (void)worker;
    struct window_job *job = context;
    AUTO(hold_end) struct hold *hold = hold_begin(job->store);
    for (size_t index; (index = __atomic_fetch_add(&job->next, 1, __ATOMIC_RELAXED)) < job->count;)
        job->work(job->context, index);
}

static void prepare_window(const struct model *model, struct interval window)
{
    struct store *store = model->store;
    struct window_job job = {store, store_chunk_at(store, window.start_ns)};
    window_fetch(model, window);
    parallel_for(MAX(chunk_beyond(store, window), job.first_chunk) - job.first_chunk, prepare_chunk, &job);
}

void window_for(const struct model *model, struct interval window, size_t count, enum window_order order,
                void (*work)(void *context, size_t index), void *context)
{
    if (count)
        prepare_window(model, window);
    parallel_for(MIN(order == IN_PARALLEL ? parallel_jobs() : 1, count), work_in_hold,
                 &(struct window_job){model->store, 0, count, 0, work, context});
}

void window_leave(struct window_stop *stop)
{
    if (stop->hold)
        hold_end(&stop->hold);
}

void window_enter(struct window_stop *stop, const struct model *model, struct interval window)
{
    window_leave(stop);
    prepare_window(model, window);
    *stop = (struct window_stop){window, hold_begin(model->store)};
}
