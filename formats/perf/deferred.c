// Joins samples with their deferred user frames.
#include "formats/perf/deferred.h"

void deferred_chains_add(struct deferred_chains *chains, const struct perf_record *record)
{
    struct cursor in = record->body;
    uint64_t cookie = cursor_u64(&in), count = cursor_u64(&in);
    struct cursor frames = cursor_take(&in, MIN(count, UINT16_MAX) * sizeof(uint64_t));
    if (in.overran)
        return;
    map_put(&chains->by_cookie, hash_mix(cookie, record->tid), chains->frames.count);
    array_push(&chains->frames, frames);
}

bool deferred_chains_complete(const struct deferred_chains *chains, int32_t tid, word_list *callchain)
{
    if (callchain->count < 2 || callchain->items[callchain->count - 2] != CONTEXT_USER_DEFERRED)
        return true;
    uint32_t found = map_get(&chains->by_cookie, hash_mix(*array_last(callchain), tid));
    callchain->count -= 2;
    if (found == MAP_ABSENT)
        return false;
    array_push(callchain, PERF_CONTEXT_USER);
    for (struct cursor in = chains->frames.items[found]; cursor_left(&in);)
        array_push(callchain, cursor_u64(&in));
    return true;
}

void deferred_chains_free(struct deferred_chains *chains)
{
    array_free(&chains->frames);
    map_free(&chains->by_cookie);
}
