// The commands, in the order that help lists them.
#include "base/text.h"
#include "cli/command.h"

#include <unistd.h>

// clang-format off
#define EACH_COMMAND(X)                                                          \
    X(record) X(top) X(cores) X(threads)                                         \
    X(summary) X(calltree) X(functions) X(modules) X(callers) X(source) X(flame) \
    X(compare) X(tune) X(run)                                                    \
    X(view) X(report) X(export) X(info) X(recover) X(doctor)
// clang-format on

// Weak, so that the record-only build need only leave out a command's file.
#define DECLARE(name) extern const struct command name##_command __attribute__((weak));
#define ENTRY(name) {#name, &name##_command},

EACH_COMMAND(DECLARE)

static const struct {
    const char *name;
    const struct command *command; // NULL where this build lacks it
} entries[] = {EACH_COMMAND(ENTRY)};

const struct command *command_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (entries[i].command && index-- == 0)
            return entries[i].command;
    return NULL;
}

bool build_only_records(void)
{
    return !&cores_command;
}

static struct ccviz_error *no_such_command(const char *name)
{
    struct suggestion suggestion = {name + strspn(name, "-")};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        suggestion_offer(&suggestion, entries[i].name);
    suggestion_offer(&suggestion, "help");
    suggestion_offer(&suggestion, "version");
    if (suggestion.best)
        return error_usage("there is no command '%s'; did you mean `ccviz %s%s`?", name,
                           strcmp(suggestion.best, "version") ? "" : "--", suggestion.best);
    if (access(name, R_OK) == 0 && access(name, X_OK) != 0)
        return error_usage("a command comes before the file, as in `ccviz cores %s`", name);
    return error_usage("there is no command '%s'; `ccviz --help` lists them", name);
}

struct ccviz_error *command_find(const char *name, const struct command **command)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (strcmp(entries[i].name, name) != 0)
            continue;
        *command = entries[i].command;
        return *command ? NULL
                        : error_new("this is the record-only build, which has no `%s` and no views; use the "
                                    "full ccviz, here or on a machine that you copy the trace to",
                                    name);
    }
    return no_such_command(name);
}
