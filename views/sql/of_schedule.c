// The relations over the schedule: threads, slices, states, wake-ups, migrations, marks and cores.
#include "analyzer/threads/thread_times.h"
#include "views/sql/relation.h"

// As scan_next_index, within each window of time in turn, so that a large trace is read once.
static bool next_index_or_window(struct relation_scan *scan, int64_t key, size_t first, size_t end)
{
    if (!scan->is_reading)
        scan->window = model_window(scan->model, scan->range);
    while (scan->window.start_ns < scan->window.end_ns) {
        if (scan_next_index(scan, key, first, end))
            return true;
        scan->window = model_window(scan->model, (struct interval){scan->window.end_ns, scan->range.end_ns});
        scan->is_reading = false;
    }
    return false;
}

// A row that spans several windows is given in the first.
static bool is_new_in_window(const struct relation_scan *scan, int64_t start_ns, int64_t end_ns)
{
    bool is_first = scan->window.start_ns == scan->range.start_ns;
    return start_ns >= scan->window.start_ns || (is_first && end_ns > scan->window.start_ns);
}

static void put_span(struct column_sink *sink, struct interval span)
{
    SQL_COLUMN(sink, cell_int(span.start_ns), "start_ns", NULL, COLUMN_TIME, "from the trace's time zero");
    SQL_COLUMN(sink, cell_int(span.end_ns), "end_ns", NULL, COLUMN_TIME, "the first instant after it");
    SQL_COLUMN(sink, cell_int(span.end_ns - span.start_ns), "duration_ns", NULL, COLUMN_DURATION,
               "its length");
}

#define SPAN_OF(row) ((row) ? (struct interval){(row)->start_ns, (row)->end_ns} : (struct interval){0})

static bool next_thread(struct relation_scan *scan)
{
    if (!scan_next_index(scan, scan->keys[0], FIRST_THREAD, scan->model->threads.count))
        return false;
    scan->row = &scan->model->threads.items[scan->index];
    return true;
}

static void put_thread(struct column_sink *sink, struct relation_scan *scan)
{
    const struct model *model = scan->model;
    const struct thread *thread = scan->row;
    uint32_t id = scan->index;
    SQL_COLUMN(sink, cell_int(id), "id", NULL, COLUMN_ID, "one for each thread, even where a tid was reused");
    SQL_COLUMN(sink, cell_int(thread->tid), "tid", NULL, COLUMN_ID, "the kernel's id");
    SQL_COLUMN(sink, cell_int_if(thread_pid(model, id) >= 0, thread_pid(model, id)), "pid", NULL, COLUMN_ID,
               "of its process, where the trace says");
    SQL_COLUMN(sink, cell_text(thread_name(model, id)), "name", NULL, COLUMN_TEXT,
               "the last name that it had");
    SQL_COLUMN(sink, cell_text(process_name(model, id)), "process", NULL, COLUMN_TEXT, "its process's name");
    SQL_COLUMN(sink, cell_thread_id(model, thread->parent), "parent", NULL, COLUMN_ID,
               "the threads.id that forked it");
    SQL_COLUMN(sink, cell_int_if(thread->forked, thread->born_ns), "born_ns", NULL, COLUMN_TIME,
               "null where it is older than the trace");
    SQL_COLUMN(sink, cell_int_if(thread->died_ns != INT64_MAX, thread->died_ns), "died_ns", NULL, COLUMN_TIME,
               "null where it outlived the trace");
    SQL_COLUMN(sink, cell_int(scan->question->selection->threads[id]), "selected", NULL, COLUMN_BOOL,
               "the other views show it: it is the recorded program's, or was chosen");
}

static const struct slice *next_of_thread_or_core(struct relation_scan *scan)
{
    if (scan->keys[0] == NO_KEY)
        return row_next(&scan->slices);
    const struct stay *stay = row_next(&scan->stays);
    return stay ? &stay->slice : NULL;
}

static bool open_thread_or_core(struct relation_scan *scan)
{
    const struct model *model = scan->model;
    if (scan->keys[0] != NO_KEY) {
        if (!next_index_or_window(scan, scan->keys[0], FIRST_THREAD, model->threads.count))
            return false;
        scan->stays = thread_stays(model, scan->index, scan->window);
        return true;
    }
    if (!next_index_or_window(scan, scan->keys[1], 0, model->cores.count))
        return false;
    scan->slices = core_slices(model, scan->index, scan->window);
    return true;
}

static bool next_slice(struct relation_scan *scan)
{
    do {
        for (const struct slice *slice; scan->is_reading && (slice = next_of_thread_or_core(scan));) {
            scan->row = slice;
            if (slice->occupant >= FIRST_THREAD && is_new_in_window(scan, slice->start_ns, slice->end_ns) &&
                scan_keeps_thread(scan, slice->occupant) && scan_keeps_core(scan, slice->core))
                return true;
        }
    } while (open_thread_or_core(scan));
    return false;
}

static void put_slice(struct column_sink *sink, struct relation_scan *scan)
{
    static const char *const endings[UINT8_MAX + 1] = {
        [LEFT_PREEMPTED] = "preempted",
        [LEFT_SLEEPING] = "sleeping",
        [LEFT_UNINTERRUPTIBLE] = "uninterruptible",
        [LEFT_STOPPED] = "stopped",
        [LEFT_DEAD] = "dead",
    };
    const struct slice *slice = scan->row;
    SQL_COLUMN(sink, cell_int(slice->occupant), "thread", NULL, COLUMN_ID, THREAD_HELP);
    SQL_COLUMN(sink, cell_int(slice->core), "core", NULL, COLUMN_ID, "the logical core");
    put_span(sink, SPAN_OF(slice));
    SQL_COLUMN(sink, cell_int(slice_ends_in_switch(slice) && slice_ends_cross_core(slice, slice->core)),
               "cross_core", NULL, COLUMN_BOOL,
               "it ends in a switch, and the thread next runs on another core");
    SQL_COLUMN(sink, cell_text(endings[slice->left]), "end_state", NULL, COLUMN_TEXT,
               "preempted, sleeping, uninterruptible, stopped or dead; null where no switch ends it");
    SQL_COLUMN(sink, cell_core(slice->next_core), "next_core", NULL, COLUMN_ID, "where the thread next runs");
    SQL_COLUMN(sink, cell_thread_id(scan->model, slice->next_occupant), "next_thread", NULL, COLUMN_ID,
               "who has the core next; null for idle");
}

static bool next_state(struct relation_scan *scan)
{
    scan->row = &scan->stretch;
    for (;;) {
        while (scan->is_reading && scan_keeps_thread(scan, scan->index) &&
               state_next(&scan->walk, &scan->stretch))
            if (is_new_in_window(scan, scan->stretch.start_ns, scan->stretch.end_ns))
                return true;
        if (!next_index_or_window(scan, scan->keys[0], FIRST_THREAD, scan->model->threads.count))
            return false;
        scan->walk = state_walk(scan->model, scan->index, scan->window.start_ns, scan->window.end_ns);
    }
}

static void put_state(struct column_sink *sink, struct relation_scan *scan)
{
    const struct stretch *stretch = scan->row;
    SQL_COLUMN(sink, cell_int(scan->index), "thread", NULL, COLUMN_ID, THREAD_HELP);
    put_span(sink, SPAN_OF(stretch));
    SQL_COLUMN(sink, cell_text(state_names[stretch->state].key), "state", NULL, COLUMN_TEXT,
               "running, preempted, woken, sleeping, uninterruptible, stopped or unknown");
    SQL_COLUMN(sink, cell_core(stretch->core), "core", NULL, COLUMN_ID,
               "that it runs on, gets after the wait, or left");
    SQL_COLUMN(sink, cell_thread_id(scan->model, stretch->cause), "cause", NULL, COLUMN_ID,
               "the threads.id that preempted it or woke it");
}

static struct ccviz_error *start_wakes(struct relation_scan *scan)
{
    if (is_thread_id(scan->model, scan->keys[0]))
        scan->wakes = wakes_of(scan->model, scan->keys[0], scan->range);
    else if (is_thread_id(scan->model, scan->keys[1]))
        scan->wakes = wakes_by(scan->model, scan->keys[1], scan->range);
    else
        scan->wakes = wakes_in(scan->model, scan->range);
    return NULL;
}

static bool next_wake(struct relation_scan *scan)
{
    for (const struct wake *wake; (scan->row = wake = row_next(&scan->wakes));)
        if (scan_keeps_thread(scan, wake->wakee) && scan_keeps_core(scan, wake->core))
            return true;
    return false;
}

static void put_wake(struct column_sink *sink, struct relation_scan *scan)
{
    static const char *const contexts[UINT8_MAX + 1] = {
        [WAKE_IN_HARD_INTERRUPT] = "hard", [WAKE_IN_SOFT_INTERRUPT] = "soft"};
    const struct wake *wake = scan->row;
    SQL_COLUMN(sink, cell_int(wake->time_ns), "time_ns", NULL, COLUMN_TIME, "from the trace's time zero");
    SQL_COLUMN(sink, cell_thread_id(scan->model, wake->waker), "waker", NULL, COLUMN_ID,
               THREAD_HELP "; null for an interrupt, or where the trace does not say");
    SQL_COLUMN(sink, cell_int(wake->wakee), "wakee", NULL, COLUMN_ID, THREAD_HELP);
    SQL_COLUMN(sink, cell_core(wake->core), "core", NULL, COLUMN_ID, "where the waker ran");
    SQL_COLUMN(sink, cell_core(wake->target_core), "target_core", NULL, COLUMN_ID,
               "as the event gives it; a migration may follow");
    SQL_COLUMN(sink, cell_text(contexts[wake->context]), "interrupt", NULL, COLUMN_TEXT,
               "hard or soft, where it came from one");
}

static struct ccviz_error *start_migrations(struct relation_scan *scan)
{
    scan->migrations = is_thread_id(scan->model, scan->keys[0])
                           ? migrations_of(scan->model, scan->keys[0], scan->range)
                           : migrations_in(scan->model, scan->range);
    return NULL;
}

static bool next_migration(struct relation_scan *scan)
{
    for (const struct migration *move; (scan->row = move = row_next(&scan->migrations));)
        if (scan_keeps_thread(scan, move->thread) &&
            (scan_keeps_core(scan, move->from_core) || scan_keeps_core(scan, move->to_core)))
            return true;
    return false;
}

static void put_migration(struct column_sink *sink, struct relation_scan *scan)
{
    const struct migration *move = scan->row;
    SQL_COLUMN(sink, cell_int(move->time_ns), "time_ns", NULL, COLUMN_TIME, "from the trace's time zero");
    SQL_COLUMN(sink, cell_int(move->thread), "thread", NULL, COLUMN_ID, THREAD_HELP);
    SQL_COLUMN(sink, cell_core(move->from_core), "from_core", NULL, COLUMN_ID, "the queue that it left");
    SQL_COLUMN(sink, cell_core(move->to_core), "to_core", NULL, COLUMN_ID, "the queue that it joined");
}

static struct ccviz_error *start_marks(struct relation_scan *scan)
{
    scan->window = scan->range;
    scan->marks = marks_in(scan->model, scan->range);
    return NULL;
}

static bool next_mark(struct relation_scan *scan)
{
    for (const struct mark *mark; (scan->row = mark = row_next(&scan->marks));)
        if (is_new_in_window(scan, mark->start_ns, mark->end_ns) &&
            (!is_thread_id(scan->model, mark->thread) || scan_keeps_thread(scan, mark->thread)))
            return true;
    return false;
}

static void put_mark(struct column_sink *sink, struct relation_scan *scan)
{
    const struct mark *mark = scan->row;
    SQL_COLUMN(sink, cell_text(model_text(scan->model, mark->name)), "name", NULL, COLUMN_TEXT,
               "as the program gave it");
    SQL_COLUMN(sink, cell_thread_id(scan->model, mark->thread), "thread", NULL, COLUMN_ID, THREAD_HELP);
    put_span(sink, SPAN_OF(mark));
    SQL_COLUMN(sink, cell_int(mark->is_span), "is_span", NULL, COLUMN_BOOL, "otherwise it is a moment");
}

static bool next_core(struct relation_scan *scan)
{
    const struct topology *topology = &scan->model->facts.topology;
    while (scan_next_index(scan, scan->keys[0], 0, topology->cores.count))
        if ((scan->row = topology_find(topology, scan->index)))
            return true;
    return false;
}

static struct cell cell_level(int32_t id)
{
    return cell_int_if(id >= 0, id);
}

static void put_core(struct column_sink *sink, struct relation_scan *scan)
{
    const struct core_place *place = scan->row;
    SQL_COLUMN(sink, cell_int(scan->index), "core", NULL, COLUMN_ID, "the logical core");
    SQL_COLUMN(sink, cell_level(place->physical_core), "physical_core", NULL, COLUMN_ID,
               "equal for SMT siblings");
    SQL_COLUMN(sink, cell_level(place->cache), "cache", NULL, COLUMN_ID, "its last-level cache");
    SQL_COLUMN(sink, cell_level(place->socket), "socket", NULL, COLUMN_ID, "its socket");
    SQL_COLUMN(sink, cell_level(place->node), "node", NULL, COLUMN_ID, "its NUMA node");
}

void add_schedule_relations(relation_list *relations, const struct model *model)
{
    double switches = (double)model->switch_count;
    // clang-format off
    const struct relation all[] = {
        {"threads", "every thread of the trace, whatever is selected",
         {0}, {"id"}, (double)model->threads.count, NULL, next_thread, put_thread},
        {"slices", "each stay of a thread on a core",
         {"start_ns", "end_ns"}, {"thread", "core"}, switches, NULL, next_slice, put_slice},
        {"states", "each thread's life as a run of states",
         {"start_ns", "end_ns"}, {"thread"}, 3 * switches, NULL, next_state, put_state},
        {"wakes", "wake-ups, also those that found their thread running",
         {"time_ns"}, {"wakee", "waker"}, switches, start_wakes, next_wake, put_wake},
        {"migrations", "moves from one core's run queue to another's",
         {"time_ns"}, {"thread"}, switches / 4, start_migrations, next_migration, put_migration},
        {"marks", "the program's own spans and moments",
         {"start_ns", "end_ns"}, {0}, (double)model->mark_count, start_marks, next_mark, put_mark},
        {"topology", "what each logical core shares; empty where the trace does not say",
         {0}, {"core"}, (double)model->facts.topology.cores.count, NULL, next_core, put_core},
    };
    // clang-format on
    memcpy(array_extend(relations, COUNT_OF(all)), all, sizeof all);
}
