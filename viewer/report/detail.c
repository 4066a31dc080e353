// Reads the traces again, packs as much of them as fits, and holds the copy to the original's answers.
#include "viewer/report/detail.h"

#include "viewer/report/pack/traces.h"
#include "viewer/report/parts.h"
#include "viewer/report/thinning.h"
#include "views/views.h"

#include <inttypes.h>

// In base 64. These only decide what is tried first.
#define LEAST_BYTES_PER_EVENT 1.0
#define USUAL_BYTES_PER_EVENT 4.0
#define USUAL_BYTES_PER_KERNEL_EVENT 12.0

enum {
    MOST_READINGS = 3,
    MOST_SHRINKINGS = 8,
};

struct copies {
    struct trace_copy of[2];
};

static void copies_free(struct copies *copies)
{
    trace_copy_free(&copies->of[0]);
    trace_copy_free(&copies->of[1]);
}

void detail_plan_free(struct detail_plan *plan)
{
    buffer_free(&plan->part);
    array_free(&plan->windows);
    array_free(&plan->withheld);
    array_free(&plan->left_out);
}

// A switch usually comes with a wake-up.
static double events_of(const struct viewer *viewer)
{
    double events = 1;
    for (size_t i = 0; i < viewer->trace_count; i++)
        events +=
            2 * (double)viewer->traces[i].model->switch_count + (double)viewer->traces[i].model->sample_count;
    return events;
}

static int compare_counts(const void *left, const void *right)
{
    const struct event_type *const *a = left, *const *b = right;
    return COMPARE((*a)->count, (*b)->count) ?: COMPARE((*a)->index, (*b)->index);
}

// The rarest kinds first. The model has the scheduler's commonest already. `share` of the time is in windows.
static enum log_share *share_log(const struct model *model, double most_events, double share,
                                 struct detail_plan *plan)
{
    static const char *const in_model[] = {"sched_switch", "sched_waking", "sched_wakeup",
                                           "sched_migrate_task"};
    const struct event_log *log = facts_log(&model->facts);
    enum log_share *shares = allocate(log->types.count, sizeof *shares);
    AUTO_ARRAY ARRAY(const struct event_type *) types = {0};
    array_each (type, &log->types)
        array_push(&types, *type);
    array_sort(&types, compare_counts);
    array_each (each, &types) {
        const struct event_type *type = *each;
        bool is_in_model = false, is_rare = (double)type->count <= most_events / 16;
        for (size_t i = 0; i < COUNT_OF(in_model); i++)
            is_in_model |= strcmp(type->name, in_model[i]) == 0;
        double events = (double)type->count * (is_rare ? 1 : share);
        if (events > most_events || (is_in_model && !is_rare)) {
            array_push(&plan->left_out, type->name);
            plan->lacks_events |= !is_in_model;
        } else {
            shares[type->index] = is_rare || share >= 1 ? LOG_ALL : LOG_WINDOWS;
            most_events -= events;
        }
    }
    return shares;
}

static void pack(struct detail_plan *plan, const struct viewer *viewer, struct copies *copies,
                 const window_list *windows, double share, size_t log_room, struct buffer *bytes)
{
    plan->left_out.count = 0;
    plan->lacks_events = false;
    for (size_t i = 0; i < viewer->trace_count; i++) {
        free(copies->of[i].log_shares);
        double most_events = (double)log_room / USUAL_BYTES_PER_KERNEL_EVENT / (double)viewer->trace_count;
        copies->of[i].log_shares = share_log(viewer->traces[i].model, most_events, share, plan);
    }
    buffer_clear(bytes);
    buffer_clear(&plan->part);
    pack_traces(bytes, viewer, copies->of, windows);
    add_part(&plan->part, "traces", "", bytes);
}

static bool answers_agree(struct viewer *original, struct viewer *copy, const char *view,
                          struct interval window)
{
    for (size_t trace = 0; trace < original->trace_count; trace++) {
        AUTO_FREE char *address =
            string_format("api/table?view=%s&trace=%zu&count=256&unfold=1&start=%" PRId64 "&end=%" PRId64,
                          view, trace, window.start_ns, window.end_ns);
        AUTO_RESPONSE struct response expected = route(original, address), actual = route(copy, address);
        if (strcmp(buffer_string(&expected.body), buffer_string(&actual.body)) != 0)
            return false;
    }
    return true;
}

// A window stays only if its legend is right, and a view only if it is right in every window.
static void check(struct detail_plan *plan, struct viewer *viewer, const struct buffer *bytes,
                  const window_list *windows)
{
    AUTO_UNPACKED struct unpacked copy = {0};
    AUTO_ERROR struct ccviz_error *error = unpack_traces(&copy, bytes->bytes, bytes->size);
    array_each (window, windows)
        if (!error && answers_agree(viewer, &copy.viewer, "legend", *window))
            array_push(&plan->windows, *window);
    const struct view *view;
    for (size_t i = 0; (view = view_at(i)); i++) {
        bool agrees = true;
        const char *name = strcmp(view->name, "summary") == 0 ? "insights" : view->name;
        array_each (window, &plan->windows)
            agrees = agrees && (!view_sums_up(view) || answers_agree(viewer, &copy.viewer, name, *window));
        if (!agrees)
            array_push(&plan->withheld, name);
        viewer_trim(viewer);
        viewer_trim(&copy.viewer);
    }
    if (!plan->windows.count)
        detail_plan_free(plan);
}

struct collection {
    event_list *events;
    size_t most;
};

static struct ccviz_error *collect(void *context, const struct event *events, size_t count)
{
    struct collection *collection = context;
    if (count)
        memcpy(array_extend(collection->events, count), events, count * sizeof *events);
    return collection->events->count > collection->most ? error_new("it has too many events for a report")
                                                        : NULL;
}

static struct ccviz_error *read_again(const struct trace_source *source, struct event_sink *sink)
{
    AUTO_ERROR struct ccviz_error *error = source->produce(source->context, sink);
    sink_flush(sink);
    return sink->error ? STEAL(sink->error) : STEAL(error);
}

struct ccviz_error *plan_whole(struct detail_plan *plan, struct viewer *viewer,
                               const struct trace_source *sources, size_t room)
{
    size_t most_events = (size_t)((double)room / LEAST_BYTES_PER_EVENT);
    if (events_of(viewer) > (double)most_events)
        return NULL;
    AUTO(copies_free) struct copies copies = {0};
    struct interval whole = {0};
    for (size_t i = 0; i < viewer->trace_count; i++) {
        struct collection collection = {&copies.of[i].events, most_events};
        AUTO_ERROR struct ccviz_error *error =
            read_again(&sources[i], &(struct event_sink){&copies.of[i].facts, collect, &collection});
        if (error)
            return collection.events->count > most_events ? NULL : STEAL(error);
        whole.end_ns = MAX(whole.end_ns, viewer->traces[i].model->end_ns + 1);
    }
    // The other kinds of event get the room that the scheduler's are likely to leave, or else less.
    AUTO_BUFFER struct buffer bytes = {0};
    size_t log_room =
        (size_t)MAX((double)room - USUAL_BYTES_PER_EVENT * events_of(viewer), (double)room / 16);
    for (pack(plan, viewer, &copies, NULL, 1, log_room, &bytes); plan->part.size > room;) {
        size_t excess = plan->part.size - room;
        if (!log_room || excess > 4 * log_room) {
            detail_plan_free(plan);
            return NULL;
        }
        log_room = excess < log_room ? (log_room - excess) / 2 : 0;
        pack(plan, viewer, &copies, NULL, 1, log_room, &bytes);
    }
    // With the same events, the same code gives the same answers.
    if (!plan->lacks_events)
        array_push(&plan->windows, whole);
    else
        check(plan, viewer, &bytes, &(window_list){&whole, 1});
    return NULL;
}

// False where the windows have too many events.
static struct ccviz_error *read_windows(struct trace_copy *copy, const struct trace_source *source,
                                        const window_list *windows, size_t most_events, bool *fits)
{
    trace_copy_free(copy);
    AUTO_THINNING struct thinning *thinning = thinning_new(&copy->facts, windows, most_events);
    AUTO_ERROR struct ccviz_error *error =
        read_again(source, &(struct event_sink){&copy->facts, thinning_take, thinning});
    *fits = !thinning_overflowed(thinning);
    if (!error)
        copy->events = thinning_finish(thinning);
    return *fits ? STEAL(error) : NULL;
}

static void thin_further(struct trace_copy *copy, const window_list *windows)
{
    AUTO_THINNING struct thinning *thinning = thinning_new(&copy->facts, windows, SIZE_MAX / 2);
    ccviz_error_free(thinning_take(thinning, copy->events.items, copy->events.count)); // it has no limit
    array_free(&copy->events);
    copy->events = thinning_finish(thinning);
    blank_unused_stacks(&copy->facts.stacks, &copy->events);
}

struct ccviz_error *plan_windows(struct detail_plan *plan, struct viewer *viewer,
                                 const struct trace_source *sources, const struct interests *interests,
                                 size_t room)
{
    double whole_ns = (double)interests->whole.end_ns;
    double share = MIN((double)room / USUAL_BYTES_PER_EVENT / events_of(viewer), 0.9);
    AUTO(copies_free) struct copies copies = {0};
    bool fits = false;
    for (int reading = 0; !fits; reading++) {
        if (reading == MOST_READINGS)
            return NULL;
        share /= reading ? 8 : 1;
        AUTO_ARRAY window_list windows = windows_choose(interests, (int64_t)(share * whole_ns));
        AUTO_ARRAY window_list wider = windows_with_margins(&windows);
        fits = true;
        for (size_t i = 0; fits && i < viewer->trace_count; i++)
            TRY(read_windows(&copies.of[i], &sources[i], &wider,
                             (size_t)((double)room / LEAST_BYTES_PER_EVENT), &fits));
    }
    AUTO_BUFFER struct buffer bytes = {0};
    for (int shrinking = 0; shrinking < MOST_SHRINKINGS; shrinking++) {
        AUTO_ARRAY window_list windows = windows_choose(interests, (int64_t)(share * whole_ns));
        AUTO_ARRAY window_list wider = windows_with_margins(&windows);
        for (size_t i = 0; i < viewer->trace_count; i++)
            thin_further(&copies.of[i], &wider);
        pack(plan, viewer, &copies, &wider, share, room / 2, &bytes);
        if (plan->part.size <= room) {
            check(plan, viewer, &bytes, &windows);
            return NULL;
        }
        share *= (shrinking < 2 ? 0.9 : 0.5) * (double)room / (double)plan->part.size;
    }
    detail_plan_free(plan);
    return NULL;
}
