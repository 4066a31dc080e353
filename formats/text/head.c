// The columns before an event's own text.
#include "formats/text/head.h"

#include "events/event.h"

enum {
    LONGEST_HEAD = 256,
    LEAST_DECIMALS = 6, // which leaves a thread's name no room to pose as a head
    TASK_COLUMNS = 16,
    LATENCY_TASK_COLUMNS = 8,
    INTERRUPT_FLAG_AT = 2,
};

#define LARGEST_SECONDS (INT64_MAX / NS_PER_S / 2)

static const struct head blank_head = {.tid = TID_UNKNOWN, .pid = TID_UNKNOWN, .core = NO_CORE};

// "12.345678", or the kernel's latency format: "345us+".
static bool drop_time(struct span *text, int64_t *time_ns)
{
    static const int64_t scales[] = {1000, 100, 10, 1};
    const char *end = text->end;
    int64_t seconds, fraction;
    if (drop_number(text, NS_PER_S - 1, &fraction)) {
        size_t finer = end - text->end - LEAST_DECIMALS;
        if (finer >= COUNT_OF(scales) || !drop_text(text, SPAN(".")) ||
            !drop_number(text, LARGEST_SECONDS, &seconds))
            return false;
        *time_ns = seconds * NS_PER_S + fraction * scales[finer];
        return true;
    }
    text->end -= !span_is_empty(*text);
    if (!drop_text(text, SPAN("us")) || !drop_number(text, LARGEST_SECONDS * 1000000, &fraction))
        return false;
    *time_ns = fraction * NS_PER_US;
    return true;
}

// Tries each time in the line until what stands before it fits.
static inline bool parse_around_time(struct span line, struct head *head,
                                     bool (*parse_columns)(struct span columns, struct head *head))
{
    struct span search = span_start(line, LONGEST_HEAD);
    for (const char *colon; (colon = span_find_byte(search, ':')) < search.end; search.at = colon + 1) {
        struct span columns = {line.at, colon}, rest = {colon + 1, line.end};
        *head = blank_head;
        if ((take_blanks(&rest) || span_is_empty(rest)) && drop_time(&columns, &head->time_ns) &&
            (drop_blanks(&columns) || span_is_empty(columns)) && parse_columns(columns, head)) {
            head->timed = true;
            head->event = (struct span){rest.at, rest.at};
            head->rest = rest;
            return true;
        }
    }
    return false;
}

static bool drop_bracketed_core(struct span *columns, struct head *head)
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

// "[003]", "[003] d.h2." or, in the latency layout, "3d.h2.".
static bool drop_core_and_flags(struct span *columns, struct head *head, bool *is_latency)
{
    if (drop_bracketed_core(columns, head))
        return true;
    struct span flags = drop_word(columns);
    drop_blanks(columns);
    if (!drop_bracketed_core(columns, head)) {
        int64_t core;
        if (!take_number(&flags, MAX_CORES - 1, &core) || span_size(flags) <= INTERRUPT_FLAG_AT)
            return false;
        head->core = core;
        *is_latency = true;
    }
    if (span_size(flags) > INTERRUPT_FLAG_AT && is_one_of(flags.at[INTERRUPT_FLAG_AT], "hHszZ"))
        head->interrupt_flags =
            flags.at[INTERRUPT_FLAG_AT] == 's' ? TRACE_FLAGS_SOFT_INTERRUPT : TRACE_FLAGS_HARD_INTERRUPT;
    else
        head->interrupt_flags = 0;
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

static void take_event(struct head *head)
{
    struct span rest = head->rest, word = take_word(&rest);
    if (!drop_text(&word, SPAN(":")))
        return;
    take_blanks(&rest);
    head->event = word;
    head->rest = rest;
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
    if (!parse_around_time(line, head, parse_ftrace_columns))
        return false;
    if (take_text(&head->rest, SPAN("(+"))) { // trace-cmd report --ts-diff
        take_word(&head->rest);
        take_blanks(&head->rest);
    }
    if (!name_system_call(head))
        take_event(head);
    return true;
}

// perf shows a thread that has been reaped as -1.
static bool drop_id(struct span *text, int32_t *id)
{
    int64_t number;
    if (!drop_number(text, INT32_MAX, &number))
        return false;
    *id = number == 1 && drop_text(text, SPAN("-")) ? TID_UNKNOWN : number;
    return true;
}

// "412" or "410/412", as a whole word.
static bool drop_thread_ids(struct span *columns, struct head *head)
{
    struct span rest = *columns, word = drop_word(&rest);
    int32_t tid, pid = TID_UNKNOWN;
    if (!drop_id(&word, &tid) || (drop_text(&word, SPAN("/")) && !drop_id(&word, &pid)) ||
        !span_is_empty(word))
        return false;
    drop_blanks(&rest);
    head->tid = tid;
    head->pid = pid;
    *columns = rest;
    return true;
}

// The `misc` field: K for the kernel, U for user space, and so on.
static void drop_mode(struct span *columns)
{
    struct span rest = *columns, word = drop_word(&rest);
    drop_blanks(&rest);
    if (span_size(word) <= 3 && !span_is_empty(rest) && is_one_of(*word.at, "KUHGgMESp") &&
        (rest.end[-1] == ']' || is_digit(rest.end[-1])))
        *columns = rest;
}

static bool parse_perf_columns(struct span columns, struct head *head)
{
    drop_mode(&columns);
    if (drop_text(&columns, SPAN(" [-01]")))
        drop_blanks(&columns);
    drop_bracketed_core(&columns, head);
    drop_thread_ids(&columns, head);
    take_blanks(&columns);
    head->task = columns;
    return true;
}

// A number is the period where an event's name or nothing follows; otherwise it is an address.
static void take_period_and_event(struct head *head)
{
    struct head after = *head;
    if (take_number(&after.rest, INT64_MAX, &after.period) &&
        (take_blanks(&after.rest) || span_is_empty(after.rest))) {
        take_event(&after);
        if (!span_is_empty(after.event) || span_is_empty(after.rest)) {
            *head = after;
            return;
        }
    }
    take_event(head);
}

bool parse_perf_head(struct span line, struct head *head)
{
    if (!parse_around_time(line, head, parse_perf_columns))
        return false;
    take_period_and_event(head);
    return true;
}

// "java 412 [003] 250000 cycles:", where the core and the period may be absent.
bool parse_untimed_perf_head(struct span line, struct head *head)
{
    struct span search = span_start(line, LONGEST_HEAD);
    for (const char *colon; (colon = span_find_byte(search, ':')) < search.end; search.at = colon + 1) {
        struct span columns = {line.at, colon};
        *head = blank_head;
        head->rest = (struct span){colon + 1, line.end};
        head->event = drop_word(&columns);
        if (!(take_blanks(&head->rest) || span_is_empty(head->rest)) || span_is_empty(head->event))
            continue;
        drop_blanks(&columns);
        struct span before_period = columns;
        if (drop_number(&before_period, INT64_MAX, &head->period) && drop_blanks(&before_period) &&
            parse_perf_columns(before_period, head) && head->tid != TID_UNKNOWN)
            return true;
        head->period = 0;
        if (parse_perf_columns(columns, head) && head->tid != TID_UNKNOWN)
            return true;
    }
    return false;
}
