// The relations over the event log: `events`, and one for each kind, with its fields as columns.
#include "events/log/field_text.h"
#include "views/exports/events.h"
#include "views/sql/relation.h"

static const struct event_type *type_listed(const struct relation_scan *scan)
{
    return event_log_type(facts_log(&scan->model->facts), scan->relation->event_name);
}

static struct ccviz_error *check_log(struct relation_scan *scan)
{
    TRY(event_log_check(facts_log(&scan->model->facts)));
    if (scan->relation->event_name && !type_listed(scan))
        return error_new("%s counts %s events, but ccviz cannot read their fields", scan->model->name,
                         scan->relation->event_name);
    return NULL;
}

static struct ccviz_error *start(struct relation_scan *scan)
{
    const struct event_log *log = facts_log(&scan->model->facts);
    TRY(check_log(scan));
    AUTO_FREE bool *types = NULL;
    if (scan->relation->event_name) {
        types = allocate(log->types.count, sizeof *types);
        types[type_listed(scan)->index] = true;
    }
    if (scan->question->selection->by_thread)
        scan->lives = lives_of(scan->model);
    struct core_set one = {0};
    bool by_core = scan->keys[0] >= 0 && scan->keys[0] < MAX_CORES;
    if (by_core)
        core_set_add(&one, scan->keys[0]);
    scan->events = event_cursor_open(
        log, &(struct event_range){scan->range.start_ns, scan->range.end_ns, types, by_core ? &one : NULL});
    return NULL;
}

static bool keeps_tid(const struct relation_scan *scan, const struct kernel_event *event)
{
    if (!scan->question->selection->by_thread)
        return true;
    uint32_t thread = lives_find(&scan->lives, kernel_event_tid(event), event->time_ns);
    return thread != NO_THREAD && scan_keeps_thread(scan, thread);
}

static bool next(struct relation_scan *scan)
{
    for (const struct kernel_event *event; (scan->row = event = event_cursor_next(scan->events));)
        if (scan_keeps_core(scan, event->core) && keeps_tid(scan, event))
            return true;
    return false;
}

static void put_common(struct column_sink *sink, const struct kernel_event *event)
{
    SQL_COLUMN(sink, cell_int(event->time_ns), "time_ns", NULL, COLUMN_TIME, "from the trace's time zero");
    SQL_COLUMN(sink, cell_core(event->core), "core", NULL, COLUMN_ID, "the logical core");
    SQL_COLUMN(sink, cell_int(kernel_event_tid(event)), "tid", NULL, COLUMN_ID,
               "of the thread that was running");
}

static bool is_integer(const struct event_field *field)
{
    return field->type == FIELD_INTEGER || field->type == FIELD_ADDRESS;
}

static struct cell field_cell(struct relation_scan *scan, const struct event_field *field)
{
    struct field_value value = field_read(scan->row, field);
    if (!value.known || is_integer(field))
        return cell_int_if(value.known, value.integer);
    buffer_clear(&scan->text);
    field_add_text(&scan->text, scan->row, field);
    return cell_text(buffer_string(&scan->text));
}

static void put_kind(struct column_sink *sink, struct relation_scan *scan)
{
    const struct kernel_event *event = scan->row;
    put_common(sink, event);
    array_each (field, &(event ? event->type : type_listed(scan))->fields)
        SQL_COLUMN(sink, field_cell(scan, field), field->name, NULL,
                   is_integer(field) ? COLUMN_ID : COLUMN_TEXT,
                   field->type == FIELD_ARRAY ? "the event's field, as a JSON array" : "the event's field");
}

static struct cell fields_cell(struct relation_scan *scan)
{
    buffer_clear(&scan->text);
    event_fields_json(&scan->text, scan->row);
    return cell_text(buffer_string(&scan->text));
}

static void put_any(struct column_sink *sink, struct relation_scan *scan)
{
    const struct kernel_event *event = scan->row;
    put_common(sink, event);
    SQL_COLUMN(sink, cell_text(event->type->name), "name", NULL, COLUMN_TEXT, "its kind");
    SQL_COLUMN(sink, fields_cell(scan), "fields", NULL, COLUMN_TEXT, "a JSON object: fields ->> 'irq'");
}

void add_event_relations(relation_list *relations, const struct model *model)
{
    struct relation any = {"events", "every kernel event", {"time_ns"}, {"core"}, 0, start, next, put_any};
    array_each (kind, &model->facts.event_counts)
        any.rows += (double)kind->count;
    array_push(relations, any);
    array_each (kind, &model->facts.event_counts) {
        const char *name = model_text(model, kind->name);
        if (!relation_named(relations, name))
            array_push(relations, {name,
                                   "the kernel's events of this kind",
                                   {"time_ns"},
                                   {"core"},
                                   (double)kind->count,
                                   start,
                                   next,
                                   put_kind,
                                   check_log,
                                   .event_name = name});
    }
}
