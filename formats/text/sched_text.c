// The text of the scheduler's tracepoints.
#include "formats/text/sched_text.h"

#include "base/bounds.h"
#include "formats/ftrace/task_state.h"
#include "formats/text/fields.h"

#include <sched.h>

struct sched_kind {
    const char *name;
    enum event_kind kind;
    uint8_t detail;
    const struct step *const *layouts;
};

// clang-format off
#define PREV STEP("prev_comm=", NAME), STEP(" prev_pid=", TID), STEP(" prev_prio=", PRIORITY), \
             STEP(" prev_state=", STATE)
#define NEXT STEP(" next_pid=", OTHER_TID), STEP(" next_prio=", OTHER_PRIORITY)
#define TASK STEP("comm=", NAME), STEP(" pid=", TID), STEP(" prio=", UNUSED_NUMBER)
#define PLUGIN_TASK STEP("", NAME), STEP(":", TID), STEP(" [", PRIORITY)
#define CHILD STEP(" child_comm=", NAME), STEP(" child_pid=", TID)
#define NEW_NAME STEP(" newcomm=", NAME), STEP(" oom_score_adj=", UNUSED_NUMBER)

static const struct step *const switch_layouts[] = {
    LAYOUT(PREV, STEP(" ==> next_comm=", OTHER_NAME), NEXT),
    LAYOUT(PREV, STEP(" next_comm=", OTHER_NAME), NEXT),
    LAYOUT(PLUGIN_TASK, STEP("] ", STATE), STEP(" ==> ", OTHER_NAME), STEP(":", OTHER_TID),
           STEP(" [", OTHER_PRIORITY), STEP("]", END)),
    NULL,
};
static const struct step *const wake_layouts[] = {
    LAYOUT(TASK, STEP(" target_cpu=", TO_CORE)),
    LAYOUT(TASK, STEP(" success=", UNUSED_NUMBER), STEP(" target_cpu=", TO_CORE)),
    LAYOUT(PLUGIN_TASK, STEP("] CPU:", TO_CORE)),
    LAYOUT(PLUGIN_TASK, STEP("] success=", UNUSED_NUMBER), STEP(" CPU:", TO_CORE)),
    LAYOUT(PLUGIN_TASK, STEP("]<CANT FIND FIELD success> CPU:", TO_CORE)),
    LAYOUT(TASK, STEP(" ", UNUSED_TEXT), STEP("cpu=", TO_CORE)),
    NULL,
};
static const struct step *const migrate_layouts[] = {
    LAYOUT(TASK, STEP(" orig_cpu=", FROM_CORE), STEP(" dest_cpu=", TO_CORE)),
    LAYOUT(TASK, STEP(" ", UNUSED_TEXT), STEP(" orig_cpu=", FROM_CORE), STEP(" dest_cpu=", TO_CORE)),
    NULL,
};
static const struct step *const fork_layouts[] = {
    LAYOUT(STEP("comm=", UNUSED_TEXT), STEP(" pid=", OTHER_TID), CHILD),
    LAYOUT(STEP("parent_comm=", UNUSED_TEXT), STEP(" parent_pid=", OTHER_TID), CHILD),
    NULL,
};
static const struct step *const newtask_layouts[] = {
    LAYOUT(STEP("pid=", TID), STEP(" comm=", NAME), STEP(" clone_flags=", FLAGS),
           STEP(" oom_score_adj=", UNUSED_NUMBER)),
    NULL,
};
static const struct step *const rename_layouts[] = {
    LAYOUT(STEP("pid=", TID), STEP(" oldcomm=", UNUSED_TEXT), NEW_NAME),
    LAYOUT(STEP("oldcomm=", UNUSED_TEXT), NEW_NAME),
    NULL,
};
static const struct step *const exec_layouts[] = {
    LAYOUT(STEP("filename=", UNUSED_TEXT), STEP(" pid=", TID), STEP(" old_pid=", OTHER_TID)),
    NULL,
};
static const struct step *const exit_layouts[] = {LAYOUT(TASK), NULL};
// clang-format on

static const struct sched_kind kinds[] = {
    {"sched_switch", EVENT_SWITCH, 0, switch_layouts},
    {"sched_waking", EVENT_WAKE, WAKE_WAKING, wake_layouts},
    {"sched_wakeup", EVENT_WAKE, WAKE_WAKEUP, wake_layouts},
    {"sched_wakeup_new", EVENT_WAKE, WAKE_NEW, wake_layouts},
    {"sched_migrate_task", EVENT_MIGRATE, 0, migrate_layouts},
    {"sched_process_fork", EVENT_FORK, FORK_UNTOLD, fork_layouts},
    {"sched_process_exec", EVENT_EXEC, 0, exec_layouts},
    {"sched_process_exit", EVENT_EXIT, 0, exit_layouts},
    {"task_newtask", EVENT_FORK, FORK_PROCESS, newtask_layouts},
    {"task_rename", EVENT_RENAME, 0, rename_layouts},
};

const struct sched_kind *sched_kind_named(struct span name)
{
    if (!take_text(&name, SPAN("sched:")))
        take_text(&name, SPAN("task:"));
    name.end = MIN(span_find_byte(name, '/'), span_find_byte(name, ':')); // perf's terms and modifiers
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_equal(name, span_of(kinds[i].name)))
            return &kinds[i];
    return NULL;
}

bool sched_kind_is_switch(const struct sched_kind *kind)
{
    return kind && kind->kind == EVENT_SWITCH;
}

bool looks_like_sched_event(struct span line)
{
    if (span_find(line, SPAN("prev_pid=")) || span_find(line, SPAN("next_pid=")))
        return true;
    while (take_blanks(&line), !span_is_empty(line)) {
        struct span word = take_word(&line);
        if (drop_text(&word, SPAN(":")) && sched_kind_named(word))
            return true;
    }
    return false;
}

// Text does not say which kernel made it, so these are the bits that mean the same on all.
enum {
    STATE_SLEEPING = 0x1,
    STATE_UNINTERRUPTIBLE = 0x2,
    STATE_STOPPED = 0xc,
    STATE_RECENT_DEAD = 0x30,
    STATE_DEAD_OR_PARKED = 0x40,
    STATE_RECENT_IDLE = 0x80,
    STATE_RECENT_PREEMPTED = 0x100,
    STATE_OLD_IDLE = 0x402,
};

// trace-cmd's plugin prints the bits by an old kernel's letters, whatever kernel made them.
static bool bits_of_letters(struct span letters, uint64_t *bits)
{
    static const uint16_t bits_by_letter[128] = {
        ['S'] = STATE_SLEEPING,    ['I'] = STATE_RECENT_IDLE, ['D'] = STATE_UNINTERRUPTIBLE,
        ['T'] = STATE_STOPPED,     ['t'] = STATE_STOPPED,     ['X'] = STATE_RECENT_DEAD,
        ['Z'] = STATE_RECENT_DEAD, ['P'] = STATE_SLEEPING,    ['x'] = STATE_DEAD_OR_PARKED,
        ['W'] = STATE_RECENT_IDLE, ['N'] = STATE_OLD_IDLE,
    };
    for (const char *at = letters.at; at < letters.end; at++) {
        uint16_t known = (uint8_t)*at < COUNT_OF(bits_by_letter) ? bits_by_letter[(uint8_t)*at] : 0;
        if (!known && !is_one_of(*at, "R+|Kn"))
            return false;
        *bits |= known;
    }
    return !span_is_empty(letters);
}

static bool parse_state(struct sched_parser *parser, struct span word, uint8_t *reason)
{
    static const struct state_bits bits = {STATE_RECENT_DEAD, STATE_STOPPED, STATE_UNINTERRUPTIBLE,
                                           STATE_SLEEPING};
    uint64_t state = 0;
    int64_t decimal;
    if (take_text(&word, SPAN("0x")))
        take_hex(&word, &state);
    else if (take_number(&word, INT64_MAX, &decimal))
        state = decimal;
    else if (!bits_of_letters(word, &state))
        return false;
    parser->kernel_is_recent |=
        state == STATE_RECENT_IDLE || state == STATE_RECENT_PREEMPTED || state & STATE_RECENT_DEAD;
    if (state == STATE_RECENT_IDLE || (state & STATE_OLD_IDLE) == STATE_OLD_IDLE)
        *reason = LEFT_SLEEPING;
    else
        *reason = state == STATE_DEAD_OR_PARKED ? LEFT_DEAD_OR_PARKED : state_reason(&bits, state);
    return true;
}

// trace-cmd's raw layout prints a name that is not ASCII, and every name after it, as "ARRAY[68, 6f, 00]".
static string_id intern_name(struct sched_parser *parser, struct span name)
{
    char bytes[32];
    size_t size = 0;
    if (!name.at)
        return NO_STRING;
    if (span_size(name) < sizeof bytes || !take_text(&name, SPAN("ARRAY[")))
        return name_cache_intern(&parser->names, name.at, span_size(name));
    for (uint64_t byte; size < sizeof bytes && take_hex(&name, &byte) && byte; take_text(&name, SPAN(", ")))
        bytes[size++] = (char)byte;
    return name_cache_intern(&parser->names, bytes, size);
}

static bool is_thread_clone(struct span flags)
{
    uint64_t value;
    take_text(&flags, SPAN("0x"));
    return take_hex(&flags, &value) && value & CLONE_THREAD;
}

bool parse_sched_event(struct sched_parser *parser, const struct sched_kind *kind, const struct head *head,
                       struct event *event)
{
    struct fields fields;
    fields.texts[FIELD_NAME].at = NULL;
    fields.numbers[FIELD_TID] = fields.numbers[FIELD_OTHER_TID] = head->tid;
    if (!match_fields(kind->layouts, head->rest, &fields))
        return false;
    *event = (struct event){
        .time_ns = head->time_ns,
        .kind = kind->kind,
        .detail = kind->detail,
        .core = head->core,
        .tid = fields.numbers[FIELD_TID],
        .name = intern_name(parser, fields.texts[FIELD_NAME]),
        .other_tid = fields.numbers[FIELD_OTHER_TID],
    };
    if (kind->kind == EVENT_SWITCH) {
        event->other_name = intern_name(parser, fields.texts[FIELD_OTHER_NAME]);
        event->priority = priority_of(fields.numbers[FIELD_PRIORITY]);
        event->other_priority = priority_of(fields.numbers[FIELD_OTHER_PRIORITY]);
        return parse_state(parser, fields.texts[FIELD_STATE], &event->detail);
    }
    if (kind->kind == EVENT_MIGRATE) {
        event->from_core = fields.numbers[FIELD_FROM_CORE];
        event->to_core = fields.numbers[FIELD_TO_CORE];
        return MAX(fields.numbers[FIELD_FROM_CORE], fields.numbers[FIELD_TO_CORE]) < MAX_CORES;
    }
    if (kind->kind == EVENT_WAKE)
        event_describe_wake(event, fields.numbers[FIELD_TO_CORE], head->interrupt_flags);
    if (kind->layouts == newtask_layouts && is_thread_clone(fields.texts[FIELD_FLAGS]))
        event->detail = FORK_THREAD;
    return true;
}
