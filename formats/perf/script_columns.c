// Names the columns that are needed and absent.
#include "formats/perf/script_columns.h"

#include "base/buffer.h"

static const struct described_column {
    enum script_column column;
    const char *field;          // for -F
    const char *samples_suffer; // NULL where a view that needs the column says so itself
} described[] = {
    {SCRIPT_COMM, "comm", "threads have no names"},
    {SCRIPT_TID, "tid", "threads cannot be told apart"},
    {SCRIPT_CPU, "cpu"},
    {SCRIPT_TIME, "time"},
    {SCRIPT_PERIOD, "period", "all samples weigh the same"},
    {SCRIPT_EVENT_NAME, "event", "the samples of all events are added up"},
    {SCRIPT_TRACE, "trace"},
    {SCRIPT_IP, "ip", "samples have no addresses"},
    {SCRIPT_SYM, "sym", "functions have no names"},
    {SCRIPT_DSO, "dso", "modules are unknown"},
};

void script_columns_report(const struct script_columns *columns, bool has_samples, struct trace_facts *facts)
{
    AUTO_BUFFER struct buffer fields = {0}, effects = {0};
    for (const struct described_column *is = described; is < described + COUNT_OF(described); is++) {
        bool hurts_samples = has_samples && is->samples_suffer && !(columns->of_samples & is->column);
        if (hurts_samples || (columns->lacked_by_events | columns->lacked_by_wakes) & is->column)
            buffer_printf(&fields, "%s+%s", fields.size ? "," : "", is->field);
        if (hurts_samples)
            buffer_printf(&effects, ", %s", is->samples_suffer);
    }
    if (columns->lacked_by_events)
        buffer_text(&effects, ", scheduler events are left out");
    else if (columns->lacked_by_wakes)
        buffer_text(&effects, ", wakers are unknown");
    facts->partial |= columns->lacked_by_events != 0;
    if (fields.size)
        facts_warn(facts, "it lacks columns, so%s; print it with `perf script -F %s`", effects.bytes + 1,
                   fields.bytes);
}
