// Named options and their values, whether they came from a command line, an address or the library.
#pragma once

#include "base/array.h"
#include "base/error.h"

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
    const char *command;
    ARRAY(struct given_flag) flags;
    ARRAY(const char *) operands;
    char **program; // the words after --, ending in NULL; NULL where there are none
    int status;     // to exit with. Where it is left 0 and the command fails: 1, or 2 for wrong usage
};

// The flags of several lists, from 0; NULL after the last. A list may be NULL.
const struct flag *flag_at(const struct flag *const *lists, size_t list_count, size_t index);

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
