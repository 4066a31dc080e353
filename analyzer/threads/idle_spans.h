// The times at which at least one of some cores stood idle, so that any interval's share takes two searches.
#pragma once

#include "analyzer/model/cursors.h"

struct idle_span {
    int64_t start_ns;
    int64_t before_ns; // the length of all earlier spans
};

// In time order, and apart. All zeros is empty.
struct idle_spans {
    ARRAY(struct idle_span) spans;
    int64_t total_ns;
    // A search of millions misses the cache at every step, so it starts from a table by time.
    uint32_t *buckets; // the first span that starts in each bucket or later
    size_t bucket_count;
    unsigned bucket_shift;
};

struct idle_spans idle_spans_of_core(const struct model *model, unsigned core, struct interval range);
struct idle_spans idle_spans_union(const struct idle_spans *const *parts, size_t count);
void idle_spans_free(struct idle_spans *idle);

int64_t idle_spans_within(const struct idle_spans *idle, struct interval interval);
