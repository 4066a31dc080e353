// The views that the page can ask for by name. Each is one of the command line's queries.
#pragma once

#include "analyzer/profile/call_tree.h"
#include "viewer/question.h"

// Both belong to the viewer's cache, and last until several more queries have run. A row's id is its thread or
// function, where it has one. In the call tree, a highlighted row is the next step of its parent's hot path.
struct found_table {
    const struct result *result;
    const struct table *table; // the one asked for, in the order asked for
};

MUST_CHECK struct ccviz_error *query_table(const struct question *question, struct found_table *found);

struct profiled {
    struct profile profile;
    struct call_tree calls;
};

MUST_CHECK struct ccviz_error *profiled_open(struct profiled *profiled, const struct question *question);
void profiled_close(struct profiled *profiled);

#define AUTO_PROFILED AUTO(profiled_close)

// What the page may link a node to: NO_FUNCTION for a process and for [External Code].
uint32_t function_of_node(const struct call_tree *calls, uint32_t node);

// The question as it is put to each of two traces. Threads are picked within one trace, so picks are left out.
struct question_pair {
    struct request requests[2];
    struct question sides[2];
};

MUST_CHECK struct ccviz_error *question_pair_open(struct question_pair *pair, const struct question *question);
void question_pair_close(struct question_pair *pair);

#define AUTO_QUESTION_PAIR AUTO(question_pair_close)
