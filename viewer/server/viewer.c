// The viewer's colours and its cache of results.
#include "viewer/server/viewer.h"

#include "analyzer/model/store/store.h"
#include "views/pictures/comparison.h"

void viewer_start(struct viewer *viewer)
{
    const struct compared_trace *traces = viewer->traces;
    viewer->most_tree_rows = 100000;
    for (int dark = 0; dark < 2; dark++) {
        if (viewer->trace_count == 2)
            palettes_init_matched(viewer->palettes[dark], traces, theme_get(dark));
        else
            palette_init(viewer->palettes[dark], traces[0].model, theme_get(dark));
    }
}

void viewer_take_share(struct viewer *viewer, enum memory_share share)
{
    viewer->whole_budget_bytes = viewer->whole_budget_bytes ?: viewer->traces[0].model->store->budget_bytes;
    for (size_t i = 0; i < viewer->trace_count; i++)
        store_set_budget(viewer->traces[i].model->store, viewer->whole_budget_bytes / share);
}

void viewer_free(struct viewer *viewer)
{
    viewer_forget(viewer);
    for (size_t i = 0; i < 4; i++)
        palette_free(&viewer->palettes[i / 2][i % 2]);
}

static void move_to_front(struct viewer *viewer, size_t index)
{
    struct cached_result moved = viewer->cache[index];
    memmove(viewer->cache + 1, viewer->cache, index * sizeof moved);
    viewer->cache[0] = moved;
}

static void drop(struct cached_result *cached)
{
    free(cached->key);
    free(cached->order);
    free(cached->unsorted_rows);
    result_free(cached->result);
    *cached = (struct cached_result){0};
}

struct cached_result *viewer_recall(struct viewer *viewer, const char *key)
{
    for (size_t i = 0; i < CACHED_RESULTS && viewer->cache[i].key; i++) {
        if (strcmp(viewer->cache[i].key, key) == 0) {
            move_to_front(viewer, i);
            return &viewer->cache[0];
        }
    }
    return NULL;
}

static size_t result_bytes(const struct result *result)
{
    size_t bytes = 0;
    array_each (each, &result->tables) {
        const struct table *table = *each;
        bytes += 2 * table->rows.capacity * sizeof(struct row) +
                 table->texts.by_hash.capacity * sizeof(struct map_slot);
        array_each (column, &table->columns)
            bytes += sizeof *column + column->cells.capacity * sizeof(struct cell);
        array_each (text, &table->texts.texts)
            bytes += strlen(*text) + 4 * sizeof(size_t); // its pointer, and what malloc adds
    }
    return bytes;
}

bool viewer_trim(struct viewer *viewer)
{
    size_t bytes = 0, kept = 0, count = 0;
    for (; count < CACHED_RESULTS && viewer->cache[count].key; count++) {
        struct cached_result cached = viewer->cache[count];
        viewer->cache[count] = (struct cached_result){0};
        if (cached.size_bytes > (count ? MOST_EARLIER_BYTES - bytes : MOST_CACHED_BYTES)) {
            drop(&cached);
        } else {
            bytes += count ? cached.size_bytes : 0;
            viewer->cache[kept++] = cached;
        }
    }
    return kept < count;
}

struct cached_result *viewer_remember(struct viewer *viewer, const char *key, struct result *result)
{
    move_to_front(viewer, CACHED_RESULTS - 1);
    drop(&viewer->cache[0]);
    viewer->cache[0] = (struct cached_result){string_copy(key), result, result_bytes(result)};
    return &viewer->cache[0];
}

void viewer_forget(struct viewer *viewer)
{
    for (size_t i = 0; i < CACHED_RESULTS; i++)
        drop(&viewer->cache[i]);
}
