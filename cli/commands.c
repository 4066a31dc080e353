// The commands, in the order that help lists them.
#include "base/text.h"
#include "cli/command.h"
#include "views/views.h"

#include <unistd.h>

// A view that needs more than cli/view_commands.c gives it has a command of the same name: a whole one, or
// just a `run`.
// clang-format off
#define EACH_COMMAND(X) \
    X(record)           \
    X(top)              \
    EACH_VIEW(X)        \
    X(calibrate)        \
    X(tune)             \
    X(place)            \
    X(run)              \
    X(view)             \
    X(report)           \
    X(export)           \
    X(symbolize)        \
    X(recover)          \
    X(doctor)
// clang-format on

// Weak, so that the record-only build need only leave out a command's file.
#define DECLARE(name) extern const struct command name##_command __attribute__((weak));
#define ENTRY(name) {#name, &name##_command},

EACH_COMMAND(DECLARE)
#pragma weak command_of_view

static const struct {
    const char *name;
    const struct command *own; // may be NULL
} entries[] = {EACH_COMMAND(ENTRY)};

bool build_only_records(void)
{
    return !&report_command;
}

// NULL where this build lacks it.
static const struct command *command_of_entry(size_t index)
{
    const struct command *own = entries[index].own;
    if ((own && own->name) || build_only_records())
        return own;
    return command_of_view(entries[index].name, own);
}

const struct command *command_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (command_of_entry(i) && index-- == 0)
            return command_of_entry(i);
    return NULL;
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
        *command = command_of_entry(i);
        return *command ? NULL
                        : error_new("this is the record-only build, which has no `%s` and no views; use the "
                                    "full ccviz, here or on a machine that you copy the trace to",
                                    name);
    }
    return no_such_command(name);
}
