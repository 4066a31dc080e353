// A program's marks, summed by name.
#pragma once

#include "analyzer/model/selection.h"

// Of the marks that the selected threads began within the range, each taken whole.
struct mark_summary {
    string_id name;
    bool is_span; // spans and moments of one name are summed apart
    size_t count;
    size_t unfinished; // spans that last to the trace's end
    double per_s;
    int64_t total_ns, median_ns, p99_ns;
    struct mark longest;
    size_t longest_nth; // among all the trace's spans of its name, as mark:NAME#N counts
};

typedef ARRAY(struct mark_summary) mark_summaries;

mark_summaries marks_summarize(const struct model *model, const struct selection *selection); // by total time

// Table "marks".
NEVER_NULL struct result *marks_query(const struct model *model, const struct selection *selection);
