// ccviz recover: finishes the trace of a recorder that was killed.
#include "collector/recover.h"

#include "base/units.h"
#include "cli/command.h"
#include "cli/commands/record_report.h"
#include "cli/console.h"

#include <string.h>

static void recovery_free(struct recovery *recovery)
{
    facts_free(&recovery->facts);
    free(recovery->path);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *path = arguments->operands.count ? arguments->operands.items[0] : "trace.dat";
    AUTO(recovery_free) struct recovery recovery = {0};
    TRY(recover_trace(path, console_progress(), &recovery));
    report_warnings(&recovery.facts, 0);
    if (recovery.spools_left)
        console_warning("%zu older recording%s to %s can be recovered too: run it again",
                        recovery.spools_left, plural(recovery.spools_left), path);
    if (strcmp(recovery.path, path) != 0)
        console_note("%s is newer, and stays as it is", path);
    report_outcome("Recovered", recovery.path, &recovery.outcome, &recovery.facts);
    return NULL;
}

const struct command recover_command = {
    .name = "recover",
    .usage = "[TRACE]",
    .summary = "finish the trace of a recorder that was killed",
    .details =
        "A recording is kept in TRACE.spool-* until it ends. This makes the trace from what is there: all "
        "but the last second or so.",
    .examples = {"ccviz recover", "ccviz recover /var/tmp/server.dat"},
    .most_operands = 1,
    .run = run,
};
