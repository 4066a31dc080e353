// Which of a perf recording's events gives the samples.
#include "formats/perf/choice.h"

#include "base/text.h"
#include "base/units.h"
#include "formats/perf/event_name.h"

enum {
    MOST_LISTED = 8
};

static bool is_schedulers(const struct recorded_event *event)
{
    return event->is_tracepoint && (starts_with(event->name, "sched") || starts_with(event->name, "task"));
}

static bool has_word(const char *name, const char *word)
{
    for (const char *at = name; *word && (at = strstr(at, word)); at++)
        if ((at == name || strchr(":/,", at[-1])) && strchr(":/,", at[strlen(word)]))
            return true;
    return false;
}

// 0 for an event that will not do.
static int merit(const struct recorded_event *event, const char *asked)
{
    if (!event->samples)
        return 0;
    if (asked)
        return strcmp(event->name, asked) == 0 ? 2 : has_word(event->name, asked);
    if (event->is_tracepoint)
        return !is_schedulers(event);
    return has_word(event->name, OFF_CPU_EVENT) ? 1 : 2;
}

// Those with samples, or once there is a choice those that might as well have been chosen.
static char *list_events(const recorded_events *events, bool has_choice)
{
    struct buffer list = {0};
    size_t listed = 0;
    array_each (event, events) {
        if (!event->samples || event->is_sampled || (has_choice && is_schedulers(event)) ||
            listed > MOST_LISTED)
            continue;
        if (listed++ == MOST_LISTED)
            buffer_text(&list, " and more");
        else
            buffer_printf(&list, "%s%s (%s)", list.size ? ", " : "", event->name,
                          format_count(event->samples).text);
    }
    return buffer_steal(&list);
}

// Events that differ only in the kind of core form a group, which has the id of the name that they share.
struct group {
    int merit;
    uint64_t samples;
    size_t members;
    const char *member_name;
};

static string_id group_of(const struct recorded_event *event, struct strings *names)
{
    AUTO_FREE char *shared = name_on_any_core(event->name);
    return strings_intern(names, shared ?: event->name);
}

static void count_events(const recorded_events *events, struct trace_facts *facts)
{
    array_each (event, events) {
        struct span name = event->is_tracepoint ? tracepoint_of(span_of(event->name)) : span_of(event->name);
        AUTO_FREE char *text = string_copy_part(name.at, span_size(name));
        facts_count_events(facts, *text ? text : "samples", event->samples);
    }
}

struct ccviz_error *choose_sampled_event(recorded_events *events, const char *asked,
                                         struct trace_facts *facts, bool *found)
{
    count_events(events, facts);
    AUTO(strings_free) struct strings names = {0};
    AUTO_FREE struct group *groups = allocate(events->count + 1, sizeof *groups);
    struct group *best = groups;
    array_each (event, events) {
        string_id id = group_of(event, &names);
        struct group *group = &groups[id];
        AUTO_FREE char *shared = name_on_any_core(event->name);
        int event_merit = merit(event, asked) ?: asked && event->samples && shared && !strcmp(shared, asked);
        // Two plain events of one name are two countings of the same thing.
        event->is_sampled = event_merit && (shared || !group->members);
        if (!event->is_sampled)
            continue;
        *group =
            (struct group){event_merit, group->samples + event->samples, group->members + 1, event->name};
        if ((COMPARE(group->merit, best->merit) ?: COMPARE(group->samples, best->samples)) > 0)
            best = group;
    }
    array_each (event, events)
        event->is_sampled &= &groups[group_of(event, &names)] == best;
    *found = best->members;
    AUTO_FREE char *others = list_events(events, *found);
    if (!*found)
        return asked ? error_usage("it has no samples of \"%s\"; it has %s", asked,
                                   *others ? others : "none at all")
                     : NULL;
    const char *shared = strings_text(&names, best - groups);
    const char *name =
        best->members > 1 || (asked && !strstr(best->member_name, asked)) ? shared : best->member_name;
    facts->sampling.event = *name ? strings_intern(&facts->strings, name) : NO_STRING;
    facts->sampling.amount_is_ns =
        has_word(name, "cpu-clock") || has_word(name, "task-clock") || has_word(name, OFF_CPU_EVENT);
    if (has_word(name, OFF_CPU_EVENT))
        facts_warn(facts, "its samples are time off a core; perf's totals for each stack have no time, and "
                          "stand at the trace's end");
    if (!asked && *others)
        facts_warn(facts, "the samples are those of %s (%s); --event picks another: %s", name,
                   format_count(best->samples).text, others);
    return NULL;
}

struct ccviz_error *recorded_events_add(recorded_events *events, bool is_tracepoint)
{
    if (events->count == MOST_RECORDED_EVENTS)
        return error_new("it has more than the limit of %d kinds of event; record fewer",
                         MOST_RECORDED_EVENTS);
    array_push(events, {.is_tracepoint = is_tracepoint});
    return NULL;
}

void recorded_events_free(recorded_events *events)
{
    array_each (event, events)
        free(event->name);
    array_free(events);
}
