// Learns the layout of the scheduler's events from their formats.
#include "formats/ftrace/tracepoint_layout.h"

#include <event-parse.h>

#define WAKE_FIELDS                                                                \
    {                                                                              \
        "pid", "comm", "common_pid", NULL, "common_flags", "success", "target_cpu" \
    }

static const struct scheduler_event {
    const char *name;
    enum event_kind kind;
    uint8_t detail;
    const char *fields[ROLE_COUNT];
    unsigned required; // a bit for each role
} scheduler_events[] = {
#define NEEDS(role) (1 << ROLE_##role)
    {"sched_switch",
     EVENT_SWITCH,
     0,
     {"prev_pid", "prev_comm", "next_pid", "next_comm", "prev_state", "prev_prio", "next_prio"},
     NEEDS(TID) | NEEDS(OTHER_TID) | NEEDS(DETAIL)},
    {"sched_waking", EVENT_WAKE, WAKE_WAKING, WAKE_FIELDS, NEEDS(TID) | NEEDS(OTHER_TID)},
    {"sched_wakeup", EVENT_WAKE, WAKE_WAKEUP, WAKE_FIELDS, NEEDS(TID) | NEEDS(OTHER_TID)},
    {"sched_wakeup_new", EVENT_WAKE, WAKE_NEW, WAKE_FIELDS, NEEDS(TID) | NEEDS(OTHER_TID)},
    {"sched_migrate_task",
     EVENT_MIGRATE,
     0,
     {"pid", "comm", NULL, NULL, "orig_cpu", "dest_cpu"},
     NEEDS(TID) | NEEDS(DETAIL) | NEEDS(EXTRA)},
    {"sched_process_fork",
     EVENT_FORK,
     FORK_UNTOLD,
     {"child_pid", "child_comm", "parent_pid"},
     NEEDS(TID) | NEEDS(OTHER_TID)},
    {"task_newtask",
     EVENT_FORK,
     FORK_UNTOLD,
     {"pid", "comm", "common_pid", NULL, "clone_flags"},
     NEEDS(TID) | NEEDS(OTHER_TID)},
    {"sched_process_exec", EVENT_EXEC, 0, {"pid", NULL, "old_pid"}, NEEDS(TID) | NEEDS(OTHER_TID)},
    {"sched_process_exit", EVENT_EXIT, 0, {"pid", "comm"}, NEEDS(TID)},
    {"task_rename", EVENT_RENAME, 0, {"pid", "newcomm", "common_pid"}, NEEDS(NAME) | NEEDS(OTHER_TID)},
    {"print", EVENT_MARK, 0, {"common_pid", "buf"}},
#undef NEEDS
};

struct tracepoints *tracepoints_new(bool swapped)
{
    struct tracepoints *tracepoints = allocate(1, sizeof *tracepoints);
    tracepoints->swapped = swapped;
    tracepoints->parser = event_parser_new();
    return tracepoints;
}

void tracepoints_free(struct tracepoints *tracepoints)
{
    if (!tracepoints)
        return;
    array_each (known, &tracepoints->by_id)
        free(known->layout);
    tep_free(tracepoints->parser);
    array_free(&tracepoints->by_id);
    free(tracepoints);
}

static bool suits(struct field field, enum role role)
{
    if (field.form != FIELD_FIXED)
        return field.size == 4 && (role == ROLE_NAME || role == ROLE_OTHER_NAME);
    if (role == ROLE_TID || role == ROLE_OTHER_TID)
        return field.size == 4;
    return role == ROLE_NAME || role == ROLE_OTHER_NAME ||
           (field.size <= 8 && __builtin_popcount(field.size) == 1);
}

static struct ccviz_error *learn_layout(const struct scheduler_event *event, struct tep_event *format,
                                        const char *text, struct layout *layout)
{
    *layout = (struct layout){event->kind, event->detail};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        struct field *field = &layout->fields[role];
        if (event->fields[role])
            *field = event_format_place(tep_find_any_field(format, event->fields[role]));
        if (!suits(*field, role))
            *field = (struct field){0};
        if (field->form == FIELD_ABSENT && event->required >> role & 1)
            return error_new("it has no usable field %s", event->fields[role]);
        layout->least_size = MAX(layout->least_size, (size_t)field->offset + field->size);
    }
    // Where task_rename does not say whom it names, it is nearly always the caller.
    if (layout->fields[ROLE_TID].form == FIELD_ABSENT)
        layout->fields[ROLE_TID] = layout->fields[ROLE_OTHER_TID];
    if (event->kind == EVENT_SWITCH &&
        !state_bits_from_format(&layout->states, strstr(text, "\nprint fmt:") ?: ""))
        layout->states = state_bits_of_release(NULL);
    return NULL;
}

struct ccviz_error *tracepoints_add(struct tracepoints *tracepoints, const char *text, size_t size)
{
    AUTO_FREE char *whole = string_copy_part(text, size);
    struct tep_event *format = event_format_parse(tracepoints->parser, whole);
    if (!format || format->id < 0 || format->id > UINT16_MAX)
        return NULL;
    size_t id = format->id;
    if (id >= tracepoints->by_id.count)
        array_extend(&tracepoints->by_id, id + 1 - tracepoints->by_id.count);
    struct known_event *known = &tracepoints->by_id.items[id];
    if (known->format)
        return NULL;
    known->format = format;
    for (size_t i = 0; i < COUNT_OF(scheduler_events); i++) {
        if (strcmp(format->name, scheduler_events[i].name) != 0)
            continue;
        AUTO_FREE struct layout *layout = allocate(1, sizeof *layout);
        AUTO_ERROR struct ccviz_error *error = learn_layout(&scheduler_events[i], format, whole, layout);
        if (error)
            return error_new("the format of %s is damaged (%s); copy or record it again", format->name,
                             error->message);
        if (layout->fields[ROLE_TID].form != FIELD_ABSENT)
            known->layout = STEAL(layout);
    }
    return NULL;
}

const char *tracepoints_name(const struct tracepoints *tracepoints, unsigned id)
{
    const struct tep_event *format =
        id < tracepoints->by_id.count ? tracepoints->by_id.items[id].format : NULL;
    return format ? format->name : NULL;
}
