// ccviz events: the kernel's events as they were recorded.
#include "views/events.h"

#include "base/units.h"
#include "views/exports/events.h"

enum {
    USUAL_LIMIT = 1000
};

static const struct flag flags[] = {
    {"name", "GLOB", "only these events: irq_*, or sched:* for a system; may be repeated"},
    {"where", "CONDITION", "only events whose fields fit: 'irq == 40 && name ~ \"nvme*\"'"},
    {"count", NULL, "count the events of each kind, and name their fields"},
    {"limit", "N", "stop after N events; the viewer and the library stop after 1,000 unless told"},
    {0},
};

static const struct column event_columns[] = {
    {"time_ns", "Time", COLUMN_TIME},
    {"core", "Core", COLUMN_ID},
    {"tid", "TID", COLUMN_ID, "of the thread that was running"},
    {"thread", "Thread", COLUMN_TEXT, "the last name that it had"},
    {"name", "Event", COLUMN_TEXT},
    {"text", "Fields", COLUMN_TEXT},
    {"fields", "Typed Fields", COLUMN_TEXT, NULL, COLUMN_DETAIL | COLUMN_JSON},
};

static struct ccviz_error *check(const struct arguments *arguments)
{
    AUTO_ARRAY text_array conditions = flag_texts(arguments, "where");
    TRY(flag_integer(arguments, "limit", 1, INT64_MAX, &(int64_t){0}));
    return listing_check(&(struct listing_request){.conditions = {conditions.items, conditions.count}});
}

struct ccviz_error *events_listing_open(struct listing *listing, const struct model *model,
                                        const struct selection *selection, const struct arguments *arguments)
{
    AUTO_ARRAY text_array names = flag_texts(arguments, "name"), conditions = flag_texts(arguments, "where");
    return listing_open(
        listing, model, selection,
        &(struct listing_request){{names.items, names.count}, {conditions.items, conditions.count}});
}

static void add_row(struct table *table, const struct listing *listing, const struct kernel_event *event)
{
    AUTO_BUFFER struct buffer text = {0}, json = {0};
    event_fields_text(&text, event);
    event_fields_json(&json, event);
    uint32_t thread = listing->thread;
    int32_t tid = kernel_event_tid(event);
    struct cell name = cell_text(thread == NO_THREAD ? NULL : thread_name(listing->model, thread));
    table_add(table, cell_int(event->time_ns), cell_int_if(event->core != NO_CORE, event->core),
              cell_int_if(tid >= 0, tid),
              name.known && thread >= FIRST_THREAD ? cell_thread(thread, name) : name,
              cell_text(event->type->name), cell_text(buffer_string(&text)), cell_text(buffer_string(&json)));
}

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_LISTING struct listing listing = {0};
    int64_t limit = USUAL_LIMIT;
    TRY(flag_integer(question->arguments, "limit", 1, INT64_MAX, &limit));
    TRY(events_listing_open(&listing, question->model, question->selection, question->arguments));
    struct table *table = flag_given(question->arguments, "count")
                              ? listing_count(&listing)
                              : table_new("events", NULL, event_columns, COUNT_OF(event_columns));
    const struct kernel_event *event;
    while ((event = listing_next(&listing)) && table->rows.count < (uint64_t)limit)
        add_row(table, &listing, event);
    *result = listing_result(&listing);
    result_add_table(*result, table);
    if (event)
        result_warn(*result, "these are the first %s events, up to %s; zoom in, or raise --limit",
                    format_count(limit).text, format_seconds(event->time_ns).text);
    return NULL;
}

const struct view events_view = {
    .name = "events",
    .title = "Events",
    .group = "Data",
    .summary = "list the kernel's events, with their fields",
    .details = "Prints every event of the selection in time order, as it is read. In JSON, `fields` has each "
               "field's typed value.",
    .examples = {"ccviz events trace.dat --zoom 2.0-2.001s | less", "ccviz events trace.dat --count",
                 "ccviz events trace.dat --name 'irq_*' --where 'irq == 40' --format json"},
    .flags = {flags},
    .run = run,
    .check = check,
};
