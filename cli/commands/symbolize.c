// ccviz symbolize: adds names to a trace, from debug files that its own machine lacked.
#include "formats/dat/symbolize.h"

#include "base/units.h"
#include "cli/command.h"
#include "cli/console.h"

#include <errno.h>
#include <unistd.h>

static const struct flag symbolize_flags[] = {
    {"symbols", "PATH", "an unstripped build, a debug file, or a folder to search for them; repeatable"},
    {"output", "FILE", "write a copy, and leave the trace as it is", 'o'},
    {0},
};

// Returns whether the module still lacks what it could have.
static bool report_module(const struct trace_facts *facts, const struct module *module,
                          const struct renamed_module *renamed)
{
    const char *name = strings_text(&facts->strings, module->name);
    if (renamed->outcome == RENAMING_DONE)
        console_note("%s: %s of its %s addresses gained a name or a line", name,
                     format_count((int64_t)renamed->improved).text,
                     format_count((int64_t)renamed->addresses).text);
    else if (renamed->outcome == RENAMING_NO_BUILD_ID)
        console_note("%s: the trace has no build id to know its file by; record it again", name);
    else if (renamed->outcome == RENAMING_NOT_FOUND)
        console_note("%s: no debug file with build id %s; try %s", name,
                     strings_text(&facts->strings, module->build_id),
                     module->debug_source ? strings_text(&facts->strings, module->debug_source)
                                          : "--symbols with its unstripped build");
    return renamed->outcome == RENAMING_NO_BUILD_ID || renamed->outcome == RENAMING_NOT_FOUND;
}

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *path = arguments->operands.count ? arguments->operands.items[0] : "trace.dat";
    const char *output_path = flag_text(arguments, "output") ?: path;
    AUTO_ARRAY text_array places = flag_texts(arguments, "symbols");
    array_each (place, &places)
        if (access(*place, R_OK) != 0)
            return error_new("--symbols: cannot read %s: %s", *place, strerror(errno));
    if (*(getenv("DEBUGINFOD_URLS") ?: ""))
        console_note("Asking the servers in DEBUGINFOD_URLS for what is not here; that can take minutes");
    AUTO(symbolized_free) struct symbolized outcome = {0};
    TRY(dat_symbolize(path, output_path, places, &outcome));
    bool lacks_names = false;
    for (size_t i = 0; i < outcome.renaming.module_count; i++)
        lacks_names |= report_module(&outcome.facts, &outcome.facts.stacks.modules.items[i],
                                     &outcome.renaming.modules[i]);
    if (outcome.renaming.servers_stalled)
        console_warning("the servers in DEBUGINFOD_URLS did not answer within DEBUGINFOD_TIMEOUT");
    if (outcome.written)
        console_note("Wrote %s", output_path);
    else if (lacks_names)
        return error_new("%s gained no names, so nothing was written", path);
    else
        console_note("%s has all its names and lines, so nothing was written", path);
    return NULL;
}

const struct command symbolize_command = {
    .name = "symbolize",
    .usage = "[TRACE] [--symbols PATH] [-o FILE]",
    .summary = "add names and lines to a trace, from debug files",
    .details =
        "Files are matched by build id: first those of --symbols, then the recorded path, /usr/lib/debug, "
        "perf's cache and the servers in DEBUGINFOD_URLS. The trace loses nothing.",
    .flags = {symbolize_flags},
    .examples = {"ccviz symbolize", "ccviz symbolize production.dat --symbols build/ -o named.dat"},
    .most_operands = 1,
    .run = run,
};
