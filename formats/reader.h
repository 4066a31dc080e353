// What each file format provides. A new format is one of these and one line in read.c.
#pragma once

#include "formats/input.h"
#include "formats/read.h"

struct reader {
    const char *name;
    bool (*recognizes)(const struct input *input); // by content
    // An error need not name the file. Where a part is readable, it sets facts->partial and warns instead.
    struct ccviz_error *(*read)(const struct input *input, const struct read_options *options,
                                struct event_sink *sink);
};

extern const struct reader dat_reader;
