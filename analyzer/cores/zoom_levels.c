// The shares of ever larger blocks of each core's slices.
#include "analyzer/cores/zoom_levels.h"

#include "base/parallel.h"

enum {
    SMALLEST_BLOCK_BITS = 5,
    LEVEL_BITS = 2, // each level's blocks hold four of the level's below
    LEVELS = 11,
    BLOCK_PARTS = 8, // twice that above the lowest level
    LEAST_BLOCKS_A_COLUMN = 2,
};

struct level {
    share_array shares;
    ARRAY(uint32_t) block_ends;
};

struct zoom_levels {
    const struct model *model;
    ARRAY(struct level) levels; // LEVELS for each core
};

static size_t block_slices(unsigned level)
{
    return (size_t)1 << (SMALLEST_BLOCK_BITS + LEVEL_BITS * level);
}

static void add_block(const struct level *level, size_t block, struct mixer *mixer)
{
    for (size_t i = block ? level->block_ends.items[block - 1] : 0; i < level->block_ends.items[block]; i++)
        mixer_add_share(mixer, &level->shares.items[i]);
}

// With blocks from only the lowest `usable` levels.
static void add_slices(const struct level *levels, unsigned usable, const struct slice *slices, size_t first,
                       size_t beyond, struct mixer *mixer)
{
    while (first < beyond) {
        unsigned fitting = 0;
        while (fitting < usable && !(first & (block_slices(fitting) - 1)) &&
               first + block_slices(fitting) <= beyond)
            fitting++;
        if (fitting) {
            add_block(&levels[fitting - 1], first / block_slices(fitting - 1), mixer);
            first += block_slices(fitting - 1);
            continue;
        }
        for (size_t end = MIN(beyond, (first | (block_slices(0) - 1)) + 1); first < end; first++)
            mixer_add(mixer, slices[first].occupant, slice_end_ns(&slices[first]) - slices[first].start_ns);
    }
}

void zoom_levels_add(const struct zoom_levels *levels, const struct model *model, unsigned core, size_t first,
                     size_t beyond, struct mixer *mixer)
{
    add_slices(levels ? &levels->levels.items[core * LEVELS] : NULL, levels ? LEVELS : 0,
               model->cores.items[core].slices.items, first, beyond, mixer);
}

void zoom_levels_snap(const struct core *core, struct column_edges *edges, uint32_t *slices)
{
    int64_t leeway_ns = edges->columns ? (edges->times_ns[1] - edges->times_ns[0]) / 4 : 0;
    for (size_t edge = 1; edge < edges->columns; edge++) {
        size_t crowd = slices[edge + 1] - slices[edge];
        unsigned fitting = 0;
        while (fitting < LEVELS && LEAST_BLOCKS_A_COLUMN * block_slices(fitting) <= crowd)
            fitting++;
        while (fitting--) {
            size_t size = block_slices(fitting), nearest = (slices[edge] + size / 2) & -size;
            if (llabs(core->slices.items[nearest].start_ns - edges->times_ns[edge]) <= leeway_ns) {
                edges->times_ns[edge] = core->slices.items[nearest].start_ns;
                slices[edge] = nearest;
                break;
            }
        }
    }
}

static void summarize_core(void *context, size_t core)
{
    struct zoom_levels *all = context;
    const struct core *row = &all->model->cores.items[core];
    struct level *levels = &all->levels.items[core * LEVELS];
    AUTO(mixer_free) struct mixer mixer;
    mixer_init(&mixer, all->model);
    for (unsigned level = 0; level < LEVELS; level++) {
        for (size_t first = 0; first + block_slices(level) <= row->slices.count;
             first += block_slices(level)) {
            add_slices(levels, level, row->slices.items, first, first + block_slices(level), &mixer);
            mixer_pour(&mixer, all->model->targets, BLOCK_PARTS << MIN(level, 1), &levels[level].shares);
            array_push(&levels[level].block_ends, levels[level].shares.count);
        }
    }
}

struct zoom_levels *zoom_levels_new(const struct model *model)
{
    struct zoom_levels *levels = allocate(1, sizeof *levels);
    levels->model = model;
    array_extend(&levels->levels, model->cores.count * LEVELS);
    parallel_for(model->cores.count, summarize_core, levels);
    return levels;
}

void zoom_levels_free(struct zoom_levels *levels)
{
    if (!levels)
        return;
    array_each (level, &levels->levels) {
        array_free(&level->shares);
        array_free(&level->block_ends);
    }
    array_free(&levels->levels);
    free(levels);
}
