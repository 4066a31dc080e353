// What a command is, and its arguments once parsed. Help, the manual page and completion are made from these.
#pragma once

#include "base/flags.h"

enum {
    EXIT_USAGE = 2,
    EXIT_CONDITION_MET = 3,
};

struct command {
    const char *name;
    const char *usage;   // what follows its name
    const char *summary; // a few words
    const char *details; // a short paragraph, or NULL
    const struct flag *flags[6];
    const char *examples[4];
    size_t most_operands;
    bool runs_program; // takes `-- CMD ARGS`
    struct ccviz_error *(*run)(struct arguments *arguments);
};

// Those of this build, from 0, in the order that help lists them; NULL after the last.
const struct command *command_at(size_t index);

// The error says which command was likely meant, or that this build lacks it.
MUST_CHECK struct ccviz_error *command_find(const char *name, const struct command **command);

// As the table of views describes it. `own` may be NULL, or bring a `run` that replaces the usual one.
const struct command *command_of_view(const char *name, const struct command *own);

bool build_only_records(void);

// A command's flags, from 0 and through all its groups; NULL after the last.
const struct flag *command_flag(const struct command *command, size_t index);

MUST_CHECK struct ccviz_error *arguments_parse(const struct command *command, char **words,
                                               struct arguments *arguments);
