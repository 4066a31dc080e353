// Cursors: how queries read a model's rows, wherever those are stored.
//
//     each_row (slice, core_slices(model, core, range))
//         busy_ns += slice->end_ns - slice->start_ns;
//
// or, to read several side by side:
//
//     struct stay_cursor stays = thread_stays(model, thread, range);
//     for (const struct stay *stay; (stay = row_next(&stays));)
//
// A cursor is a plain value that holds a few rows. It needs no closing, and may be copied or dropped at any
// point. Opening one costs a binary search. A row's pointer holds until that cursor's next row.
//
// A large trace is not all in memory, so read it in the order of time. A loop over all threads or all cores,
// each over the whole range, belongs inside each_window.
#pragma once

#include "analyzer/model/model.h"

enum {
    CURSOR_ROWS = 16
};

// Where a cursor stands. Only analyzer/model/ looks inside.
struct scan {
    size_t (*refill)(struct scan *scan, void *rows); // gives their number: 0 at the end
    const struct model *model;
    struct interval range;
    uint32_t key;  // a core or a thread
    uint32_t part; // a chunk, or a segment of the core
    size_t position;
    uint8_t taken, count;
    bool backward, started, ended;
};

#define ROWS_OF(type) \
    struct scan scan; \
    type rows[CURSOR_ROWS]

bool scan_refill(struct scan *scan, void *rows);

// Leaves the rows unset, which would cost more to clear than to fill.
#define CURSOR_OPENED(type, ...)                   \
    ({                                             \
        struct type opened_;                       \
        opened_.scan = (struct scan){__VA_ARGS__}; \
        opened_;                                   \
    })

// The cursor's next row, or NULL.
#define row_next(cursor)                                                                         \
    ((cursor)->scan.taken < (cursor)->scan.count || scan_refill(&(cursor)->scan, (cursor)->rows) \
         ? &(cursor)->rows[(cursor)->scan.taken++]                                               \
         : NULL)

// `break` and `continue` work as in any loop.
#define each_row(row, opening)                                                                           \
    for (__auto_type row##_cursor = (opening); !row##_cursor.scan.ended; row##_cursor.scan.ended = true) \
        for (const __typeof__(row##_cursor.rows[0]) *row; (row = row_next(&row##_cursor));)

#define ALL_TIME ((struct interval){0, INT64_MAX})

// A thread's slice, with the wake-up that began the wait before it.
struct stay {
    struct slice slice;
    struct wake wake; // `known` is false where there was none
};

struct slice_cursor {
    ROWS_OF(struct slice);
};

struct stay_cursor {
    ROWS_OF(struct stay);
};

struct wake_cursor {
    ROWS_OF(struct wake);
};

struct migration_cursor {
    ROWS_OF(struct migration);
};

struct sample_cursor {
    ROWS_OF(struct sample);
};

struct mark_cursor {
    ROWS_OF(struct mark);
};

// Slices come whole: those that start before the range's end, and end at or after its start. So the first may
// only touch the range, and its switch is the range's first. A core with no row has none.
struct slice_cursor core_slices(const struct model *model, unsigned core, struct interval range);
struct slice_cursor core_slices_backward(const struct model *model, unsigned core, struct interval range);
struct stay_cursor thread_stays(const struct model *model, uint32_t thread, struct interval range);
struct stay_cursor thread_stays_backward(const struct model *model, uint32_t thread, struct interval range);

// The slice that holds this instant. False outside the trace, or on a core with no row.
bool core_slice_at(const struct model *model, unsigned core, int64_t time_ns, struct slice *slice);

// Its occupant, or OCCUPANT_UNOBSERVED.
uint32_t core_occupant_at(const struct model *model, unsigned core, int64_t time_ns);

// The thread of a stored row. One that the builder could not tell is whoever turned out to hold the row's
// core.
uint32_t thread_meant(const struct model *model, uint32_t thread, unsigned core, int64_t time_ns);

// False for most threads that are born after the range, or died before it. It reads no rows.
bool thread_may_live_in(const struct model *model, uint32_t thread, struct interval range);

// The thread's last stay that ends before this time. False where there is none.
bool thread_stay_before(const struct model *model, uint32_t thread, int64_t time_ns, struct stay *stay);

// These give the rows whose time is in the half-open range, in the order of time.
// Every wake-up is a row, also one that found its thread running or already waiting.
struct wake_cursor wakes_in(const struct model *model, struct interval range);
struct wake_cursor wakes_of(const struct model *model, uint32_t wakee, struct interval range);
struct wake_cursor wakes_by(const struct model *model, uint32_t waker, struct interval range);
struct migration_cursor migrations_in(const struct model *model, struct interval range);
struct migration_cursor migrations_of(const struct model *model, uint32_t thread, struct interval range);
struct sample_cursor samples_in(const struct model *model, struct interval range);

// The marks that start before the range's end, and end at or after its start, in the order of their starts.
struct mark_cursor marks_in(const struct model *model, struct interval range);

// About how many events a chunk holds: a measure for whatever else is taken a part at a time.
size_t model_chunk_events(const struct model *model);

// The first window of a range: as much of it as stays in memory together. Windows tile their range.
struct interval model_window(const struct model *model, struct interval range);
struct interval model_sweep_window(const struct model *model,
                                   struct interval range); // a longer one: see sweep.h
struct interval model_last_window(const struct model *model, struct interval range);

// Reads the window's rows back from the index, on all cores.
void window_fetch(const struct model *model, struct interval window);

enum window_order {
    IN_PARALLEL,
    ONE_BY_ONE,
};

// Calls work(context, i) for each i below `count`, to read threads' stays in one window. The window's rows
// are made ready on all cores, and its cursors then take no lock.
void window_for(const struct model *model, struct interval window, size_t count, enum window_order order,
                void (*work)(void *context, size_t index), void *context);

// The same for a query that goes from thread to thread as it moves through time. All zeros is outside any
// window.
struct window_stop {
    struct interval window;
    struct hold *hold;
};

void window_enter(struct window_stop *stop, const struct model *model, struct interval window);
void window_leave(struct window_stop *stop);

#define each_window_by(first, window, model, range)                                     \
    for (struct interval window = first(model, range); window.start_ns < window.end_ns; \
         window = first(model, (struct interval){window.end_ns, (range).end_ns}))

#define each_window(window, model, range) each_window_by(model_window, window, model, range)
#define each_sweep_window(window, model, range) each_window_by(model_sweep_window, window, model, range)
