// A call tree's nodes as the rows of a table.
#pragma once

#include "analyzer/profile/call_tree.h"

struct node_table {
    struct table *table; // more columns may follow its own
    const struct call_tree *calls;
    uint32_t first, hot_end; // the hot path is the run of nodes between these
    size_t node_columns;
};

// For rows from `first` down.
struct node_table node_table_new(const char *key, const char *title, const struct call_tree *calls,
                                 uint32_t first);
NEVER_NULL struct row *node_table_add(const struct node_table *rows, uint32_t node);

// A row for several of a node's children together.
NEVER_NULL struct row *node_table_add_rest(const struct node_table *rows, uint32_t parent, size_t count,
                                           struct weight weight);

static inline bool node_is_hot(const struct node_table *rows, uint32_t node)
{
    return node >= rows->first && node <= rows->hot_end;
}

// By function id, whether a search finds it. The caller frees it.
NEVER_NULL bool *functions_found(const struct model *model, const char *search);

// Says in a result how the tree was shaped.
void call_tree_describe(const struct call_tree *calls, struct result *result);
