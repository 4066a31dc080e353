// The times at which at least one of some cores stood idle.
#include "analyzer/threads/idle_spans.h"

enum {
    BUCKETS_A_SPAN = 3 // at most. Most buckets then need no search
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

static struct idle_spans with_buckets(struct idle_spans idle)
{
    if (!idle.spans.count)
        return idle;
    array_reserve(&idle.spans, 1);
    idle.spans.items[idle.spans.count] = (struct idle_span){INT64_MAX, idle.total_ns};
    idle.start_ns = idle.spans.items[0].start_ns;
    int64_t length_ns = array_last(&idle.spans)->start_ns - idle.start_ns;
    while ((uint64_t)length_ns >> idle.bucket_shift > (uint64_t)idle.spans.count * BUCKETS_A_SPAN)
        idle.bucket_shift++;
    idle.last_bucket = length_ns >> idle.bucket_shift;
    idle.buckets = allocate(idle.last_bucket + 2, sizeof *idle.buckets);
    for (size_t i = 1; i < idle.spans.count; i++)
        idle.buckets[((idle.spans.items[i].start_ns - idle.start_ns) >> idle.bucket_shift) + 1] = i;
    for (size_t i = 1; i <= idle.last_bucket + 1; i++)
        idle.buckets[i] = MAX(idle.buckets[i], idle.buckets[i - 1]);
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
