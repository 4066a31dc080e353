// Cursors over a model's rows.
#include "analyzer/model/cursors.h"

#include "analyzer/model/thread_index.h"

bool scan_refill(struct scan *scan, void *rows)
{
    scan->taken = 0;
    scan->count = scan->ended ? 0 : scan->refill(scan, rows);
    scan->ended = !scan->count;
    return scan->count;
}

#define OPENED(type, ...)                          \
    ({                                             \
        struct type opened_;                       \
        opened_.scan = (struct scan){__VA_ARGS__}; \
        opened_;                                   \
    })

static bool meets(const struct slice *slice, struct interval range)
{
    return slice->start_ns < range.end_ns && slice->end_ns >= range.start_ns;
}

static size_t next_position(struct scan *scan)
{
    return scan->backward ? scan->position-- : scan->position++;
}

static size_t refill_slices(struct scan *scan, void *rows)
{
    struct slice *slices = rows;
    size_t count = 0;
    if (!core_set_has(&scan->model->rows, scan->key))
        return 0;
    const struct core *core = &scan->model->cores.items[scan->key];
    if (!scan->phase)
        scan->position =
            scan->backward
                ? first_at_least(core->slices.items, core->slices.count, start_ns, scan->range.end_ns) - 1
                : core_find_slice(core, scan->range.start_ns);
    scan->phase = 1;
    while (count < CURSOR_ROWS && scan->position < core->slices.count &&
           meets(&core->slices.items[scan->position], scan->range))
        slices[count++] = core->slices.items[next_position(scan)];
    return count;
}

struct slice_cursor core_slices(const struct model *model, unsigned core, struct interval range)
{
    return OPENED(slice_cursor, refill_slices, model, range, core);
}

struct slice_cursor core_slices_backward(const struct model *model, unsigned core, struct interval range)
{
    return OPENED(slice_cursor, refill_slices, model, range, core, .backward = true);
}

static bool counts(const struct model *model, const struct wake *wake)
{
    return wake->source != WAKE_WAKEUP || !model->has_waking;
}

static struct stay stay_at(const struct model *model, const struct place *place)
{
    struct stay stay = {*place_slice(model, place)};
    if (place->wake != NO_WAKE && counts(model, &model->slice_wakes.items[place->wake]))
        stay.wake = model->slice_wakes.items[place->wake];
    return stay;
}

static size_t refill_stays(struct scan *scan, void *rows)
{
    const struct model *model = scan->model;
    struct places places = thread_places(model, scan->key);
    if (!scan->phase) {
        scan->position =
            places_find(model, places, scan->backward ? scan->range.end_ns : scan->range.start_ns);
        if (scan->backward &&
            (scan->position == places.count ||
             place_slice(model, &places.items[scan->position])->start_ns >= scan->range.end_ns))
            scan->position--;
    }
    scan->phase = 1;
    size_t count = 0;
    while (count < CURSOR_ROWS && scan->position < places.count &&
           meets(place_slice(model, &places.items[scan->position]), scan->range))
        ((struct stay *)rows)[count++] = stay_at(model, &places.items[next_position(scan)]);
    return count;
}

struct stay_cursor thread_stays(const struct model *model, uint32_t thread, struct interval range)
{
    return OPENED(stay_cursor, refill_stays, model, range, thread);
}

struct stay_cursor thread_stays_backward(const struct model *model, uint32_t thread, struct interval range)
{
    return OPENED(stay_cursor, refill_stays, model, range, thread, .backward = true);
}

bool core_slice_at(const struct model *model, unsigned core, int64_t time_ns, struct slice *slice)
{
    const struct slice *found = model_slice_at(model, core, time_ns);
    if (found)
        *slice = *found;
    return found;
}

uint32_t core_occupant_at(const struct model *model, unsigned core, int64_t time_ns)
{
    struct slice slice;
    return core_slice_at(model, core, time_ns, &slice) ? slice.occupant : OCCUPANT_UNOBSERVED;
}

bool thread_stay_before(const struct model *model, uint32_t thread, int64_t time_ns, struct stay *stay)
{
    struct places places = thread_places(model, thread);
    size_t next = places_find(model, places, time_ns);
    if (next)
        *stay = stay_at(model, &places.items[next - 1]);
    return next;
}

// The rows of a time-sorted array, or those of them that `listed` gives the numbers of.
#define REFILL(scan, rows, array, listed, keep)                                              \
    ({                                                                                       \
        size_t count_ = 0, all_ = (listed).numbers ? (listed).count : (array).count;         \
        for (size_t high_ = all_; !(scan)->phase && (scan)->position < high_;) {             \
            size_t middle_ = ((scan)->position + high_) / 2;                                 \
            if ((array).items[listed_row(listed, middle_)].time_ns < (scan)->range.start_ns) \
                (scan)->position = middle_ + 1;                                              \
            else                                                                             \
                high_ = middle_;                                                             \
        }                                                                                    \
        (scan)->phase = 1;                                                                   \
        for (; count_ < CURSOR_ROWS && (scan)->position < all_; (scan)->position++) {        \
            __auto_type row = &(array).items[listed_row(listed, (scan)->position)];          \
            if (row->time_ns >= (scan)->range.end_ns)                                        \
                break;                                                                       \
            if (keep)                                                                        \
                ((__typeof__(row))(rows))[count_++] = *row;                                  \
        }                                                                                    \
        count_;                                                                              \
    })

static size_t listed_row(struct row_list listed, size_t position)
{
    return listed.numbers ? listed.numbers[position] : position;
}

static struct row_list rows_of(const struct scan *scan, enum row_key key)
{
    return scan->key == NO_THREAD ? (struct row_list){0} : thread_rows(scan->model, key, scan->key);
}

static size_t refill_wakes(struct scan *scan, void *rows, enum row_key key)
{
    struct row_list listed = rows_of(scan, key);
    return REFILL(scan, rows, scan->model->wakes, listed, counts(scan->model, row));
}

static size_t refill_wakes_of(struct scan *scan, void *rows)
{
    return refill_wakes(scan, rows, BY_WAKEE);
}

static size_t refill_wakes_by(struct scan *scan, void *rows)
{
    return refill_wakes(scan, rows, BY_WAKER);
}

static size_t refill_migrations(struct scan *scan, void *rows)
{
    struct row_list listed = rows_of(scan, BY_MIGRANT);
    return REFILL(scan, rows, scan->model->migrations, listed, true);
}

static size_t refill_samples(struct scan *scan, void *rows)
{
    struct row_list listed = {0};
    return REFILL(scan, rows, scan->model->samples, listed, true);
}

struct wake_cursor wakes_in(const struct model *model, struct interval range)
{
    return OPENED(wake_cursor, refill_wakes_of, model, range, NO_THREAD);
}

struct wake_cursor wakes_of(const struct model *model, uint32_t wakee, struct interval range)
{
    return OPENED(wake_cursor, refill_wakes_of, model, range, wakee);
}

struct wake_cursor wakes_by(const struct model *model, uint32_t waker, struct interval range)
{
    return OPENED(wake_cursor, refill_wakes_by, model, range, waker);
}

struct migration_cursor migrations_in(const struct model *model, struct interval range)
{
    return OPENED(migration_cursor, refill_migrations, model, range, NO_THREAD);
}

struct migration_cursor migrations_of(const struct model *model, uint32_t thread, struct interval range)
{
    return OPENED(migration_cursor, refill_migrations, model, range, thread);
}

struct sample_cursor samples_in(const struct model *model, struct interval range)
{
    return OPENED(sample_cursor, refill_samples, model, range);
}

static size_t refill_marks(struct scan *scan, void *rows)
{
    size_t count = 0;
    for (; count < CURSOR_ROWS && scan->position < scan->model->marks.count; scan->position++) {
        const struct mark *mark = &scan->model->marks.items[scan->position];
        if (mark->start_ns >= scan->range.end_ns)
            break;
        if (mark->end_ns >= scan->range.start_ns)
            ((struct mark *)rows)[count++] = *mark;
    }
    return count;
}

struct mark_cursor marks_in(const struct model *model, struct interval range)
{
    return OPENED(mark_cursor, refill_marks, model, range);
}

struct interval model_window(const struct model *model, struct interval range)
{
    (void)model;
    return range;
}
