// The commands, in the order that help lists them.
#include "cli/command.h"

#define EACH_COMMAND(X)                                                                                \
    X(record)                                                                                          \
    X(top)                                                                                             \
    X(cores)                                                                                           \
    X(threads) X(summary) X(calltree) X(functions) X(modules) X(callers) X(source) X(flame) X(compare) \
        X(tune) X(run) X(view) X(report) X(export) X(info) X(recover) X(doctor)

// Weak, so that a build which leaves out a command's file has no such command.
#define DECLARE(name) extern const struct command name##_command __attribute__((weak));
#define ADDRESS(name) &name##_command,

EACH_COMMAND(DECLARE)

const struct command *const commands[] = {EACH_COMMAND(ADDRESS)};
const size_t command_count = COUNT_OF(commands);
