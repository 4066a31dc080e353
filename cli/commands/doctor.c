// ccviz doctor: what this machine allows, and how to get the rest.
#include "collector/doctor.h"
#include "cli/results.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    AUTO_RESULT struct result *report = doctor_examine();
    TRY(result_show(arguments, report));
    if (!result_get(report, "can_record").integer)
        arguments->status = EXIT_FAILURE;
    return NULL;
}

const struct command doctor_command = {
    .name = "doctor",
    .usage = "[OPTIONS]",
    .summary = "what this machine allows, and how to get the rest",
    .details =
        "Tries each thing that a recording needs, as the user who runs it, and gives the remedy for what "
        "is barred. As root it also removes what a killed recorder left in tracefs. Exits with 1 where "
        "nothing can be recorded.",
    .flags = {result_flags},
    .examples = {"ccviz doctor", "sudo ccviz doctor --format json"},
    .run = run,
};
