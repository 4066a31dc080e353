// What a trace says beside its events.
#include "events/facts.h"

#include "base/text.h"
#include "events/log/log.h"

enum {
    MOST_WARNINGS = 32,
    MOST_EVENT_KINDS = 8192,
};

void facts_note_time(struct trace_facts *facts, unsigned core, int64_t time_ns)
{
    event_span_widen(&facts->span, time_ns);
    if (core >= MAX_CORES)
        return;
    if (core >= facts->core_spans.count)
        array_extend(&facts->core_spans, core + 1 - facts->core_spans.count);
    event_span_widen(&facts->core_spans.items[core], time_ns);
}

void facts_count_events(struct trace_facts *facts, const char *name, uint64_t count)
{
    string_id id =
        strings_intern(&facts->strings, facts->event_counts.count < MOST_EVENT_KINDS ? name : "others");
    array_each (known, &facts->event_counts) {
        if (known->name == id) {
            known->count += count;
            return;
        }
    }
    if (count)
        array_push(&facts->event_counts, {id, count});
}

void facts_detail(struct trace_facts *facts, const char *label, const char *format, ...)
{
    AUTO_FREE char *value = FORMATTED(format);
    array_push(&facts->details,
               {strings_intern(&facts->strings, label), strings_intern(&facts->strings, value)});
}

void facts_warn(struct trace_facts *facts, const char *format, ...)
{
    AUTO_FREE char *warning = FORMATTED(format);
    array_each (known, &facts->warnings)
        if (strcmp(*known, warning) == 0)
            return;
    if (facts->warnings.count < MOST_WARNINGS)
        array_push(&facts->warnings, STEAL(warning));
    else if (facts->warnings.count == MOST_WARNINGS)
        array_push(&facts->warnings, string_copy("there are more warnings than are shown"));
}

void facts_damage(struct trace_facts *facts, const char *format, ...)
{
    AUTO_FREE char *warning = FORMATTED(format);
    facts->partial = true;
    facts_warn(facts, "%s", warning);
}

void facts_clock_counts_ticks(struct trace_facts *facts, const char *remedy)
{
    facts->counts_ticks = true;
    facts_warn(facts,
               "its clock counts ticks: counts and order hold, but times are unknown, and charts and ranges "
               "take a tick for a nanosecond; %s",
               remedy);
}

// A server that sets its own title, as Redis does, leaves a run of empty arguments behind it.
char *facts_command(const struct trace_facts *facts)
{
    static const char empty[] = " ''";
    char *command = string_copy(strings_text(&facts->strings, facts->command_line));
    if (ends_with(command, " '' ''"))
        while (ends_with(command, empty))
            command[strlen(command) - strlen(empty)] = '\0';
    return command;
}

void facts_free(struct trace_facts *facts)
{
    event_log_free(STEAL(facts->log));
    strings_free(&facts->strings);
    stacks_free(&facts->stacks);
    topology_free(&facts->topology);
    array_free(&facts->details);
    array_free(&facts->event_counts);
    array_each (warning, &facts->warnings)
        free(*warning);
    array_free(&facts->warnings);
    array_free(&facts->core_spans);
    array_free(&facts->call_counts);
}
