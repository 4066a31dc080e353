// ccviz top: the legend, live, from the kernel's counters.
#include "base/units.h"
#include "cli/results.h"
#include "cli/screen.h"
#include "collector/thread_counters.h"

#define SHORTEST_INTERVAL_NS (10 * NS_PER_MS)
#define NOT_A_TRACE "These are the kernel's counters, not a trace: `ccviz record -p %d` shows where and when."

static const struct flag top_flags[] = {
    {"pid", "PID", "the process; its children are followed too", 'p'},
    {"duration", "TIME", "count for this long, then print the totals"},
    {"interval", "TIME", "between readings (1s)"},
    {"lifetime", NULL, "print at once the counts since each thread began"},
    {0},
};

// The key s steps through these.
static const char *const orders[] = {"migrations", "total_switches", "run_percent", "waited_percent", "name"};

struct top {
    const struct arguments *arguments;
    int64_t pid, interval_ns, duration_ns;
    struct thread_counters counters;
    struct screen screen;
    enum since since; // on the screen
    size_t order_steps;
};

static void top_close(struct top *top)
{
    screen_close(&top->screen);
    thread_counters_close(&top->counters);
}

static struct ccviz_error *draw(const struct top *top)
{
    enum {
        OTHER_LINES = 7
    };
    AUTO_RESULT struct result *result = thread_counters_result(&top->counters, top->since);
    struct table *table = result->tables.items[0];
    size_t thread_count = table->rows.count, rows = screen_rows();
    const char *order = orders[top->order_steps % COUNT_OF(orders)];
    TRY(result_arrange(top->arguments, result));
    if (top->order_steps)
        ccviz_error_free(table_sort(table, order)); // --columns may have dropped it
    table_keep_rows(table, 0, rows > OTHER_LINES ? rows - OTHER_LINES : 1);

    struct terminal terminal = console_terminal();
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "Process %d, %zu thread%s, %s %s. Kernel counters, not a trace.\n", (int)top->pid,
                  thread_count, plural(thread_count), top->since == SINCE_FIRST ? "all" : "the last",
                  format_duration(result_get(result, "duration_ns").integer).text);
    buffer_printf(&text, "%sq quit   a %s   s sort (%s)%s\n", terminal.color ? "\033[2m" : "",
                  top->since == SINCE_FIRST ? "last interval" : "add up",
                  top->order_steps ? order : flag_text(top->arguments, "sort") ?: order,
                  terminal.color ? "\033[0m" : "");
    buffer_printf(&text, "%s\n", result->warnings.count ? result->warnings.items[0] : "");
    print_table(&text, table, &terminal);
    return screen_draw(text.bytes);
}

// Until the duration is over, the user quits or the process ends.
static struct ccviz_error *watch(struct top *top, bool *ended)
{
    int64_t now_ns = monotonic_ns(), end_ns = now_ns + top->duration_ns, next_ns = now_ns + top->interval_ns;
    for (;;) {
        if (top->screen.is_shown)
            TRY(draw(top));
        int key = screen_await_key(&top->screen, MIN(next_ns, end_ns));
        if (key == 'a')
            top->since = top->since == SINCE_FIRST ? SINCE_PREVIOUS : SINCE_FIRST;
        top->order_steps += key == 's';
        if (key != KEY_NONE && key != KEY_QUIT)
            continue;
        *ended = !thread_counters_read(&top->counters);
        now_ns = monotonic_ns();
        if (*ended || key == KEY_QUIT || now_ns >= end_ns)
            return NULL;
        next_ns = now_ns + top->interval_ns;
    }
}

static struct ccviz_error *ask(const struct arguments *arguments, struct top *top, bool is_live)
{
    if (!flag_given(arguments, "pid"))
        return error_usage("top needs a process: ccviz top -p PID");
    if (flag_given(arguments, "lifetime") && flag_given(arguments, "duration"))
        return error_usage("--lifetime prints at once, so it takes no --duration");
    TRY(flag_integer(arguments, "pid", 1, INT32_MAX, &top->pid));
    TRY(flag_duration(arguments, "interval", &top->interval_ns));
    if (top->interval_ns < SHORTEST_INTERVAL_NS)
        return error_usage("--interval must be at least %s", format_duration(SHORTEST_INTERVAL_NS).text);
    top->duration_ns = is_live ? LONGEST_DURATION_NS : top->interval_ns;
    TRY(flag_duration(arguments, "duration", &top->duration_ns));
    // A wrong column should cost no wait.
    AUTO_RESULT struct result *empty = thread_counters_result(&top->counters, SINCE_FIRST);
    return result_arrange(arguments, empty);
}

static struct ccviz_error *run_top(struct arguments *arguments)
{
    AUTO(top_close) struct top top = {arguments, .interval_ns = NS_PER_S};
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    bool lifetime = flag_given(arguments, "lifetime"), ended = false;
    bool is_live =
        format == FORMAT_TABLE && console_terminal().columns && strcmp(getenv("TERM") ?: "dumb", "dumb");
    TRY(ask(arguments, &top, is_live));
    TRY(thread_counters_open(&top.counters, (pid_t)top.pid));
    if (!lifetime) {
        TRY(screen_open(&top.screen, is_live));
        TRY(watch(&top, &ended));
        screen_close(&top.screen);
    }
    AUTO_RESULT struct result *result =
        thread_counters_result(&top.counters, lifetime ? SINCE_BIRTH : SINCE_FIRST);
    struct cell duration = result_get(result, "duration_ns");
    result_set(result, "pid", NULL, COLUMN_ID, cell_int(top.pid));
    if (ended && !duration.integer)
        return error_new("process %d ended before a second reading: try a shorter --interval", (int)top.pid);
    if (ended)
        result_warn(result, "process %d ended, and counted only up to the reading before", (int)top.pid);
    result->closing =
        string_format("Counted over %s. " NOT_A_TRACE,
                      lifetime ? "each thread's life" : format_duration(duration.integer).text, (int)top.pid);
    return result_show(arguments, result);
}

const struct command top_command = {
    .name = "top",
    .usage = "-p PID",
    .summary = "the legend, live, from /proc; needs no privilege",
    .details =
        "Shows the kernel's counters for each thread. Where the output is no terminal, or is CSV or JSON, it "
        "counts for --duration (one interval unless given) and prints once.",
    .flags = {top_flags, result_flags},
    .examples = {"ccviz top -p $(pidof server)", "ccviz top -p 410 --duration 10s --format csv"},
    .run = run_top,
};
