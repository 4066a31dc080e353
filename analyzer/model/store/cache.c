// Keeps parts' rows in memory while they are pinned, and then for as long as the budget allows.
#include "analyzer/model/shares.h"
#include "analyzer/model/store/store.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    TRIMMED_AFTER_BYTES = 96 << 20
};

static bool is_derived(const struct part *part)
{
    return part->kind >= PART_STAYS && part->kind < CHUNK_PARTS;
}

static bool can_drop(const struct part *part)
{
    return part->stored_size || is_derived(part);
}

static void unlist(struct store *store, struct part *part)
{
    *(part->older ? &part->older->newer : &store->oldest) = part->newer;
    *(part->newer ? &part->newer->older : &store->newest) = part->older;
}

static void list_as_newest(struct store *store, struct part *part)
{
    part->older = store->newest;
    part->newer = NULL;
    *(store->newest ? &store->newest->newer : &store->oldest) = part;
    store->newest = part;
}

static void drop_over_budget(struct store *store)
{
    while (store->bytes > store->budget_bytes && store->oldest) {
        struct part *part = store->oldest;
        unlist(store, part);
        store->bytes -= part->bytes;
        free(STEAL(part->rows));
        free(STEAL(part->groups));
        store->untrimmed_bytes += part->bytes;
    }
#ifdef __GLIBC__
    // Parts differ in size, so the holes that they leave in the heap would grow to twice the budget.
    if (store->untrimmed_bytes > TRIMMED_AFTER_BYTES) {
        store->untrimmed_bytes = 0;
        malloc_trim(0);
    }
#endif
}

void store_set_budget(struct store *store, size_t bytes)
{
    pthread_mutex_lock(&store->lock);
    store->budget_bytes = bytes;
    if (store->bytes > bytes && store->oldest)
        store->untrimmed_bytes = TRIMMED_AFTER_BYTES;
    drop_over_budget(store);
    pthread_mutex_unlock(&store->lock);
}

static void count_bytes(struct store *store, struct part *part)
{
    part->bytes = part->count * part_row_sizes[part->kind] + part->group_count * sizeof *part->groups;
    store->bytes += part->bytes;
}

// A block lasts as long as its shares together. False where the page goes beyond the trace's end.
static bool group_blocks(const struct store *store, struct part *page)
{
    ARRAY(struct row_group) groups = {0};
    const struct share *shares = page->rows;
    int64_t time_ns = page->start_ns;
    array_push(&groups, {time_ns, 0});
    size_t row = 0;
    for (; row < page->count && shares[row].ns <= store->model->end_ns - time_ns; row++) {
        time_ns += shares[row].ns;
        if (shares[row].ends_block)
            array_push(&groups, {time_ns, row + 1});
    }
    free(page->groups);
    page->groups = groups.items;
    page->group_count = groups.count - 1;
    return row == page->count;
}

void store_put(struct store *store, struct part *part)
{
    if (part->kind == PART_OVERVIEW)
        group_blocks(store, part);
    pthread_mutex_lock(&store->lock);
    bool crowded = store->bytes > store->budget_bytes / 2;
    pthread_mutex_unlock(&store->lock);
    if (store->backing && store->is_large && part->count)
        store->backing->write(store->backing, part, crowded);
    pthread_mutex_lock(&store->lock);
    count_bytes(store, part);
    if (can_drop(part))
        list_as_newest(store, part);
    drop_over_budget(store);
    pthread_mutex_unlock(&store->lock);
}

static int compare_corrections(const void *left, const void *right)
{
    const struct correction *a = left, *b = right;
    return COMPARE(a->core, b->core) ?: COMPARE(a->index, b->index) ?: COMPARE(a->only_next_core, b->only_next_core);
}

static void complete_segment(const struct store *store, struct part *segment)
{
    struct packed_slice *slices = segment->rows;
    const struct correction *all = store->corrections.items;
    size_t first = first_at_least(all, store->corrections.count, core, segment->core);
    size_t beyond = first_at_least(all, store->corrections.count, core, segment->core + 1);
    first += first < beyond ? first_at_least(all + first, beyond - first, index, segment->first_slice) : 0;
    for (size_t i = first; i < beyond && all[i].index - segment->first_slice < segment->count; i++) {
        struct packed_slice *slice = &slices[all[i].index - segment->first_slice];
        if (all[i].only_next_core)
            slice->next_core = all[i].slice.next_core;
        else
            *slice = all[i].slice;
    }
    const part_list *segments = store_list_of(store, segment);
    bool is_last = segment->position + 1 == segments->count;
    slices[segment->count] = (struct packed_slice){
        segment_end_ns(store, segment),
        is_last ? OCCUPANT_UNOBSERVED : segments->items[segment->position + 1]->first_occupant};
}

void store_close(struct store *store)
{
    array_sort(&store->corrections, compare_corrections);
    array_each (correction, &store->corrections) {
        const part_list *segments = store_segments(store, correction->core);
        if (!segments->count || correction->only_next_core)
            continue;
        struct part *segment = segments->items[segment_of_slice(segments, correction->index)];
        if (segment->first_slice == correction->index) {
            segment->start_ns = correction->slice.start_ns;
            segment->first_occupant = correction->slice.occupant;
        }
    }
    array_each (core, &store->cores)
        array_each (segment, &core->segments)
            if ((*segment)->rows)
                complete_segment(store, *segment);
}

static bool runs_forward(const struct part *segment)
{
    const struct packed_slice *slices = segment->rows;
    bool forward = slices[0].start_ns == segment->start_ns;
    for (size_t i = 0; i < segment->count; i++)
        forward &= slices[i].start_ns <= slices[i + 1].start_ns;
    return forward;
}

static void stand_in_for(struct store *store, struct part *part)
{
    if (part->kind == PART_SEGMENT) {
        struct packed_slice *slices = part->rows;
        for (size_t i = 0; i <= part->count; i++)
            slices[i] = (struct packed_slice){i ? segment_end_ns(store, part) : part->start_ns, OCCUPANT_GAP,
                                              NO_CORE, LEFT_UNSEEN};
    } else {
        part->count = part->group_count = 0;
    }
    __atomic_store_n(&store->failed, true, __ATOMIC_RELAXED);
}

static void read_back(struct store *store, struct part *part)
{
    part->rows = reallocate(NULL, part->count + 1, part_row_sizes[part->kind]);
    bool sound = !part->count || store->backing->read(store->backing, part);
    if (sound && part->kind == PART_SEGMENT) {
        complete_segment(store, part);
        sound = runs_forward(part);
    } else if (sound && part->kind == PART_OVERVIEW) {
        sound = group_blocks(store, part);
    }
    if (!sound)
        stand_in_for(store, part);
}

static void pin_in_cache(struct store *store, struct part *part,
                         void (*derive)(struct store *store, struct part *part))
{
    pthread_mutex_lock(&store->lock);
    while (part->arriving)
        pthread_cond_wait(&store->arrived, &store->lock);
    if (!part->pins++ && part->rows && can_drop(part))
        unlist(store, part);
    if (!part->rows) {
        part->arriving = true;
        pthread_mutex_unlock(&store->lock);
        derive(store, part);
        pthread_mutex_lock(&store->lock);
        part->arriving = false;
        count_bytes(store, part);
        drop_over_budget(store);
        pthread_cond_broadcast(&store->arrived);
    }
    pthread_mutex_unlock(&store->lock);
}

void store_unpin(struct store *store, struct part *part)
{
    pthread_mutex_lock(&store->lock);
    if (!--part->pins && can_drop(part))
        list_as_newest(store, part);
    pthread_mutex_unlock(&store->lock);
}

enum {
    HOLD_SLOTS = 1 << 12
};

struct hold {
    struct store *store;
    struct hold *outer;
    size_t bytes, count;
    struct held {
        struct part *part;
        uint32_t hint;
    } slots[HOLD_SLOTS];
};

static _Thread_local struct hold *current_hold;

struct hold *hold_begin(struct store *store)
{
    struct hold *hold = allocate(1, sizeof *hold);
    hold->store = store;
    hold->outer = current_hold;
    return current_hold = hold;
}

void hold_end(struct hold **hold)
{
    AUTO_FREE struct hold *ended = STEAL(*hold);
    current_hold = ended->outer;
    for (size_t i = 0; i < HOLD_SLOTS; i++)
        if (ended->slots[i].part)
            store_unpin(ended->store, ended->slots[i].part);
}

// The part's slot, or the empty one where it would go.
static struct held *find_held(struct hold *hold, const struct part *part)
{
    for (size_t at = (uint32_t)((uintptr_t)part / 16) * UINT32_C(0x9e3779b9) >> 20;; at++) {
        struct held *held = &hold->slots[at % HOLD_SLOTS];
        if (held->part == part || !held->part)
            return held;
    }
}

struct pin store_pin_derived(struct store *store, struct part *part,
                             void (*derive)(struct store *store, struct part *part))
{
    struct hold *hold = current_hold;
    struct held *held = hold ? find_held(hold, part) : NULL;
    if (held && held->part == part)
        return (struct pin){NULL, part, &held->hint};
    current_hold = NULL; // what the part is derived from need not stay
    pin_in_cache(store, part, derive);
    current_hold = hold;
    if (!held || hold->store != store || hold->count == HOLD_SLOTS / 2 ||
        hold->bytes + part->bytes > store->budget_bytes / 4 * 3)
        return (struct pin){store, part};
    hold->count++;
    hold->bytes += part->bytes;
    held->part = part;
    return (struct pin){NULL, part, &held->hint};
}

struct pin store_pin(struct store *store, struct part *part)
{
    return store_pin_derived(store, part, read_back);
}
