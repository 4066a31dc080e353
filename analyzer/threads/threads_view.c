// The table of the Threads View.
#include "analyzer/threads/threads_view.h"

#include "analyzer/model/tally.h"
#include "base/text.h"

// The columns of states stand in the order of their enum.
static const struct column thread_columns[] = {
    {"name", "Thread Name", COLUMN_TEXT, "the last name the thread had"},
    {"tid", "TID", COLUMN_ID},
    {"pid", "PID", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"life_ns", "Life", COLUMN_DURATION, "within the range; the states add up to it", COLUMN_DETAIL},
    {"run_ns", "Running", COLUMN_DURATION},
    {"preempted_ns", "Preempted", COLUMN_DURATION, "waiting for a core after losing one"},
    {"woken_ns", "Woken", COLUMN_DURATION, "waiting for a core after a wake-up"},
    {"sleeping_ns", "Sleeping", COLUMN_DURATION},
    {"uninterruptible_ns", "Uninterruptible", COLUMN_DURATION, "in uninterruptible wait, mostly for I/O",
     COLUMN_DETAIL},
    {"stopped_ns", "Stopped", COLUMN_DURATION, "by a signal or a debugger", COLUMN_DETAIL},
    {"unknown_ns", "Unknown", COLUMN_DURATION, "before the trace names it, or in a gap or a pause",
     COLUMN_DETAIL},
    {"elsewhere_ns", "Other Cores", COLUMN_DURATION, "running on or waiting for a core that is not selected",
     COLUMN_DETAIL},
    {"voluntary_switches", "Voluntary Switches", COLUMN_COUNT, "it blocked, stopped or exited"},
    {"involuntary_switches", "Involuntary Switches", COLUMN_COUNT, "it was still runnable"},
    {"waited_ns", "Waited", COLUMN_DURATION, "for a core: preempted plus woken", COLUMN_DETAIL},
    {"beside_idle_ns", "Beside Idle Core", COLUMN_DURATION, "queued on a busy core while another stood idle"},
    {"beside_allowed_idle_ns", "Beside Allowed Idle Core", COLUMN_DURATION,
     "the same, of cores that its affinity allowed", COLUMN_DETAIL},
    {"latency.count", "Waits", COLUMN_COUNT, "waits for a core that ended in the range"},
    {"latency.median_ns", "Median Wait", COLUMN_DURATION, "from a wake-up or a preemption to running"},
    {"latency.p99_ns", "p99 Wait", COLUMN_DURATION},
    {"latency.max_ns", "Max Wait", COLUMN_DURATION},
    {"latency.max_at_ns", "Max Wait At", COLUMN_TIME, "when the longest wait began"},
    {"woken_by.name", "Woken Most By", COLUMN_TEXT},
    {"woken_by.tid", "Waker TID", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"woken_by.count", "Wake-Ups by It", COLUMN_COUNT, NULL, COLUMN_DETAIL},
    {"preempted_by.name", "Preempted Most By", COLUMN_TEXT},
    {"preempted_by.tid", "Preempter TID", COLUMN_ID, NULL, COLUMN_DETAIL},
    {"preempted_by.count", "Preemptions by It", COLUMN_COUNT, NULL, COLUMN_DETAIL},
    {"affinity", "Affinity", COLUMN_TEXT, "the cores that it was allowed at the range's end", COLUMN_DETAIL},
};

enum {
    FIRST_STATE_COLUMN = 4
};

struct cause_cells cause_describe(const struct model *model, uint32_t cause, bool woke)
{
    if (cause == OCCUPANT_IDLE)
        return (struct cause_cells){cell_text(woke ? "(interrupt)" : "(idle)")};
    if (cause == NO_THREAD || cause < FIRST_THREAD)
        return (struct cause_cells){0};
    return (struct cause_cells){cell_text(thread_name(model, cause)),
                                cell_int(model->threads.items[cause].tid)};
}

static void add_row(struct table *table, const struct model *model, const struct selection_times *all,
                    uint32_t thread, const struct tally *tally)
{
    const struct thread_times *times = &all->threads[thread];
    const struct latency *latency = &times->latency;
    const int64_t *ns = times->state_ns;
    struct cause_cells waker = cause_describe(model, times->waker.count ? times->waker.who : NO_THREAD, true);
    struct cause_cells preempter =
        cause_describe(model, times->preempter.count ? times->preempter.who : NO_THREAD, false);
    int32_t pid = thread_pid(model, thread);
    table_add(table, cell_text(thread_name(model, thread)), cell_int(model->threads.items[thread].tid),
              cell_int_if(pid >= 0, pid), cell_int(life_ns(times)), cell_int(ns[STATE_RUNNING]),
              cell_int(ns[STATE_PREEMPTED]),
              cell_int_if(model->has_wakes || ns[STATE_WOKEN], ns[STATE_WOKEN]), cell_int(ns[STATE_SLEEPING]),
              cell_int(ns[STATE_UNINTERRUPTIBLE]), cell_int(ns[STATE_STOPPED]), cell_int(ns[STATE_UNKNOWN]),
              cell_int(ns[STATE_ELSEWHERE]), cell_int(tally->switches - tally->preemptions),
              cell_int(tally->preemptions), cell_int(waited_ns(times)),
              cell_int_if(all->idle_known, times->beside_idle_ns),
              cell_int_if(times->allowed_known, times->beside_allowed_idle_ns), cell_int(latency->count),
              cell_int_if(latency->count, latency->median_ns), cell_int_if(latency->count, latency->p99_ns),
              cell_int_if(latency->count, latency->max_ns), cell_int_if(latency->count, latency->max_at_ns),
              waker.name, waker.tid, cell_int_if(times->waker.count, times->waker.count), preempter.name,
              preempter.tid, cell_int_if(times->preempter.count, times->preempter.count),
              cell_text(times->affinity ? model_text(model, times->affinity) : NULL))
        ->id = thread;
}

struct ranked {
    int64_t runnable_ns;
    uint32_t thread;
};

static int by_runnable_time(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    return COMPARE(b->runnable_ns, a->runnable_ns) ?: COMPARE(a->thread, b->thread);
}

static void set_pooled_fields(struct result *result, const struct selection_times *times)
{
    const struct thread_times *all = &times->all;
    const struct latency *latency = &all->latency;
    result_set(result, "run_ns", "Running", COLUMN_DURATION, cell_int(all->state_ns[STATE_RUNNING]));
    result_set(result, "waited_ns", "Waiting for a core", COLUMN_DURATION, cell_int(waited_ns(all)));
    result_set(result, "beside_idle_ns", "  beside an idle core", COLUMN_DURATION,
               cell_int_if(times->idle_known, all->beside_idle_ns));
    result_set(result, "beside_allowed_idle_ns", all->allowed_known ? "  beside one it may use" : NULL,
               COLUMN_DURATION, cell_int_if(all->allowed_known, all->beside_allowed_idle_ns));
    result_set(result, "latency.count", NULL, COLUMN_COUNT, cell_int(latency->count));
    result_set(result, "latency.median_ns", "Median wait", COLUMN_DURATION,
               cell_int_if(latency->count, latency->median_ns));
    result_set(result, "latency.p99_ns", "p99 wait", COLUMN_DURATION,
               cell_int_if(latency->count, latency->p99_ns));
    result_set(result, "latency.max_ns", "Longest wait", COLUMN_DURATION,
               cell_int_if(latency->count, latency->max_ns));
    result_set(result, "latency.max_at_ns", NULL, COLUMN_TIME,
               cell_int_if(latency->count, latency->max_at_ns));
}

struct result *threads_query(const struct model *model, const struct selection *selection)
{
    AUTO_SELECTION_TIMES struct selection_times times = {0};
    selection_times_query(model, selection, &times);
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    AUTO_ARRAY ARRAY(struct ranked) order = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread_times *own = &times.threads[thread];
        if (own->listed)
            array_push(&order, (struct ranked){waited_ns(own) + own->state_ns[STATE_RUNNING], thread});
    }
    array_sort(&order, by_runnable_time);

    struct result *result = selection_result(model, selection);
    set_pooled_fields(result, &times);
    struct table *table =
        result_add_table(result, table_new("threads", NULL, thread_columns, COUNT_OF(thread_columns)));
    array_each (ranked, &order)
        add_row(table, model, &times, ranked->thread, &tallies[ranked->thread]);
    for (unsigned state = 0; state < SHOWN_STATES; state++)
        if (times.all.state_ns[state]) // the rare states take room only where they occur
            table_show_columns(table, thread_columns[FIRST_STATE_COLUMN + state].key);
    if (!model->has_wakes)
        result_warn(result,
                    "the trace has no wake-ups, so a wait for a core after one counts as sleep, and the "
                    "waits shown are those after a preemption");
    return result;
}

static enum threads_half half_of(const char *key)
{
    bool of_waits = strchr(key, '.') || starts_with(key, "beside_") || strcmp(key, "waited_ns") == 0;
    return of_waits ? HALF_OF_WAITS : HALF_OF_STATES;
}

struct table *threads_table_half(const struct table *whole, enum threads_half half)
{
    AUTO_TABLE struct table *table = half == HALF_OF_STATES
                                         ? table_new("states", "Time in each state", NULL, 0)
                                         : table_new("waits", "Waits for a core", NULL, 0);
    array_each (row, &whole->rows)
        table_add_cells(table, NULL, 0)->id = row->id;
    table->rows_left_out = whole->rows_left_out;
    bool has_figures = false;
    for (size_t from = 0; from < whole->columns.count; from++) {
        const struct column *column = &whole->columns.items[from].is;
        bool names_thread = strcmp(column->key, "name") == 0 || strcmp(column->key, "tid") == 0;
        if (column->flags & COLUMN_DETAIL || (!names_thread && half_of(column->key) != half))
            continue;
        has_figures |= !names_thread;
        size_t to = table->columns.count;
        table_insert_column(table, to, column);
        for (size_t i = 0; i < whole->rows.count; i++)
            table_set(table, &table->rows.items[i], to, table_get(whole, &whole->rows.items[i], from));
    }
    return has_figures ? STEAL(table) : NULL;
}
