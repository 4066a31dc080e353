// ccviz report: one file to send to a colleague.
#include "viewer/report/report.h"

#include "base/output.h"
#include "base/units.h"
#include "cli/shown.h"

#include <sys/stat.h>

static const struct flag report_flags[] = {
    {"output", "FILE", "the report; report.html unless given", 'o'},
    {0},
};

// A systrace is an HTML file too, so the extension cannot tell a trace from a report.
static struct ccviz_error *check_not_a_trace(const struct arguments *arguments, const char *path)
{
    struct stat report, trace;
    array_each (operand, &arguments->operands)
        if (stat(path, &report) == 0 && stat(*operand, &trace) == 0 && report.st_dev == trace.st_dev &&
            report.st_ino == trace.st_ino)
            return error_usage("-o: %s is the trace itself; name another file", path);
    return NULL;
}

static struct ccviz_error *run_report(struct arguments *arguments)
{
    const char *path = flag_text(arguments, "output") ?: "report.html";
    AUTO_SHOWN struct shown shown = {0};
    AUTO_BUFFER struct buffer html = {0};
    TRY(check_not_a_trace(arguments, path));
    TRY(shown_open(&shown, arguments));
    TRY(report_write(&shown.viewer, MOST_REPORT_BYTES, &html));
    TRY(output_save(path, &html));
    console_note("Wrote %s (%s)", path, format_size(html.size).text);
    return NULL;
}

const struct command report_command = {
    .name = "report",
    .usage = "[TRACE [AFTER]] [-o report.html]",
    .summary = "write one HTML file to send to a colleague",
    .details = "The report holds the views of the selection, and with two traces their comparison. It opens "
               "offline, "
               "holds no source code, and stays under 5 MB.",
    .flags = {report_flags, selection_flags},
    .examples = {"ccviz report trace.dat --zoom 2.0-3.5s -o report.html",
                 "ccviz report before.dat after.dat"},
    .most_operands = 2,
    .run = run_report,
};
