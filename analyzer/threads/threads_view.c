// The table of the Threads View.
#include "analyzer/threads/threads_view.h"

#include "analyzer/model/tally.h"
#include "analyzer/threads/blame.h"
#include "analyzer/threads/core_waits.h"
#include "base/text.h"

#define BLOCKED_TITLE "Blocked: "

// One thread's row.
struct thread_row {
    uint32_t thread;
    const struct thread_times *times;
    const struct thread_blame *blame;
    const struct tally *tally;
    bool idle_known;
};

static unsigned shown_if(int64_t sum_ns)
{
    return sum_ns ? 0 : COLUMN_DETAIL;
}

struct cause_cells cause_describe(const struct model *model, uint32_t cause, bool woke)
{
    if (cause == OCCUPANT_IDLE)
        return (struct cause_cells){cell_text(woke ? "(interrupt)" : "(idle)")};
    if (cause == NO_THREAD || cause < FIRST_THREAD)
        return (struct cause_cells){0};
    return (struct cause_cells){cell_thread(cause, cell_text(thread_name(model, cause))),
                                cell_int(model->threads.items[cause].tid)};
}

static void put_states(struct row_writer *out, const struct model *model, const struct thread_row *row)
{
    const int64_t *ns = row->times->state_ns;
    PUT(out, cell_int(life_ns(row->times)), "life_ns", "Life", COLUMN_DURATION,
        "within the range; the states add up to it", COLUMN_DETAIL);
    PUT(out, cell_int(ns[STATE_RUNNING]), "run_ns", "Running", COLUMN_DURATION);
    PUT(out, cell_int(ns[STATE_PREEMPTED]), "preempted_ns", "Preempted", COLUMN_DURATION,
        "waiting for a core after losing one");
    PUT(out, cell_int_if(model->has_wakes || ns[STATE_WOKEN], ns[STATE_WOKEN]), "woken_ns", "Woken",
        COLUMN_DURATION, "waiting for a core after a wake-up");
    PUT(out, cell_int(ns[STATE_SLEEPING]), "sleeping_ns", "Sleeping", COLUMN_DURATION);
    // The rare states take room only where they occur: the heading's row has the sums.
    PUT(out, cell_int(ns[STATE_UNINTERRUPTIBLE]), "uninterruptible_ns", "Uninterruptible", COLUMN_DURATION,
        "in uninterruptible wait, mostly for I/O", shown_if(ns[STATE_UNINTERRUPTIBLE]));
    PUT(out, cell_int(ns[STATE_STOPPED]), "stopped_ns", "Stopped", COLUMN_DURATION,
        "by a signal or a debugger", shown_if(ns[STATE_STOPPED]));
    PUT(out, cell_int(ns[STATE_UNKNOWN]), "unknown_ns", "Unknown", COLUMN_DURATION,
        "before the trace names it, or in a gap or a pause", shown_if(ns[STATE_UNKNOWN]));
    PUT(out, cell_int(ns[STATE_ELSEWHERE]), "elsewhere_ns", "Other Cores", COLUMN_DURATION,
        "running on or waiting for a core that is not selected", shown_if(ns[STATE_ELSEWHERE]));
    PUT(out, cell_int(row->tally->switches - row->tally->preemptions), "voluntary_switches",
        "Voluntary Switches", COLUMN_COUNT, "it blocked, stopped or exited");
    PUT(out, cell_int(row->tally->preemptions), "involuntary_switches", "Involuntary Switches", COLUMN_COUNT,
        "it was still runnable");
}

static void put_waits(struct row_writer *out, const struct thread_row *row)
{
    const struct thread_times *times = row->times;
    const struct latency *latency = &times->latency;
    PUT(out, cell_int(waited_ns(times)), "waited_ns", "Waited", COLUMN_DURATION,
        "for a core: preempted plus woken", COLUMN_DETAIL);
    PUT(out, cell_int_if(row->idle_known, times->beside_idle_ns), "beside_idle_ns", "Beside Idle Core",
        COLUMN_DURATION, "queued on a busy core while another stood idle");
    PUT(out, cell_int_if(times->allowed_known, times->beside_allowed_idle_ns), "beside_allowed_idle_ns",
        "Beside Allowed Idle Core", COLUMN_DURATION, "the same, of cores that its affinity allowed",
        COLUMN_DETAIL);
    PUT(out, cell_int(latency->count), "latency.count", "Waits", COLUMN_COUNT,
        "waits for a core that ended in the range");
    PUT(out, cell_int_if(latency->count, latency->median_ns), "latency.median_ns", "Median Wait",
        COLUMN_DURATION, "from a wake-up or a preemption to running");
    PUT(out, cell_int_if(latency->count, latency->p99_ns), "latency.p99_ns", "p99 Wait", COLUMN_DURATION);
    PUT(out, cell_int_if(latency->count, latency->max_ns), "latency.max_ns", "Max Wait", COLUMN_DURATION);
    PUT(out, cell_int_if(latency->count, latency->max_at_ns), "latency.max_at_ns", "Max Wait At", COLUMN_TIME,
        "when the longest wait began");
}

static void put_most_frequent(struct row_writer *out, const struct model *model,
                              const struct thread_times *times)
{
    struct cause_cells waker = cause_describe(model, times->waker.count ? times->waker.who : NO_THREAD, true);
    struct cause_cells preempter =
        cause_describe(model, times->preempter.count ? times->preempter.who : NO_THREAD, false);
    PUT(out, waker.name, "woken_by.name", "Woken Most By", COLUMN_TEXT, "most often", COLUMN_DETAIL);
    PUT(out, waker.tid, "woken_by.tid", "Waker TID", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_int_if(times->waker.count, times->waker.count), "woken_by.count", "Wake-Ups by It",
        COLUMN_COUNT, NULL, COLUMN_DETAIL);
    PUT(out, preempter.name, "preempted_by.name", "Preempted Most By", COLUMN_TEXT, "most often",
        COLUMN_DETAIL);
    PUT(out, preempter.tid, "preempted_by.tid", "Preempter TID", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_int_if(times->preempter.count, times->preempter.count), "preempted_by.count",
        "Preemptions by It", COLUMN_COUNT, NULL, COLUMN_DETAIL);
}

static void put_blame(struct row_writer *out, const struct model *model, const struct thread_blame *blame)
{
    struct cause_cells holder = cause_describe(model, blame->waited_behind.thread, false);
    struct cause_cells waker = cause_describe(model, blame->blocked_by.thread, true);
    PUT(out, cell_int(blame->throttled_ns), "throttled_ns", "Throttled", COLUMN_DURATION,
        "the part of its waiting for a core in which its cgroup had no quota left",
        shown_if(blame->throttled_ns));
    PUT(out, holder.name, "waited_behind.name", "Waited Behind", COLUMN_TEXT,
        "the thread that held its core for most of its waiting");
    PUT(out, holder.tid, "waited_behind.tid", "Holder TID", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_int_if(holder.tid.known, blame->waited_behind.ns), "waited_behind.time_ns", "Behind It",
        COLUMN_DURATION);
    for (enum block_reason reason = 0; reason < REASON_COUNT; reason++) {
        AUTO_FREE char *key = out->row ? NULL : string_format("blocked.%s_ns", reason_names[reason].key);
        AUTO_FREE char *title =
            out->row ? NULL : string_format(BLOCKED_TITLE "%s", reason_names[reason].title);
        PUT(out, cell_int(blame->blocked_ns[reason]), key, title, COLUMN_DURATION, reason_names[reason].help,
            shown_if(blame->blocked_ns[reason]));
    }
    PUT(out, waker.name, "blocked_by.name", "Blocked By", COLUMN_TEXT,
        "the thread whose wake-ups ended most of its blocked time", shown_if(blame->blocked_by.ns));
    PUT(out, waker.tid, "blocked_by.tid", "Blocker TID", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_int_if(waker.tid.known, blame->blocked_by.ns), "blocked_by.time_ns", "By It",
        COLUMN_DURATION, NULL, shown_if(blame->blocked_by.ns));
}

static void put_thread(struct row_writer *out, const struct model *model, const struct thread_row *row)
{
    string_id affinity = row->times->affinity;
    PUT(out, cell_text(thread_name(model, row->thread)), "name", "Thread Name", COLUMN_TEXT,
        "the last name the thread had");
    PUT(out, cell_int(model->threads.items[row->thread].tid), "tid", "TID", COLUMN_ID);
    PUT(out, cell_int_if(thread_pid(model, row->thread) >= 0, thread_pid(model, row->thread)), "pid", "PID",
        COLUMN_ID, NULL, COLUMN_DETAIL);
    put_states(out, model, row);
    put_waits(out, row);
    put_most_frequent(out, model, row->times);
    PUT(out, cell_text(affinity ? model_text(model, affinity) : NULL), "affinity", "Affinity", COLUMN_TEXT,
        "the cores that it was allowed at the range's end", COLUMN_DETAIL);
    put_blame(out, model, row->blame);
}

int compare_by_runnable_time(const void *left, const void *right)
{
    const struct ranked_thread *a = left, *b = right;
    return COMPARE(b->runnable_ns, a->runnable_ns) ?: COMPARE(a->thread, b->thread);
}

// Over the listed threads, in more than 64 bits: 20,000 of them that wait for a week need that.
#define CELL_OF_SUM(model, times, value)                                              \
    ({                                                                                \
        __int128 sum_ = 0;                                                            \
        for (size_t thread = FIRST_THREAD; thread < (model)->threads.count; thread++) \
            sum_ += (times)->threads[thread].listed ? (value) : 0;                    \
        cell_wide(sum_);                                                              \
    })

static void set_pooled_fields(struct result *result, const struct model *model,
                              const struct selection_times *times)
{
    const struct thread_times *each = times->threads;
    const struct thread_times *all = &times->all;
    const struct latency *latency = &all->latency;
    result_set(result, "run_ns", "Running", COLUMN_DURATION, cell_int(all->state_ns[STATE_RUNNING]));
    result_set(result, "waited_ns", "Waiting for a core", COLUMN_DURATION,
               CELL_OF_SUM(model, times, waited_ns(&each[thread])));
    result_set(result, "beside_idle_ns", "  beside an idle core", COLUMN_DURATION,
               times->idle_known ? CELL_OF_SUM(model, times, each[thread].beside_idle_ns) : CELL_NULL);
    result_set(result, "beside_allowed_idle_ns", all->allowed_known ? "  beside one it may use" : NULL,
               COLUMN_DURATION,
               all->allowed_known ? CELL_OF_SUM(model, times, each[thread].beside_allowed_idle_ns)
                                  : CELL_NULL);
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

static void set_blame_fields(struct result *result, const struct model *model,
                             const struct selection_times *times, const struct thread_blame *blames,
                             const struct thread_blame *sum)
{
    result_set(result, "throttled_ns", sum->throttled_ns ? "Throttled" : NULL, COLUMN_DURATION,
               CELL_OF_SUM(model, times, blames[thread].throttled_ns));
    for (enum block_reason reason = 0; reason < REASON_COUNT; reason++) {
        AUTO_FREE char *key = string_format("blocked.%s_ns", reason_names[reason].key);
        AUTO_FREE char *title = string_format(BLOCKED_TITLE "%s", reason_names[reason].title);
        bool is_shown = sum->blocked_ns[reason] && model_has_reasons(model);
        result_set(result, key, is_shown ? title : NULL, COLUMN_DURATION,
                   CELL_OF_SUM(model, times, blames[thread].blocked_ns[reason]));
    }
    if (sum->throttled_ns)
        warn_of_throttle_precision(model, result);
    if (sum->behind_is_partial)
        result_warn(result,
                    "some waits saw hundreds of switches go by, and were searched only in part: the time "
                    "waited behind a thread is a lower bound");
    if (!model_has_reasons(model))
        result->closing = string_copy("`ccviz record --why` would give each block's reason.");
}

struct result *threads_query_keeping(const struct model *model, const struct selection *selection,
                                     struct kept_sums *kept)
{
    AUTO_SELECTION_TIMES struct selection_times times = {0};
    AUTO_FREE struct thread_blame *blames = blame_threads_keeping(model, selection, kept, &times);
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    AUTO_ARRAY ARRAY(struct ranked_thread) order = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread_times *own = &times.threads[thread];
        if (own->listed)
            array_push(&order, (struct ranked_thread){waited_ns(own) + own->state_ns[STATE_RUNNING], thread});
    }
    array_sort(&order, compare_by_runnable_time);

    struct result *result = selection_result(model, selection);
    set_pooled_fields(result, model, &times);
    warn_of_rounded_percentiles(&times, result);
    struct thread_blame blamed = blame_sum(model, &times, blames);
    set_blame_fields(result, model, &times, blames, &blamed);
    struct table *table = result_add_table(result, table_new("threads", NULL, NULL, 0));
    put_thread(HEADING_OF(table), model, &(struct thread_row){NO_THREAD, &times.all, &blamed});
    array_each (ranked, &order) {
        uint32_t thread = ranked->thread;
        put_thread(NEW_ROW_OF(table, thread), model,
                   &(struct thread_row){thread, &times.threads[thread], &blames[thread], &tallies[thread],
                                        times.idle_known});
    }
    if (!model->has_wakes)
        result_warn(result,
                    "the trace has no wake-ups, so a wait for a core after one counts as sleep, and the "
                    "waits shown are those after a preemption");
    return result;
}

static enum threads_part part_of(const char *key)
{
    if (starts_with(key, "blocked"))
        return PART_OF_BLOCKS;
    bool of_waits = strchr(key, '.') || starts_with(key, "beside_") || strcmp(key, "waited_ns") == 0 ||
                    strcmp(key, "throttled_ns") == 0;
    return of_waits ? PART_OF_WAITS : PART_OF_STATES;
}

struct table *threads_table_part(const struct table *whole, enum threads_part part)
{
    static const char *const names[THREADS_PARTS][2] = {
        {"states", "Time in each state"}, {"waits", "Waits for a core"}, {"blocks", "Time blocked"}};
    AUTO_TABLE struct table *table = table_new(names[part][0], names[part][1], NULL, 0);
    array_each (row, &whole->rows)
        table_add_cells(table, NULL, 0)->id = row->id;
    table->rows_left_out = whole->rows_left_out;
    bool has_figures = false;
    for (size_t from = 0; from < whole->columns.count; from++) {
        const struct column *column = &whole->columns.items[from].is;
        bool names_thread = strcmp(column->key, "name") == 0 || strcmp(column->key, "tid") == 0;
        if (column->flags & COLUMN_DETAIL || (!names_thread && part_of(column->key) != part))
            continue;
        has_figures |= !names_thread;
        size_t to = table->columns.count;
        struct column shown = *column;
        shown.title += starts_with(shown.title, BLOCKED_TITLE) ? strlen(BLOCKED_TITLE) : 0;
        table_insert_column(table, to, &shown);
        for (size_t i = 0; i < whole->rows.count; i++)
            table_set(table, &table->rows.items[i], to, table_get(whole, &whole->rows.items[i], from));
    }
    return has_figures ? STEAL(table) : NULL;
}
