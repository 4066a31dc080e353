// A binary heap of sources, by time.
#include "base/time_heap.h"

static bool comes_first(struct timed_source a, struct timed_source b)
{
    return a.time_ns != b.time_ns ? a.time_ns < b.time_ns : a.source < b.source;
}

static void sift_down(time_heap *heap, size_t at)
{
    struct timed_source *items = heap->items, moved = items[at];
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && comes_first(items[child + 1], items[child]);
        if (!comes_first(items[child], moved))
            break;
        items[at] = items[child];
    }
    items[at] = moved;
}

void time_heap_order(time_heap *heap)
{
    for (size_t at = heap->count / 2; at--;)
        sift_down(heap, at);
}

void time_heap_move_first(time_heap *heap, int64_t time_ns)
{
    heap->items->time_ns = time_ns;
    sift_down(heap, 0);
}

void time_heap_drop_first(time_heap *heap)
{
    *heap->items = heap->items[--heap->count];
    sift_down(heap, 0);
}
