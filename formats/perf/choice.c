// Which of a perf recording's events gives the samples.
#include "formats/perf/choice.h"

#include "base/text.h"
#include "base/units.h"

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
        if ((at == name || strchr(":/", at[-1])) && strchr(":/", at[strlen(word)]))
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
    return !event->is_tracepoint ? 2 : !is_schedulers(event);
}

// Those with samples, or with `rivals_of` those that might as well have been chosen.
static char *list_events(const recorded_events *events, const struct recorded_event *rivals_of)
{
    struct buffer list = {0};
    size_t listed = 0;
    array_each (event, events) {
        if (!event->samples || event == rivals_of || (rivals_of && is_schedulers(event)) ||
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

struct ccviz_error *choose_sampled_event(const recorded_events *events, const char *asked,
                                         struct trace_facts *facts, size_t *chosen)
{
    const struct recorded_event *best = NULL;
    array_each (event, events) {
        const char *system_end = event->is_tracepoint ? strchr(event->name, ':') : NULL;
        facts_count_events(facts,
                           system_end     ? system_end + 1
                           : *event->name ? event->name
                                          : "samples",
                           event->samples);
        if (merit(event, asked) && (!best || (COMPARE(merit(event, asked), merit(best, asked))
                                                  ?: COMPARE(event->samples, best->samples)) > 0))
            best = event;
    }
    *chosen = best ? (size_t)(best - events->items) : NO_EVENT;
    AUTO_FREE char *others = list_events(events, best);
    if (!best)
        return asked ? error_usage("it has no samples of \"%s\"; it has %s", asked,
                                   *others ? others : "none at all")
                     : NULL;
    facts->sampling.event = *best->name ? strings_intern(&facts->strings, best->name) : NO_STRING;
    facts->sampling.amount_is_ns = has_word(best->name, "cpu-clock") || has_word(best->name, "task-clock");
    if (!asked && *others)
        facts_warn(facts, "the samples are those of %s (%s); --event picks another: %s", best->name,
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
