// The times at which at least one of some cores stood idle.
#include "analyzer/threads/idle_spans.h"

enum {
    SPANS_A_BUCKET = 4
};

static int64_t span_end_ns(const struct idle_spans *idle, size_t index)
{
    const struct idle_span *span = &idle->spans.items[index];
    int64_t through_ns = index + 1 < idle->spans.count ? span[1].before_ns : idle->total_ns;
    return span->start_ns + (through_ns - span->before_ns);
}

// Spans are added in the order of their starts.
static void add_span(struct idle_spans *idle, int64_t start_ns, int64_t end_ns)
{
    int64_t covered_ns = idle->spans.count ? span_end_ns(idle, idle->spans.count - 1) : INT64_MIN;
    if (start_ns > covered_ns)
        array_push(&idle->spans, (struct idle_span){start_ns, idle->total_ns});
    if (end_ns > covered_ns)
        idle->total_ns += end_ns - MAX(start_ns, covered_ns);
}

static size_t bucket_of(const struct idle_spans *idle, int64_t time_ns)
{
    return MAX(time_ns - idle->spans.items[0].start_ns, 0) >> idle->bucket_shift;
}

static struct idle_spans with_buckets(struct idle_spans idle)
{
    if (!idle.spans.count)
        return idle;
    while (bucket_of(&idle, array_last(&idle.spans)->start_ns) > idle.spans.count / SPANS_A_BUCKET)
        idle.bucket_shift++;
    idle.buckets = allocate(idle.spans.count / SPANS_A_BUCKET + 2, sizeof *idle.buckets);
    for (size_t i = 0; i < idle.spans.count; i++)
        while (idle.bucket_count <= bucket_of(&idle, idle.spans.items[i].start_ns))
            idle.buckets[idle.bucket_count++] = i;
    idle.buckets[idle.bucket_count] = idle.spans.count;
    return idle;
}

struct idle_spans idle_spans_of_core(const struct model *model, unsigned core, struct interval range)
{
    struct idle_spans idle = {0};
    each_row (slice, core_slices(model, core, range))
        if (slice->occupant == OCCUPANT_IDLE)
            add_span(&idle, slice->start_ns, slice->end_ns);
    return with_buckets(idle);
}

static struct idle_spans merge(const struct idle_spans *a, const struct idle_spans *b)
{
    struct idle_spans both = {0};
    for (size_t i = 0, j = 0; i < a->spans.count || j < b->spans.count;) {
        bool from_a = j == b->spans.count ||
                      (i < a->spans.count && a->spans.items[i].start_ns < b->spans.items[j].start_ns);
        const struct idle_spans *source = from_a ? a : b;
        size_t index = from_a ? i++ : j++;
        add_span(&both, source->spans.items[index].start_ns, span_end_ns(source, index));
    }
    return both;
}

static struct idle_spans merge_all(const struct idle_spans *const *parts, size_t count)
{
    static const struct idle_spans none;
    if (count <= 2)
        return merge(count > 0 ? parts[0] : &none, count > 1 ? parts[1] : &none);
    AUTO(idle_spans_free) struct idle_spans low = merge_all(parts, count / 2);
    AUTO(idle_spans_free) struct idle_spans high = merge_all(parts + count / 2, count - count / 2);
    return merge(&low, &high);
}

struct idle_spans idle_spans_union(const struct idle_spans *const *parts, size_t count)
{
    return with_buckets(merge_all(parts, count));
}

void idle_spans_free(struct idle_spans *idle)
{
    array_free(&idle->spans);
    free(idle->buckets);
    *idle = (struct idle_spans){0};
}

static int64_t idle_before(const struct idle_spans *idle, int64_t time_ns)
{
    const uint32_t *bucket = &idle->buckets[MIN(bucket_of(idle, time_ns), idle->bucket_count - 1)];
    const struct idle_span *spans = idle->spans.items;
    size_t started = bucket[0] + first_at_least(spans + bucket[0], bucket[1] - bucket[0], start_ns, time_ns);
    if (!started)
        return 0;
    return spans[started - 1].before_ns + MIN(time_ns, span_end_ns(idle, started - 1)) -
           spans[started - 1].start_ns;
}

int64_t idle_spans_within(const struct idle_spans *idle, struct interval interval)
{
    return idle->spans.count ? idle_before(idle, interval.end_ns) - idle_before(idle, interval.start_ns) : 0;
}
