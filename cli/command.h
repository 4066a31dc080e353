// What a command is, and its arguments once parsed. Help, the manual page and completion are made from these.
#pragma once

#include "base/array.h"
#include "base/error.h"

enum {
    EXIT_USAGE = 2,
    EXIT_CONDITION_MET = 3,
};

// A list of these ends with {0}.
struct flag {
    const char *name;  // without its dashes
    const char *value; // "FILE"; NULL where it takes none. "TRACE..." also takes the words that follow
    const char *help;
    char letter;
};

struct given_flag {
    const char *name, *value;
};

struct arguments {
    ARRAY(struct given_flag) flags;
    ARRAY(const char *) operands;
    char **program; // the words after --, ending in NULL; NULL where there are none
    int status;     // to exit with. Where it is left 0 and the command fails: 1, or 2 for wrong usage
};

struct command {
    const char *name;
    const char *usage;   // what follows its name
    const char *summary; // a few words
    const char *details; // a short paragraph, or NULL
    const struct flag *flags[5];
    const char *examples[4];
    size_t most_operands;
    bool runs_program; // takes `-- CMD ARGS`
    struct ccviz_error *(*run)(struct arguments *arguments);
};

// Those of this build, from 0, in the order that help lists them; NULL after the last.
const struct command *command_at(size_t index);

// The error says which command was likely meant, or that this build lacks it.
MUST_CHECK struct ccviz_error *command_find(const char *name, const struct command **command);

bool build_only_records(void);

// A command's flags, from 0 and through all its groups; NULL after the last.
const struct flag *command_flag(const struct command *command, size_t index);

MUST_CHECK struct ccviz_error *arguments_parse(const struct command *command, char **words,
                                               struct arguments *arguments);
void arguments_free(struct arguments *arguments);

bool flag_given(const struct arguments *arguments, const char *name);
const char *flag_text(const struct arguments *arguments, const char *name); // the last given, or NULL

typedef ARRAY(const char *) text_array;
text_array flag_texts(const struct arguments *arguments,
                      const char *name); // all given; the caller frees the array

// Each leaves *value as it is where the flag was not given.
MUST_CHECK struct ccviz_error *flag_integer(const struct arguments *arguments, const char *name,
                                            int64_t least, int64_t most, int64_t *value);
MUST_CHECK struct ccviz_error *flag_duration(const struct arguments *arguments, const char *name,
                                             int64_t *value_ns);
MUST_CHECK struct ccviz_error *flag_size(const struct arguments *arguments, const char *name,
                                         int64_t *value_bytes);

// *index becomes the value's place in `choices`, written "table|csv|json".
MUST_CHECK struct ccviz_error *flag_choice(const struct arguments *arguments, const char *name,
                                           const char *choices, int *index);
