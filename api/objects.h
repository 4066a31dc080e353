// What stands behind the opaque types of <ccviz/ccviz.h>.
#pragma once

#include "analyzer/model/selection.h"
#include "base/flags.h"

#include <ccviz/ccviz.h>

struct ccviz_trace {
    struct model *model;
};

struct ccviz_options {
    struct arguments arguments; // its texts are in `words`
    struct strings words;
    const struct ccviz_trace *after;
};

// The request borrows from the selection, which may be NULL.
struct selection_request selection_as_request(const struct ccviz_selection *selection);

// A public result or table is the inner one under another name.
static inline struct ccviz_result *public_result(struct result *result)
{
    return (struct ccviz_result *)result;
}

static inline struct result *inner_result(const struct ccviz_result *result)
{
    return (struct result *)result;
}

static inline const struct ccviz_table *public_table(const struct table *table)
{
    return (const struct ccviz_table *)table;
}

static inline const struct table *inner_table(const struct ccviz_table *table)
{
    return (const struct table *)table;
}
