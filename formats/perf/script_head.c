// Reads perf script's columns, from the right.
#include "formats/perf/script_head.h"

#include "formats/perf/event_name.h"
#include "formats/perf/script_frame.h"

enum {
    PERIOD_COLUMNS = 10 // a tid has 7 at most
};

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

// The `tod` field: "2026-01-31 23:59:59.123456", or a word where the recording has no such clock.
static void drop_time_of_day(struct span *columns)
{
    struct span rest = *columns, time = drop_word(&rest);
    drop_blanks(&rest);
    if (span_equal(time, SPAN("disabled")) && !span_is_empty(rest)) {
        *columns = rest;
        return;
    }
    struct span date = drop_word(&rest);
    if (span_size(date) != strlen("2026-01-31") || date.at[strlen("2026")] != '-' ||
        span_size(time) < strlen("23:59:59") || time.at[strlen("23")] != ':')
        return;
    drop_blanks(&rest);
    *columns = rest;
}

static void drop_core_and_later(struct span *columns, struct head *head)
{
    drop_time_of_day(columns);
    drop_mode(columns);
    if (drop_text(columns, SPAN("[-01]")))
        drop_blanks(columns);
    drop_bracketed_core(columns, head);
}

static bool parse_columns_without_tid(struct span columns, struct head *head)
{
    drop_core_and_later(&columns, head);
    take_blanks(&columns);
    head->task = columns;
    return true;
}

static bool parse_columns(struct span columns, struct head *head)
{
    drop_core_and_later(&columns, head);
    head->shows_tid = drop_thread_ids(&columns, head);
    take_blanks(&columns);
    head->task = columns;
    return true;
}

// simpleperf, whose columns have tabs between them, once printed microseconds with no leading zeros. The
// totals of --off-cpu have a stand-in for a time.
static bool drop_perf_time(struct span *text, int64_t *time_ns)
{
    if (drop_time(text, time_ns))
        return true;
    int64_t microseconds, seconds;
    if (!drop_number(text, NS_PER_S - 1, &microseconds) || !drop_text(text, SPAN(".")) ||
        !drop_number(text, INT64_MAX, &seconds))
        return false;
    if (seconds >= (int64_t)(OFF_CPU_SUMMARY_NS / NS_PER_S)) {
        *time_ns = SUMMARY_TIME;
        return seconds <= (int64_t)(UINT64_MAX / NS_PER_S);
    }
    *time_ns = MIN(seconds, UINT32_MAX) * NS_PER_S + microseconds * NS_PER_US;
    return span_find_byte(*text, '\t') < text->end && seconds <= UINT32_MAX &&
           microseconds < NS_PER_S / NS_PER_US;
}

// A number is an address where it fills an address's column, or where a symbol follows it.
static void take_period(struct head *head)
{
    struct head after = *head;
    take_blanks(&after.rest);
    if (!take_number(&after.rest, INT64_MAX, &after.period) ||
        !(span_is_empty(after.rest) || is_blank(*after.rest.at)))
        return;
    struct head named = after;
    if (take_event_name(&named) || (after.rest.at - head->rest.at < IP_COLUMNS &&
                                    (span_is_empty(after.rest) || is_frame_text(after.rest)))) {
        take_text(&after.rest, SPAN(" "));
        *head = after;
    }
}

bool parse_perf_head(struct span line, bool has_tid, struct head *head)
{
    if (!parse_around_time(line, head, drop_perf_time, has_tid ? parse_columns : parse_columns_without_tid))
        return false;
    take_period(head);
    if (!span_begins(skip_blanks(head->rest), SPAN("PERF_RECORD_")))
        take_event_name(head);
    return true;
}

// A number is the period where it fills that column, or where an id or a core stands before it.
static void parse_columns_and_period(struct span columns, struct head *head)
{
    drop_blanks(&columns);
    struct span before = columns;
    struct head with_period = *head;
    if (drop_number(&before, INT64_MAX, &with_period.period) &&
        (drop_blanks(&before) || span_is_empty(before))) {
        parse_columns(before, &with_period);
        if (columns.end - before.end >= PERIOD_COLUMNS || with_period.core != NO_CORE ||
            (with_period.shows_tid && columns.end - before.end < PERIOD_COLUMNS - 4)) {
            *head = with_period;
            return;
        }
    }
    parse_columns(columns, head);
}

void parse_untimed_perf_head(struct span line, struct head *head)
{
    struct span columns = span_start(line, 2 * LONGEST_TASK_NAME);
    columns.end = span_find(columns, SPAN("PERF_RECORD_")) ?: first_address_column(columns);
    struct head plain = BLANK_HEAD;
    plain.event = (struct span){columns.end, columns.end};
    plain.rest = (struct span){columns.end, line.end};
    parse_columns_and_period(columns, &plain);
    // A word that ends in a colon is the event, unless it is part of the name before the thread's id.
    for (struct span words = columns; take_blanks(&words), !span_is_empty(words); take_word(&words)) {
        struct head named = BLANK_HEAD;
        named.rest = (struct span){words.at, line.end};
        if (!take_event_name(&named))
            continue;
        parse_columns_and_period((struct span){line.at, words.at}, &named);
        if (named.shows_tid || named.core != NO_CORE || named.period) {
            *head = named;
            return;
        }
        if (!plain.shows_tid && span_is_empty(plain.event))
            plain = named;
    }
    *head = plain;
}
