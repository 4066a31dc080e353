// Each thread's slices in time order. It is made on first use, since the Cores View does without it.
#pragma once

#include "analyzer/model/model.h"

#define NO_WAKE UINT32_MAX

struct place {
    uint32_t slice; // in its core's
    uint32_t wake;  // in model->wakes
    uint16_t core;
};

struct places {
    const struct place *items;
    size_t count;
};

struct thread_index *thread_index_new(void);
void thread_index_free(struct thread_index *index);

struct places thread_places(const struct model *model, uint32_t thread);

static inline const struct slice *place_slice(const struct model *model, const struct place *place)
{
    return &model->cores.items[place->core].slices.items[place->slice];
}

// The index of the first place that ends at or after this time.
size_t places_find(const struct model *model, struct places places, int64_t time_ns);

enum row_key {
    BY_WAKEE,
    BY_WAKER,
    BY_MIGRANT,
    ROW_KEYS
};

struct row_list {
    const uint32_t *numbers; // in model->wakes or model->migrations
    size_t count;
};

struct row_list thread_rows(const struct model *model, enum row_key key, uint32_t thread);
