// A call tree's nodes as the rows of a table.
#pragma once

#include "analyzer/profile/call_tree.h"

// The rows from the node `first` down.
struct node_rows {
    const struct call_tree *calls;
    uint32_t first, hot_end; // the hot path is the run of nodes between these
};

struct node_rows node_rows_from(const struct call_tree *calls, uint32_t first);

// A node; or, where `rest_count` is not 0, that many of its children together.
struct node_row {
    uint32_t node;
    size_t rest_count;
    struct weight rest_weight;
};

void put_node(struct row_writer *out, const struct node_rows *rows, const struct node_row *row);

static inline bool node_is_hot(const struct node_rows *rows, uint32_t node)
{
    return node >= rows->first && node <= rows->hot_end;
}

// By function id, whether a search finds it. The caller frees it.
NEVER_NULL bool *functions_found(const struct model *model, const char *search);

// Says in a result how the tree was shaped.
void call_tree_describe(const struct call_tree *calls, struct result *result);
