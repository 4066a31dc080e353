// Checks a model's invariants, through its cursors.
#include "analyzer/model/invariants.h"

#include "analyzer/model/cursors.h"

#define HOLDS(condition)                                                    \
    do {                                                                    \
        if (!(condition))                                                   \
            return error_new("the model breaks an invariant: " #condition); \
    } while (0)

// What the cores' slices and the rows by time say of one thread, to be found again by thread.
struct seen {
    int64_t run_ns;
    uint64_t stays, wakes_of, wakes_by, migrations;
};

static struct ccviz_error *check_slice(const struct model *model, const struct slice *slice)
{
    HOLDS(slice->start_ns <= slice->end_ns);
    HOLDS(slice->occupant < model->threads.count);
    HOLDS(slice->next_core == NO_CORE || core_set_has(&model->rows, slice->next_core));
    HOLDS(slice->next_core == NO_CORE || slice_ends_in_switch(slice));
    HOLDS(slice->occupant >= FIRST_THREAD || !slice_ends_in_switch(slice));
    HOLDS(!(slice->flags & SLICE_ECHO) || slice->start_ns == slice->end_ns);
    return NULL;
}

// A core's slices tile the whole trace.
static struct ccviz_error *check_core(const struct model *model, unsigned core, struct seen *seen)
{
    struct slice last = {.next_occupant = NO_THREAD};
    each_row (slice, core_slices(model, core, ALL_TIME)) {
        TRY(check_slice(model, slice));
        HOLDS(slice->start_ns == last.end_ns);
        HOLDS(last.next_occupant == NO_THREAD || last.next_occupant == slice->occupant);
        seen[slice->occupant].run_ns += slice->end_ns - slice->start_ns;
        seen[slice->occupant].stays += slice->occupant >= FIRST_THREAD && !(slice->flags & SLICE_ECHO);
        last = *slice;
    }
    HOLDS(last.next_occupant != NO_THREAD && last.end_ns == model->end_ns);
    return NULL;
}

static struct ccviz_error *check_wakes(const struct model *model, struct seen *seen)
{
    int64_t last_ns = 0;
    each_row (wake, wakes_in(model, ALL_TIME)) {
        HOLDS(last_ns <= wake->time_ns && wake->time_ns <= model->end_ns);
        HOLDS(wake->wakee >= FIRST_THREAD && wake->wakee < model->threads.count);
        HOLDS(wake->waker == NO_THREAD || wake->waker < model->threads.count);
        seen[wake->wakee].wakes_of++;
        if (wake->waker != NO_THREAD)
            seen[wake->waker].wakes_by++;
        last_ns = wake->time_ns;
    }
    return NULL;
}

static struct ccviz_error *check_migrations(const struct model *model, struct seen *seen)
{
    int64_t last_ns = 0;
    each_row (move, migrations_in(model, ALL_TIME)) {
        HOLDS(last_ns <= move->time_ns && move->time_ns <= model->end_ns);
        HOLDS(move->thread >= FIRST_THREAD && move->thread < model->threads.count);
        seen[move->thread].migrations++;
        last_ns = move->time_ns;
    }
    return NULL;
}

// No thread is on two cores at once, and the rows by thread are the rows by core and by time.
static struct ccviz_error *check_thread(const struct model *model, uint32_t thread, struct seen seen)
{
    int64_t last_end_ns = 0;
    each_row (stay, thread_stays(model, thread, ALL_TIME)) {
        HOLDS(stay->slice.occupant == thread && last_end_ns <= stay->slice.start_ns);
        HOLDS(!stay->wake.known ||
              (stay->wake.wakee == thread && stay->wake.time_ns <= stay->slice.start_ns));
        last_end_ns = stay->slice.end_ns;
        seen.stays--;
    }
    each_row (wake, wakes_of(model, thread, ALL_TIME))
        seen.wakes_of -= wake->wakee == thread;
    each_row (wake, wakes_by(model, thread, ALL_TIME))
        seen.wakes_by -= wake->waker == thread;
    each_row (move, migrations_of(model, thread, ALL_TIME))
        seen.migrations -= move->thread == thread;
    HOLDS(!seen.stays && !seen.wakes_of && !seen.wakes_by && !seen.migrations);
    HOLDS(seen.run_ns == model->threads.items[thread].run_ns);
    return NULL;
}

static struct ccviz_error *check_lists(const struct model *model)
{
    int64_t last_ns = 0;
    uint64_t samples = 0;
    each_row (sample, samples_in(model, ALL_TIME)) {
        samples++;
        HOLDS(last_ns <= sample->time_ns && sample->time_ns <= model->end_ns);
        HOLDS(sample->thread < model->threads.count);
        last_ns = sample->time_ns;
    }
    HOLDS(samples == model->sample_count);
    each_row (mark, marks_in(model, ALL_TIME))
        HOLDS(mark->start_ns <= mark->end_ns && mark->end_ns <= model->end_ns &&
              mark->thread < model->threads.count);
    array_each (gap, &model->gaps)
        HOLDS(gap->start_ns <= gap->end_ns && gap->end_ns <= model->end_ns);
    return NULL;
}

struct ccviz_error *model_check(const struct model *model)
{
    AUTO_FREE struct seen *seen = allocate(model->threads.count, sizeof *seen);
    core_set_each (core, &model->rows)
        TRY(error_within(check_core(model, core, seen), "core %u", core));
    TRY(check_wakes(model, seen));
    TRY(check_migrations(model, seen));
    for (uint32_t thread = 0; thread < model->threads.count; thread++)
        TRY(error_within(check_thread(model, thread, seen[thread]), "thread %u", thread));
    HOLDS(!model_lost_rows(model));
    return check_lists(model);
}
