// ccviz report: one file to send to a colleague.
#include "viewer/report/report.h"

#include "base/output.h"
#include "base/units.h"
#include "cli/shown.h"
#include "formats/input.h"

static const struct flag report_flags[] = {
    {"output", "FILE", "the report; report.html unless given", 'o'},
    {"max-size", "SIZE", "the most that it may take; 5 MB unless given"},
    {0},
};

static struct ccviz_error *read_again(void *context, struct event_sink *sink)
{
    const struct opened_trace *trace = context;
    return formats_read(trace->path, &trace->options, sink);
}

static struct ccviz_error *run_report(struct arguments *arguments)
{
    const char *path = flag_text(arguments, "output") ?: "report.html";
    int64_t most_bytes = USUAL_REPORT_BYTES;
    TRY(flag_size(arguments, "max-size", &most_bytes));
    if (most_bytes < LEAST_REPORT_BYTES || most_bytes > MOST_REPORT_BYTES)
        return error_usage("--max-size takes from %s to %s", format_size(LEAST_REPORT_BYTES).text,
                           format_size(MOST_REPORT_BYTES).text);
    AUTO_ERROR struct ccviz_error *clash = check_output_is_no_trace(arguments, path);
    if (clash)
        return error_usage("%s", clash->message);
    AUTO_INPUT struct input before = {0}, after = {0};
    AUTO_SHOWN struct shown shown = {{{.options.kept = &before}, {.options.kept = &after}}};
    TRY(shown_open(&shown, arguments));
    struct trace_source sources[] = {{read_again, &shown.traces[0]}, {read_again, &shown.traces[1]}};
    AUTO_BUFFER struct buffer html = {0};
    bool is_whole;
    TRY(report_write(&shown.viewer, sources, most_bytes, &html, &is_whole));
    TRY(output_save(path, &html));
    console_note("Wrote %s (%s)", path, format_size(html.size).text);
    if (!is_whole)
        console_note(
            "The trace does not fit in it whole: it has full detail around its insights and the --zoom, and "
            "summaries elsewhere. --max-size makes room for more.");
    if (flag_given(arguments, "thread") || flag_given(arguments, "process") ||
        flag_given(arguments, "core") || flag_given(arguments, "zoom"))
        console_note(
            "It opens on your selection, but holds the rest of the trace too, with all threads' names and "
            "stacks. To send less, write the selection with `ccviz export --to dat`, and report on that.");
    return NULL;
}

const struct command report_command = {
    .name = "report",
    .usage = "[TRACE [AFTER]] [-o report.html]",
    .summary = "write one HTML file to send to a colleague",
    .details =
        "The report is the viewer in one file: it zooms, picks threads and searches, offline. It holds the "
        "events of all threads, whichever are selected, but no source code. A trace too large for it keeps "
        "full detail around its insights "
        "and the --zoom.",
    .flags = {report_flags, selection_flags},
    .examples = {"ccviz report trace.dat --zoom 2.0-3.5s -o report.html",
                 "ccviz report before.dat after.dat"},
    .most_operands = 2,
    .run = run_report,
};
