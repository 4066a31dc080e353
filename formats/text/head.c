// The columns before an event's own text.
#include "formats/text/head.h"

#include "events/event.h"

enum {
    LONGEST_HEAD = 2 * LONGEST_TASK_NAME,
    LEAST_DECIMALS = 6, // which leaves a thread's name no room to pose as a head
    TASK_COLUMNS = 16,
    LATENCY_TASK_COLUMNS = 8,
    INTERRUPT_FLAG_AT = 2, // or one later, after a real-time kernel's flag for lazy preemption
};

#define LARGEST_SECONDS (INT64_MAX / NS_PER_S / 2)

// "12.345678", or the kernel's latency format: "345us+".
bool drop_time(struct span *stamp, int64_t *time_ns)
{
    static const int64_t scales[] = {1000, 100, 10, 1};
    struct span text = *stamp;
    int64_t seconds, fraction;
    if (drop_number(&text, NS_PER_S - 1, &fraction)) {
        size_t finer = stamp->end - text.end - LEAST_DECIMALS;
        if (finer >= COUNT_OF(scales) || !drop_text(&text, SPAN(".")) ||
            !drop_number(&text, LARGEST_SECONDS, &seconds))
            return false;
        *time_ns = seconds * NS_PER_S + fraction * scales[finer];
    } else {
        text.end -= !span_is_empty(text);
        if (!drop_text(&text, SPAN("us")) || !drop_number(&text, LARGEST_SECONDS * 1000000, &fraction))
            return false;
        *time_ns = fraction * NS_PER_US;
    }
    *stamp = text;
    return true;
}

// Tries each time in the line until what stands before it fits.
bool parse_around_time(struct span line, struct head *head,
                       bool (*drop_stamp)(struct span *text, int64_t *time_ns),
                       bool (*parse_columns)(struct span columns, struct head *head))
{
    struct span search = span_start(line, LONGEST_HEAD);
    for (const char *colon; (colon = span_find_byte(search, ':')) < search.end; search.at = colon + 1) {
        struct span columns = {line.at, colon}, rest = {colon + 1, line.end};
        *head = BLANK_HEAD;
        if ((take_blanks(&rest) || span_is_empty(rest)) && drop_stamp(&columns, &head->time_ns) &&
            (drop_blanks(&columns) || span_is_empty(columns)) && parse_columns(columns, head)) {
            head->timed = true;
            head->event = (struct span){rest.at, rest.at};
            head->rest = (struct span){colon + 1, line.end};
            return true;
        }
    }
    return false;
}

bool drop_bracketed_core(struct span *columns, struct head *head)
{
    struct span rest = *columns;
    int64_t core;
    if (!drop_text(&rest, SPAN("]")) || !drop_number(&rest, MAX_CORES - 1, &core) ||
        !drop_text(&rest, SPAN("[")))
        return false;
    drop_blanks(&rest);
    head->core = core;
    *columns = rest;
    return true;
}

static uint8_t interrupt_flags_of(struct span flags)
{
    for (size_t at = INTERRUPT_FLAG_AT; at < MIN(span_size(flags), INTERRUPT_FLAG_AT + 2); at++)
        if (is_one_of(flags.at[at], "hHszZ"))
            return flags.at[at] == 's' ? TRACE_FLAGS_SOFT_INTERRUPT : TRACE_FLAGS_HARD_INTERRUPT;
    return 0;
}

// "[003]-0x2d", from `report -R` of trace-cmd 3.3 and later.
static bool drop_core_and_raw_flags(struct span *columns, struct head *head)
{
    struct span rest = *columns, digits = drop_hex_digits(&rest);
    uint64_t flags;
    if (!drop_text(&rest, SPAN("-0x")) || !take_hex(&digits, &flags) || !drop_bracketed_core(&rest, head))
        return false;
    head->interrupt_flags = flags & (TRACE_FLAGS_SOFT_INTERRUPT | TRACE_FLAGS_HARD_INTERRUPT);
    *columns = rest;
    return true;
}

// "[003]", "[003] d.h2." or, in the latency layout, "3d.h2.".
static bool drop_core_and_flags(struct span *columns, struct head *head, bool *is_latency)
{
    if (drop_bracketed_core(columns, head) || drop_core_and_raw_flags(columns, head))
        return true;
    struct span flags = drop_word(columns);
    drop_blanks(columns);
    if (!drop_bracketed_core(columns, head)) {
        int64_t core;
        if (!take_number(&flags, MAX_CORES - 1, &core) || span_size(flags) <= INTERRUPT_FLAG_AT ||
            *flags.at == ':') // perf's time of day
            return false;
        head->core = core;
        *is_latency = true;
    }
    head->interrupt_flags = interrupt_flags_of(flags);
    return true;
}

// "(  412)" or "(-----)"
static bool drop_tgid(struct span *columns, struct head *head)
{
    int64_t pid;
    if (!drop_text(columns, SPAN(")")))
        return true;
    if (drop_number(columns, INT32_MAX, &pid))
        head->pid = pid;
    while (drop_blanks(columns) || drop_text(columns, SPAN("-")))
        continue;
    bool opened = drop_text(columns, SPAN("("));
    drop_blanks(columns);
    return opened;
}

// trace-cmd puts "instance: " before a task column of full width, which tells it from a name with a colon.
static void split_instance(struct head *head, size_t task_columns)
{
    bool is_wide = span_size(head->task) > task_columns;
    take_blanks(&head->task);
    struct span task = head->task;
    head->instance = (struct span){task.at, task.at};
    if (!is_wide)
        return;
    struct span instance = take_word(&task);
    if (drop_text(&instance, SPAN(":")) && span_size(task) > task_columns) {
        take_blanks(&task);
        head->instance = instance;
        head->task = task;
    }
}

static bool parse_ftrace_columns(struct span columns, struct head *head)
{
    bool is_latency = false;
    int64_t tid;
    if (!drop_core_and_flags(&columns, head, &is_latency) || !drop_tgid(&columns, head) ||
        !drop_number(&columns, INT32_MAX, &tid) || !drop_text(&columns, SPAN("-")))
        return false;
    head->tid = tid;
    head->task = columns;
    split_instance(head, is_latency ? LATENCY_TASK_COLUMNS : TASK_COLUMNS);
    return true;
}

bool take_event_name(struct head *head)
{
    struct span rest = head->rest;
    take_blanks(&rest);
    struct span word = take_word(&rest);
    if (!drop_text(&word, SPAN(":")))
        return false;
    head->event = word;
    head->rest = rest;
    return true;
}

// The clocks `counter`, `uptime` and `x86-tsc` print a whole number.
static bool drop_ticks(struct span *text, int64_t *ticks)
{
    return drop_number(text, LARGEST_SECONDS * NS_PER_S, ticks);
}

// One of the columns between function_graph's core and its text: "alpha-101", "d.h2." or a duration.
static void read_graph_column(struct span column, struct head *head)
{
    int64_t tid;
    take_blanks(&column);
    drop_blanks(&column);
    struct span task = column;
    if (drop_number(&task, INT32_MAX, &tid) && drop_text(&task, SPAN("-")))
        head->tid = tid;
    else if (span_find_byte(column, ' ') == column.end)
        head->interrupt_flags = interrupt_flags_of(column);
}

// "100.000000 |   0)  alpha-101  |        |  /* sched_switch: … */", where a function's line has no event.
static bool parse_graph_head(struct span line, struct head *head)
{
    int64_t core;
    *head = BLANK_HEAD;
    take_blanks(&line);
    struct span time = take_word(&line);
    if (!drop_time(&time, &head->time_ns) || !span_is_empty(time) || !take_text(&line, SPAN(" |")))
        return false;
    take_blanks(&line);
    if (!take_number(&line, MAX_CORES - 1, &core) || !take_text(&line, SPAN(")")))
        return false;
    head->core = core;
    head->timed = true;
    head->task = head->instance = head->event = head->rest = (struct span){line.at, line.at};
    struct span columns = {line.at, span_find(line, SPAN(" /* "))};
    if (!columns.end)
        return true;
    head->rest = (struct span){columns.end + strlen(" /* "), line.end};
    for (const char *bar; (bar = span_find_byte(columns, '|')) < columns.end; columns.at = bar + 1)
        read_graph_column((struct span){columns.at, bar}, head);
    return drop_text(&head->rest, SPAN(" */"));
}

// A system call's own event has no name before it: "sys_read(fd: 3, …)", then "sys_read -> 0x1".
static bool name_system_call(struct head *head)
{
    struct span rest = head->rest;
    if (!take_text(&rest, SPAN("sys_")))
        return false;
    struct span word = take_word(&rest);
    bool enters = span_find_byte(word, '(') < word.end;
    if (!enters && !span_begins(rest, SPAN(" -> ")))
        return false;
    head->event = enters ? SPAN("sys_enter") : SPAN("sys_exit");
    return true;
}

bool parse_ftrace_head(struct span line, struct head *head)
{
    if (!parse_around_time(line, head, drop_time, parse_ftrace_columns) && !parse_graph_head(line, head)) {
        if (!parse_around_time(line, head, drop_ticks, parse_ftrace_columns))
            return false;
        head->counts_ticks = true;
    }
    take_blanks(&head->rest);
    if (take_text(&head->rest, SPAN("(+"))) // trace-cmd report --ts-diff
        take_word(&head->rest);
    take_blanks(&head->rest);
    if (!name_system_call(head))
        take_event_name(head);
    take_blanks(&head->rest);
    return true;
}
