// The kernel's own counts for each thread of a running process tree.
#include "collector/thread_counters.h"

#include "base/file.h"
#include "base/units.h"

#include <math.h>
#include <time.h>
#include <unistd.h>

enum count {
    COUNT_MIGRATIONS,
    COUNT_VOLUNTARY,
    COUNT_INVOLUNTARY,
    COUNT_RUN_NS,
    COUNT_WAITED_NS,
    COUNT_KINDS,
};

#define UNKNOWN (-1)

struct counts {
    int64_t of[COUNT_KINDS];
};

struct counted_thread {
    struct live_thread is;
    string_id affinity;
    struct counts last, earlier[SINCE_BIRTH + 1]; // zeros where it was not yet born
    int64_t seen_ns;
};

// Of a line "label: 12". A thread's name stands above it and may imitate one, so the last counts.
static int64_t labelled_number(const char *text, const char *label)
{
    const char *line = NULL;
    for (const char *at = text; at && (at = strstr(at, label)); at++)
        line = at;
    const char *colon = line ? strchr(line, ':') : NULL;
    return colon ? strtoll(colon + 1, NULL, 10) : UNKNOWN;
}

static int64_t ticks_ns(uint64_t ticks)
{
    return (int64_t)ticks * (NS_PER_S / sysconf(_SC_CLK_TCK));
}

// False where the thread ended meanwhile; status is read last to find that out.
static bool read_counts(const struct live_thread *thread, struct counts *counts)
{
    AUTO_FREE char *sched = file_text("/proc/%d/task/%d/sched", thread->pid, thread->tid);
    AUTO_FREE char *times = file_text("/proc/%d/task/%d/schedstat", thread->pid, thread->tid);
    AUTO_FREE char *status = file_text("/proc/%d/task/%d/status", thread->pid, thread->tid);
    counts->of[COUNT_MIGRATIONS] = labelled_number(sched, "\nse.nr_migrations");
    counts->of[COUNT_VOLUNTARY] = labelled_number(status, "\nvoluntary_ctxt_switches");
    counts->of[COUNT_INVOLUNTARY] = labelled_number(status, "\nnonvoluntary_ctxt_switches");
    // A kernel that keeps no such times may print zeros.
    bool has_times = times && (strcmp(times, "0 0 0") != 0 || counts->of[COUNT_VOLUNTARY] == 0);
    char *rest = times;
    counts->of[COUNT_RUN_NS] = has_times ? strtoll(rest, &rest, 10) : ticks_ns(thread->cpu_ticks);
    counts->of[COUNT_WAITED_NS] = has_times ? strtoll(rest, &rest, 10) : UNKNOWN;
    return status;
}

static string_id affinity_of(struct thread_counters *counters, pid_t tid)
{
    struct core_set cores;
    if (!affinity_get(tid, &cores))
        return NO_STRING;
    AUTO_FREE char *list = core_set_format(&cores);
    return strings_intern(&counters->core_lists, list);
}

static void read_thread(struct thread_counters *counters, const struct live_thread *live)
{
    struct counts counts;
    if (!read_counts(live, &counts))
        return;
    uint32_t index = map_get(&counters->by_key, live_thread_key(live));
    if (index == MAP_ABSENT) {
        index = counters->threads.count;
        map_put(&counters->by_key, live_thread_key(live), index);
        array_extend(&counters->threads, 1);
    }
    struct counted_thread *thread = &counters->threads.items[index];
    thread->is = *live;
    thread->earlier[SINCE_PREVIOUS] = thread->last;
    thread->last = counts;
    if (counters->last_ns == counters->first_ns)
        thread->earlier[SINCE_FIRST] = thread->earlier[SINCE_PREVIOUS] = counts;
    thread->seen_ns = counters->last_ns;
    thread->affinity = affinity_of(counters, live->tid);
}

// The clock by which /proc tells a thread's start.
static int64_t since_boot_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

bool thread_counters_read(struct thread_counters *counters)
{
    process_tree_refresh(&counters->tree);
    if (!counters->tree.threads.count)
        return false;
    int64_t now_ns = since_boot_ns();
    counters->first_ns = counters->first_ns ?: now_ns;
    counters->previous_ns = counters->last_ns ?: now_ns;
    counters->last_ns = now_ns;
    array_each (live, &counters->tree.threads)
        read_thread(counters, live);
    return true;
}

struct ccviz_error *thread_counters_open(struct thread_counters *counters, pid_t pid)
{
    if (!process_tree_add(&counters->tree, pid))
        return error_new("/proc shows no process %d: `pgrep NAME` finds a program's pid", pid);
    return thread_counters_read(counters) ? NULL : error_new("process %d has ended", pid);
}

void thread_counters_close(struct thread_counters *counters)
{
    process_tree_free(&counters->tree);
    strings_free(&counters->core_lists);
    array_free(&counters->threads);
    map_free(&counters->by_key);
}

static const struct column columns[] = {
    {"name", "Thread Name", COLUMN_TEXT, "its name now"},
    {"tid", "TID", COLUMN_ID, "the thread's id"},
    {"pid", "PID", COLUMN_ID, "its process", COLUMN_DETAIL},
    {"migrations", "Migrations", COLUMN_COUNT, "times the kernel moved it to another core"},
    {"total_switches", "Total Switches", COLUMN_COUNT, "times it left a core"},
    {"voluntary_switches", "Voluntary", COLUMN_COUNT, "switches to wait for something", COLUMN_DETAIL},
    {"involuntary_switches", "Preempted", COLUMN_COUNT, "switches while still runnable", COLUMN_DETAIL},
    {"migration_percent", "Moved", COLUMN_PERCENT, "migrations for each 100 switches"},
    {"run_ns", "Running Time", COLUMN_DURATION, "time on a core", COLUMN_DETAIL},
    {"waited_ns", "Waiting Time", COLUMN_DURATION, "time waited for a core", COLUMN_DETAIL},
    {"run_percent", "Running", COLUMN_PERCENT, "the share of the time that it ran"},
    {"waited_percent", "Waiting", COLUMN_PERCENT, "the share of the time that it waited for a core"},
    {"core", "Core", COLUMN_ID, "where it last ran; null once it has ended"},
    {"affinity", "Affinity", COLUMN_TEXT, "the cores it may use"},
};

static double percent(struct cell part, int64_t whole)
{
    return !part.known ? NAN : whole > 0 ? 100.0 * (double)part.integer / (double)whole : 0;
}

static int64_t start_ns(const struct thread_counters *counters, enum since since)
{
    return since == SINCE_PREVIOUS ? counters->previous_ns : counters->first_ns;
}

static void add_row(struct table *table, const struct thread_counters *counters,
                    const struct counted_thread *thread, enum since since)
{
    struct cell cells[COUNT_KINDS];
    for (enum count count = 0; count < COUNT_KINDS; count++) {
        int64_t last = thread->last.of[count], earlier = thread->earlier[since].of[count];
        cells[count] = cell_int_if(earlier != UNKNOWN && last >= earlier, last - earlier);
    }
    int64_t switches = cells[COUNT_VOLUNTARY].integer + cells[COUNT_INVOLUNTARY].integer;
    int64_t span_ns = since == SINCE_BIRTH ? thread->seen_ns - ticks_ns(thread->is.start_ticks)
                                           : counters->last_ns - start_ns(counters, since);
    table_add(table, cell_text(thread->is.name), cell_int(thread->is.tid), cell_int(thread->is.pid),
              cells[COUNT_MIGRATIONS], cell_int_if(cells[COUNT_VOLUNTARY].known, switches),
              cells[COUNT_VOLUNTARY], cells[COUNT_INVOLUNTARY],
              cell_real(percent(cells[COUNT_MIGRATIONS], switches)), cells[COUNT_RUN_NS],
              cells[COUNT_WAITED_NS], cell_real(percent(cells[COUNT_RUN_NS], span_ns)),
              cell_real(percent(cells[COUNT_WAITED_NS], span_ns)),
              cell_int_if(thread->seen_ns == counters->last_ns, thread->is.core),
              cell_text(thread->affinity ? strings_text(&counters->core_lists, thread->affinity) : NULL));
}

struct result *thread_counters_result(const struct thread_counters *counters, enum since since)
{
    struct result *result = result_new();
    result_set(result, "source", NULL, COLUMN_TEXT, cell_text("counters"));
    result_set(result, "duration_ns", NULL, COLUMN_DURATION,
               cell_int_if(since != SINCE_BIRTH, counters->last_ns - start_ns(counters, since)));
    struct table *table = result_add_table(result, table_new("threads", NULL, columns, COUNT_OF(columns)));
    size_t ended = 0, without_migrations = 0, without_waits = 0;
    array_each (thread, &counters->threads) {
        bool has_ended = thread->seen_ns != counters->last_ns;
        if (has_ended && since == SINCE_PREVIOUS)
            continue;
        add_row(table, counters, thread, since);
        ended += has_ended;
        without_migrations += thread->last.of[COUNT_MIGRATIONS] == UNKNOWN;
        without_waits += thread->last.of[COUNT_WAITED_NS] == UNKNOWN;
    }
    static const char *const weakest_first[] = {"tid", "total_switches", "migrations"};
    for (size_t i = 0; i < COUNT_OF(weakest_first); i++)
        ccviz_error_free(table_sort(table, weakest_first[i]));
    if (ended)
        result_warn(result, "%zu thread%s ended, and counted only up to the reading before", ended,
                    plural(ended));
    if (without_migrations)
        result_warn(result, "this kernel shows no migrations in /proc (CONFIG_SCHED_DEBUG)");
    if (without_waits)
        result_warn(result, "this kernel shows no waiting time in /proc (CONFIG_SCHED_INFO)");
    return result;
}
