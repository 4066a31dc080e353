// Searches the chunks' stacks outward from a time.
#include "analyzer/model/stack_search.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/store/store.h"

enum {
    MOST_STACKS_BETWEEN = 512
};

static bool is_beyond(const struct stack_search *search, int64_t time_ns)
{
    return search->backward ? time_ns < search->limit_ns : time_ns > search->limit_ns;
}

static bool reaches_chunk(const struct store *store, const struct stack_search *search, size_t chunk)
{
    return chunk < store->chunks.count &&
           !is_beyond(search,
                      search->backward ? chunk_end_ns(store, chunk) : store->chunks.items[chunk]->start_ns);
}

// The body of a search for a `row` of which `is_wanted` holds.
#define SEARCH(type, kind, is_wanted)                                                                        \
    struct store *store = model->store;                                                                      \
    int step = search.backward ? -1 : 1, left = MOST_STACKS_BETWEEN;                                         \
    for (size_t chunk = store_chunk_at(store, search.from_ns); reaches_chunk(store, &search, chunk);         \
         chunk += step) {                                                                                    \
        AUTO_PIN struct pin pin = store_pin(store, chunk_part(store, chunk, kind));                          \
        const type *rows = pin.part->rows;                                                                   \
        size_t count = pin.part->count;                                                                      \
        for (size_t at = first_at_least(rows, count, time_ns, search.from_ns) - search.backward; at < count; \
             at += step) {                                                                                   \
            const type *row = &rows[at];                                                                     \
            if (!left-- || is_beyond(&search, row->time_ns))                                                 \
                return false;                                                                                \
            if ((is_wanted) && thread_meant(model, row->thread, row->core, row->time_ns) == search.thread) { \
                *found = *row;                                                                               \
                found->thread = search.thread;                                                               \
                return true;                                                                                 \
            }                                                                                                \
        }                                                                                                    \
    }                                                                                                        \
    return false

bool wait_stack_find(const struct model *model, struct stack_search search, struct wait_stack *found)
{
    SEARCH(struct wait_stack, PART_WAIT_STACKS, true);
}

bool wake_stack_find(const struct model *model, struct stack_search search, int32_t woken_tid,
                     struct wake_stack *found)
{
    SEARCH(struct wake_stack, PART_WAKE_STACKS, row->woken_tid == woken_tid);
}
