// The kernel's other events in an export.
#include "cli/commands/export_events.h"

#include "analyzer/events/listing.h"
#include "base/text.h"
#include "base/units.h"

enum {
    NAMED_KINDS = 4
};

static bool is_of_a_chosen_thread(const void *context, const struct kernel_event *event)
{
    const struct exported_events *events = context;
    uint32_t thread = lives_find(&events->lives, kernel_event_tid(event), event->time_ns);
    return thread != NO_THREAD && events->selection->threads[thread];
}

void exported_events_open(struct exported_events *events, const struct model *model,
                          const struct selection *selection)
{
    *events = (struct exported_events){
        {facts_log(&model->facts), selection->start_ns, selection->end_ns,
         selection->by_core ? &selection->cores : NULL, selection->by_thread ? is_of_a_chosen_thread : NULL,
         events},
        selection,
        lives_of(model),
    };
}

void exported_events_close(struct exported_events *events)
{
    lives_free(&events->lives);
    buffer_free(&events->passed.dropped_fields);
}

void keep_architecture(struct trace_facts *facts, const struct event_log *log)
{
    if (*log->architecture && !starts_with(strings_text(&facts->strings, facts->format), "trace.dat"))
        facts_detail(facts, "Architecture", "%s", log->architecture);
}

void warn_of_dropped(const struct exported_events *events, struct result *notes)
{
    const struct passed_events *passed = &events->passed;
    warn_of_log(events->lives.model, notes);
    if (passed->dropped)
        result_warn(notes, "the export drops %s event%s with no core, or longer than a page",
                    format_count(passed->dropped).text, plural(passed->dropped));
    if (passed->dropped_fields.size)
        result_warn(notes,
                    "the export drops the fields that Perfetto's schema lacks: %s; `--to dat` keeps them",
                    passed->dropped_fields.bytes);
}

// These become slices, marks and threads' names, which the exports are made from.
static bool is_the_schedulers(const char *name)
{
    static const char *const parts[] = {"sched_switch", "sched_wak",   "sched_migrate_task", "sched_process_",
                                        "task_newtask", "task_rename", "switch records"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

void warn_of_events_left_out(const struct model *model, const char *format, struct result *notes)
{
    AUTO_BUFFER struct buffer names = {0};
    uint64_t count = 0, kinds = 0;
    array_each (counted, &model->facts.event_counts) {
        const char *name = model_text(model, counted->name);
        if (is_the_schedulers(name) || counted->name == model->facts.sampling.event)
            continue;
        count += counted->count;
        if (++kinds <= NAMED_KINDS + 1)
            buffer_printf(&names, "%s%s", names.size ? ", " : "", kinds > NAMED_KINDS ? "…" : name);
    }
    if (count)
        result_warn(notes,
                    "`--to %s` drops the trace's %s other event%s (%s); dat, perfetto and sqlite keep them",
                    format, format_count(count).text, plural(count), names.bytes);
}
