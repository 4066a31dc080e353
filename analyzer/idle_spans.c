// The times at which at least one of some cores stood idle.
#include "analyzer/idle_spans.h"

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

struct idle_spans idle_spans_of_core(const struct core *core, struct interval range)
{
    struct idle_spans idle = {0};
    for (size_t i = core->slices.count ? core_find_slice(core, range.start_ns) : 0;
         i < core->slices.count && core->slices.items[i].start_ns < range.end_ns; i++) {
        const struct slice *slice = &core->slices.items[i];
        if (slice->occupant == OCCUPANT_IDLE)
            add_span(&idle, slice->start_ns, slice_end_ns(slice));
    }
    return idle;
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

struct idle_spans idle_spans_union(const struct idle_spans *const *parts, size_t count)
{
    static const struct idle_spans none;
    if (count <= 2)
        return merge(count > 0 ? parts[0] : &none, count > 1 ? parts[1] : &none);
    AUTO(idle_spans_free) struct idle_spans low = idle_spans_union(parts, count / 2);
    AUTO(idle_spans_free) struct idle_spans high = idle_spans_union(parts + count / 2, count - count / 2);
    return merge(&low, &high);
}

void idle_spans_free(struct idle_spans *idle)
{
    array_free(&idle->spans);
}

// `started` spans start before this time.
static int64_t idle_before(const struct idle_spans *idle, size_t started, int64_t time_ns)
{
    if (!started)
        return 0;
    const struct idle_span *span = &idle->spans.items[started - 1];
    return span->before_ns + MIN(time_ns, span_end_ns(idle, started - 1)) - span->start_ns;
}

int64_t idle_spans_within(const struct idle_spans *idle, struct interval interval)
{
    const struct idle_span *spans = idle->spans.items;
    size_t count = idle->spans.count;
    if (!count)
        return 0;
    size_t first = first_at_least(spans, count, start_ns, interval.start_ns);
    size_t reach = 1; // most intervals are short, so their end is sought near their start
    while (first + reach < count && spans[first + reach].start_ns < interval.end_ns)
        reach *= 2;
    size_t last = first + first_at_least(spans + first, MIN(reach, count - first), start_ns, interval.end_ns);
    return idle_before(idle, last, interval.end_ns) - idle_before(idle, first, interval.start_ns);
}
