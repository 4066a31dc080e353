// What `record` and `recover` tell the user.
#include "cli/commands/record_report.h"

#include "base/units.h"
#include "cli/console.h"
#include "collector/launch.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static void show_note(struct record_listener *listener, const char *text)
{
    (void)listener;
    console_note("%s", text);
}

static void show_status(struct record_listener *listener, const struct record_status *status)
{
    (void)listener;
    int seconds = status->elapsed_ns / NS_PER_S;
    AUTO_FREE char *cpu =
        isnan(status->cpu_percent) ? string_copy("?") : string_format("%.0f%%", status->cpu_percent);
    console_status("%s %d:%02d  CPU %s  %s events  %s lost  %s samples  %s",
                   status->paused ? "paused" : "recording", seconds / 60, seconds % 60, cpu,
                   format_count(status->events).text, format_count(status->lost_events).text,
                   format_count(status->samples).text, format_size(status->size_bytes).text);
}

struct record_listener report_listener(bool with_status_line)
{
    return (struct record_listener){show_note, with_status_line && isatty(STDERR_FILENO) ? show_status : NULL,
                                    console_progress()};
}

size_t report_warnings(const struct trace_facts *facts, size_t shown)
{
    for (; shown < facts->warnings.count; shown++)
        console_warning("%s", facts->warnings.items[shown]);
    return shown;
}

static struct short_text format_lost(const struct record_outcome *outcome)
{
    struct short_text lost = format_count(outcome->lost_events);
    if (outcome->lost_more && outcome->lost_events)
        snprintf(lost.text, sizeof lost.text, "over %.30s", format_count(outcome->lost_events).text);
    return outcome->lost_more && !outcome->lost_events ? (struct short_text){"some"} : lost;
}

static void report_losses(const struct record_outcome *outcome, const struct trace_facts *facts)
{
    if (outcome->lost_events || outcome->lost_more)
        console_warning("%s events were lost, and the trace has gaps there; raise --buffer-size",
                        format_lost(outcome).text);
    if (facts->sampling.lost)
        console_warning("%s samples were lost; lower --freq or --stack-size",
                        format_count(facts->sampling.lost).text);
}

void report_outcome(const char *verb, const char *path, const struct record_outcome *outcome,
                    const struct trace_facts *facts)
{
    report_losses(outcome, facts);
    console_note("%s %s: %s events, %s lost, %s samples; %s in %s", verb,
                 format_duration(outcome->duration_ns).text, format_count(outcome->events).text,
                 format_lost(outcome).text, format_count(outcome->samples).text,
                 format_size(outcome->file_bytes).text, path);
    if (outcome->machine_switches)
        console_note("The recorder made %s of the machine's %s switches (%.1f%%)",
                     format_count(outcome->own_switches).text, format_count(outcome->machine_switches).text,
                     100.0 * outcome->own_switches / outcome->machine_switches);
    if (outcome->kept_old)
        console_note("The earlier trace is now %s.old", path);
    AUTO_FREE char *quoted = shell_quoted((char *[]){(char *)path, NULL});
    console_note("Next: ccviz cores %s", quoted);
}
