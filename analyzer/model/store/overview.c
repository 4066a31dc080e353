// Makes and reads the overview.
#include "analyzer/model/store/overview.h"

#include "base/parallel.h"

enum {
    BLOCK_PARTS = 8, // twice that above level 0
};

struct level {
    share_array page;
    int64_t start_ns; // of the page
    uint64_t blocks;
    size_t first_child; // in the page: where the blocks begin that have no parent yet
};

struct core_maker {
    size_t next_segment;
    share_array unfinished; // the slices of a block that the last segment began, in order
    struct level levels[OVERVIEW_LEVELS];
};

struct overview_maker {
    struct store *store;
    bool *targets; // by occupant
    struct core_maker *cores;
    size_t chunk, workers;
};

struct overview_maker *overview_maker_new(struct store *store)
{
    const struct model *model = store->model;
    uint64_t slices = 0;
    core_set_each (core, &model->rows)
        slices += segments_slice_count(store_segments(store, core));
    if (slices < OVERVIEW_LEAST_SLICES)
        return NULL;
    struct overview_maker *maker = allocate(1, sizeof *maker);
    *maker = (struct overview_maker){store, allocate(model->threads.count, sizeof(bool)),
                                     allocate(store->cores.count, sizeof *maker->cores),
                                     .workers = MIN(parallel_jobs(), store->cores.count)};
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        maker->targets[thread] = model->threads.items[thread].is_target;
    return maker;
}

static void put_page(struct overview_maker *maker, unsigned core, unsigned number)
{
    struct level *level = &maker->cores[core].levels[number];
    struct part *page = store_add_core_part(
        maker->store,
        (struct part){PART_OVERVIEW, number, core, .count = level->page.count, .start_ns = level->start_ns});
    array_each (share, &level->page)
        level->start_ns += share->ns;
    page->rows = reallocate(level->page.items, level->page.count, sizeof *level->page.items);
    level->page = (share_array){0};
    level->first_child = 0;
    store_put(maker->store, page);
}

// The sums become a block of level 0, and each block that this completes above it follows.
static void end_block(struct overview_maker *maker, unsigned core, struct share_sums *sums)
{
    for (unsigned number = 0; number < OVERVIEW_LEVELS; number++) {
        struct level *level = &maker->cores[core].levels[number];
        if (!sums->present_count) // a block with no length
            array_push(&level->page, {OCCUPANT_IDLE});
        share_sums_take(sums, maker->targets, number ? 2 * BLOCK_PARTS : BLOCK_PARTS, &level->page);
        array_last(&level->page)->ends_block = true;
        bool has_parent = ++level->blocks % BLOCK_CHILDREN == 0 && number + 1 < OVERVIEW_LEVELS;
        for (; has_parent && level->first_child < level->page.count; level->first_child++)
            share_sums_add_share(sums, &level->page.items[level->first_child]);
        if (level->blocks % PAGE_BLOCKS == 0)
            put_page(maker, core, number);
        if (!has_parent)
            return;
    }
}

static void add_segment(struct overview_maker *maker, struct part *segment, struct share_sums *sums)
{
    AUTO_PIN struct pin pin = store_pin(maker->store, segment);
    share_array *unfinished = &maker->cores[segment->core].unfinished;
    const struct packed_slice *slice = segment->rows, *end = slice + segment->count;
    while (unfinished->count + (end - slice) >= BLOCK_SLICES) {
        array_each (share, unfinished)
            share_sums_add_share(sums, share);
        for (const struct packed_slice *beyond = slice + (BLOCK_SLICES - unfinished->count); slice < beyond;
             slice++)
            share_sums_add(sums, slice->occupant, slice[1].start_ns - slice->start_ns);
        unfinished->count = 0;
        end_block(maker, segment->core, sums);
    }
    for (; slice < end; slice++)
        array_push(unfinished, {slice->occupant, .ns = slice[1].start_ns - slice->start_ns});
}

static void advance_cores(void *context, size_t worker)
{
    struct overview_maker *maker = context;
    AUTO(share_sums_free) struct share_sums sums = share_sums_new(maker->store->model);
    for (size_t core = worker; core < maker->store->cores.count; core += maker->workers) {
        const part_list *segments = store_segments(maker->store, core);
        size_t *next = &maker->cores[core].next_segment;
        while (*next < segments->count && segments->items[*next]->chunk < maker->chunk)
            add_segment(maker, segments->items[(*next)++], &sums);
    }
}

void overview_maker_advance(struct overview_maker *maker, size_t chunk)
{
    maker->chunk = chunk;
    parallel_for(maker->workers, advance_cores, maker);
}

void overview_maker_finish(struct overview_maker *maker)
{
    for (unsigned core = 0; core < maker->store->cores.count; core++) {
        for (unsigned level = 0; level < OVERVIEW_LEVELS; level++)
            if (maker->cores[core].levels[level].page.count)
                put_page(maker, core, level);
        array_free(&maker->cores[core].unfinished);
    }
    free(maker->cores);
    free(maker->targets);
    free(maker);
}

bool overview_block(struct overview_reader *reader, unsigned level, uint64_t number, struct block *block)
{
    const part_list *pages = &reader->store->cores.items[reader->core].overview[level];
    if (number / PAGE_BLOCKS >= pages->count)
        return false;
    struct part *page = pages->items[number / PAGE_BLOCKS];
    if (reader->pages[level].part != page) {
        pin_release(&reader->pages[level]);
        reader->pages[level] = store_pin(reader->store, page);
    }
    if (number % PAGE_BLOCKS >= page->group_count)
        return false;
    const struct row_group *group = &page->groups[number % PAGE_BLOCKS];
    *block = (struct block){group->key, group[1].key, (const struct share *)page->rows + group->first,
                            group[1].first - group->first};
    return true;
}

void overview_reader_free(struct overview_reader *reader)
{
    for (unsigned level = 0; level < OVERVIEW_LEVELS; level++)
        pin_release(&reader->pages[level]);
}
