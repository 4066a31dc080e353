// The times at which at least one of some cores stood idle, so that any interval's share takes two searches.
#pragma once

#include "analyzer/model/cursors.h"

struct idle_span {
    int64_t start_ns;
    int64_t before_ns; // the length of all earlier spans
};

// In time order, and apart. All zeros is empty.
struct idle_spans {
    ARRAY(struct idle_span) spans; // one more stands beyond the count, at the end of time
    int64_t start_ns, total_ns;
    // A search of millions misses the cache at every step, so it starts from a table by time.
    uint32_t *buckets; // the last span that starts before each bucket, or the first
    size_t last_bucket;
    unsigned bucket_shift;
};

struct idle_spans idle_spans_of_core(const struct model *model, unsigned core, struct interval range);
struct idle_spans idle_spans_union(const struct idle_spans *const *parts, size_t count);
void idle_spans_free(struct idle_spans *idle);

ALWAYS_INLINE int64_t idle_spans_before(const struct idle_spans *idle, int64_t time_ns)
{
    time_ns = MAX(time_ns, idle->start_ns);
    const uint32_t *bucket =
        &idle->buckets[MIN((uint64_t)(time_ns - idle->start_ns) >> idle->bucket_shift, idle->last_bucket)];
    const struct idle_span *span = &idle->spans.items[bucket[0]];
    span += span[1].start_ns < time_ns;
    if (span[1].start_ns < time_ns)
        span += first_at_least(span + 1, bucket[1] - bucket[0] - 1, start_ns, time_ns);
    return MIN(span->before_ns + (time_ns - span->start_ns), span[1].before_ns);
}

ALWAYS_INLINE int64_t idle_spans_within(const struct idle_spans *idle, struct interval interval)
{
    return idle->spans.count
               ? idle_spans_before(idle, interval.end_ns) - idle_spans_before(idle, interval.start_ns)
               : 0;
}
