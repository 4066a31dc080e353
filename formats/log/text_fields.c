// Most events print "key=value"; a table has those that do not.
#include "formats/log/text_fields.h"

#include <glib.h>

enum {
    COMM_BYTES = 15,
    MINOR_BITS = 20, // of the kernel's device numbers
    MOST_GROUPS = 7,
};

#define TASK "(.*):(\\d+) \\[(-?\\d+)\\]"
#define REQUEST(middle) "^(\\d+,\\d+) (\\S+) " middle "\\((.*?)\\) (\\d+) \\+ (\\d+) (?:\\S+ )??\\[(.*)\\]$"

// The kernel's own names for the fields, so that a query fits a trace in any format.
static const struct text_layout {
    const char *event, *pattern;
    const char *fields[MOST_GROUPS];
} layouts[] = {
    {"sched_switch",
     "^" TASK " (\\S+) ==> " TASK "$",
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"}},
    {"sched_wak*",
     "^" TASK "(?: success=(\\d+))?(?:<CANT FIND FIELD success>)? CPU:(\\d+)$",
     {"comm", "pid", "prio", "success", "target_cpu"}},
    {"sched_process_fork",
     "^comm=(.*) pid=(\\d+) child_comm=(.*) child_pid=(\\d+)$",
     {"parent_comm", "parent_pid", "child_comm", "child_pid"}},
    {"block_rq_i*", REQUEST("(\\d+) "), {"dev", "rwbs", "bytes", "cmd", "sector", "nr_sector", "comm"}},
    {"block_rq_*", REQUEST(""), {"dev", "rwbs", "cmd", "sector", "nr_sector", "error"}},
    {"sys_enter", "^NR (-?\\d+) \\((.*)\\)$", {"id", "args"}},
    {"sys_exit", "^NR (-?\\d+) = (-?\\d+)$", {"id", "ret"}},
    {"sys_exit_*", "^(0x[0-9a-f]+)$", {"ret"}},
    {"print", "^(?:\\S+: +)?(.*)$", {"buf"}},
    {"tracing_mark_write", "^(.*)$", {"buf"}},
};

struct text_layouts {
    GRegex *patterns[COUNT_OF(layouts)];
    ARRAY(const struct text_layout *) by_type; // NULL where it has none
};

struct text_layouts *text_layouts_new(void)
{
    struct text_layouts *known = allocate(1, sizeof *known);
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        known->patterns[i] = g_regex_new(layouts[i].pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    return known;
}

void text_layouts_free(struct text_layouts **known)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        g_regex_unref((*known)->patterns[i]);
    array_free(&(*known)->by_type);
    free(STEAL(*known));
}

static bool span_ends(struct span span, struct span text)
{
    return drop_text(&span, text);
}

// A thread may be called "7".
static bool is_always_text(struct span key)
{
    return span_ends(key, SPAN("comm")) || span_ends(key, SPAN("name")) || span_equal(key, SPAN("buf"));
}

static bool take_whole_hex(struct span digits, uint64_t *number)
{
    return span_size(digits) <= 2 * sizeof *number && take_hex(&digits, number) && span_is_empty(digits);
}

static bool take_whole_decimal(struct span digits, uint64_t *number)
{
    *number = 0;
    for (const char *at = digits.at; at < digits.end; at++)
        if (!is_digit(*at) || __builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *at - '0', number))
            return false;
    return !span_is_empty(digits);
}

static bool take_device(struct span text, uint64_t *number)
{
    int64_t major, minor;
    if (!take_number(&text, UINT16_MAX, &major) || !take_text(&text, SPAN(",")) ||
        !take_number(&text, (1 << MINOR_BITS) - 1, &minor))
        return false;
    *number = major << MINOR_BITS | minor;
    return span_is_empty(text);
}

static void add_value(struct record_maker *maker, struct span key, struct span value)
{
    struct span digits = value;
    uint64_t number;
    drop_text(&digits, SPAN(","));
    bool is_negative = take_text(&digits, SPAN("-")), is_result = span_equal(key, SPAN("ret"));
    bool is_hex = take_text(&digits, SPAN("0x")) || span_equal(key, SPAN("clone_flags"));
    if (!is_always_text(key) &&
        (is_hex ? take_whole_hex(digits, &number) : take_whole_decimal(digits, &number)))
        record_number(maker, key, value, is_negative ? -number : number,
                      is_hex && !is_result ? FIELD_ADDRESS : FIELD_INTEGER, is_negative || is_result);
    else if (span_equal(key, SPAN("dev")) && take_device(value, &number))
        record_number(maker, key, value, number, FIELD_INTEGER, false);
    else
        record_text(maker, key, value);
}

static bool match_layout(struct record_maker *maker, struct text_layouts *known, struct span text)
{
    while (known->by_type.count < maker->log->types.count) {
        const char *name = maker->log->types.items[known->by_type.count]->name;
        const struct text_layout *layout = layouts;
        while (layout < layouts + COUNT_OF(layouts) && !g_pattern_match_simple(layout->event, name))
            layout++;
        array_push(&known->by_type, layout < layouts + COUNT_OF(layouts) ? layout : NULL);
    }
    const struct text_layout *layout = known->by_type.items[maker->type->index];
    if (!layout || span_begins(text, SPAN("prev_comm="))) // the usual form of the commonest event
        return false;
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(known->patterns[layout - layouts], text.at, span_size(text), 0, 0, &match, NULL))
        return false;
    for (int group = 0, start, end; group < MOST_GROUPS && layout->fields[group]; group++)
        if (g_match_info_fetch_pos(match, group + 1, &start, &end) && start >= 0)
            add_value(maker, span_of(layout->fields[group]), (struct span){text.at + start, text.at + end});
    return true;
}

// "key=" or "[key=", at the text's start.
static bool take_key(struct span *text, struct span *key)
{
    const char *start = text->at + (text->at < text->end && *text->at == '['), *at = start;
    while (at < text->end && (g_ascii_isalpha(*at) || *at == '_' || (at > start && is_digit(*at))))
        at++;
    if (at == start || at == text->end || *at != '=')
        return false;
    *key = (struct span){start, at};
    text->at = at + 1;
    return true;
}

// The blank before the next key; the text's end where there is none.
static const char *next_key(struct span text)
{
    struct span key;
    for (const char *at = text.at; (at = span_find_byte((struct span){at, text.end}, ' ')) < text.end; at++)
        if (take_key(&(struct span){at + 1, text.end}, &key))
            return at;
    return text.end;
}

// A thread's name may imitate a field. It ends at the last field within its greatest length that the kernel
// prints after names.
static const char *end_of_comm(struct span text)
{
    const char *first = next_key(text), *end = first;
    for (const char *at = first; at < text.end && at - text.at <= COMM_BYTES;
         at = next_key((struct span){at + 1, text.end})) {
        struct span key;
        if (take_key(&(struct span){at + 1, text.end}, &key) &&
            (span_equal(key, SPAN("pid")) || span_equal(key, SPAN("prev_pid")) ||
             span_equal(key, SPAN("next_pid")) || span_equal(key, SPAN("newcomm")) ||
             span_equal(key, SPAN("clone_flags"))))
            end = at;
    }
    return end;
}

static void split_pairs(struct record_maker *maker, struct span text)
{
    struct span key;
    if (!span_is_empty(text) && !take_key(&(struct span){text.at, text.end}, &key)) {
        const char *end = next_key(text);
        record_text(maker, SPAN("text"), (struct span){text.at, end});
        text.at = end;
    }
    for (const char *start; take_blanks(&text), start = text.at, take_key(&text, &key);) {
        bool is_comm = span_ends(key, SPAN("comm"));
        struct span value = {text.at, is_comm ? end_of_comm(text) : next_key(text)};
        text.at = value.end;
        if (*start == '[')
            drop_text(&value, SPAN("]"));
        if (!is_comm && !drop_text(&value, SPAN(" ==>")) && !drop_text(&value, SPAN(" [ns]")))
            drop_blanks(&value);
        add_value(maker, key, value);
    }
}

// "fd: 3, buf: 7f2a10, count: 0x200". Below 10, newer kernels leave out the 0x that older ones never print.
static void split_arguments(struct record_maker *maker, struct span text)
{
    for (struct span key; !span_is_empty(text); take_blanks(&text)) {
        key = take_word(&text);
        take_blanks(&text);
        struct span value = take_word(&text), digits = value;
        uint64_t number;
        drop_text(&digits, SPAN(","));
        take_text(&digits, SPAN("0x"));
        if (drop_text(&key, SPAN(":")) && !span_is_empty(key) && take_whole_hex(digits, &number))
            record_number(maker, key, value, number, FIELD_INTEGER, false);
    }
}

// The kernel prints sys_enter_read as "sys_read(fd: 3)", and sys_exit_read as "sys_read -> 0x1".
static void begin_system_call(struct record_maker *maker, struct span name, struct span *text)
{
    const char *end = MIN(span_find_byte(*text, '('), span_find_byte(*text, ' '));
    AUTO_FREE char *whole = string_format("%.*s_%.*s", SPAN_ARGUMENTS(name), (int)(end - text->at), text->at);
    record_begin(maker, SPAN("syscalls"), span_of(whole));
    text->at = end;
    if (take_text(text, SPAN("(")))
        drop_text(text, SPAN(")"));
    take_text(text, SPAN(" -> "));
}

void record_from_text(struct record_maker *maker, struct text_layouts *known, struct span system,
                      struct span name, struct span text)
{
    if (span_begins(name, SPAN("sys_")) && take_text(&text, SPAN("sys_")))
        begin_system_call(maker, name, &text);
    else
        record_begin(maker, system, span_is_empty(name) ? SPAN("others") : name);
    if (!maker->type || match_layout(maker, known, text))
        return;
    if (g_str_has_prefix(maker->type->name, "sys_enter_") && span_find_byte(text, '=') == text.end)
        split_arguments(maker, text);
    else
        split_pairs(maker, text);
}
