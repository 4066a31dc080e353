// Each thread's slices in time order. It is made on first use, since the Cores View does without it.
#pragma once

#include "analyzer/model/model.h"

#define NO_WAKE UINT32_MAX

struct stay {
    uint32_t slice; // in its core's
    uint32_t wake;  // in model->wakes
    uint16_t core;
};

struct stays {
    const struct stay *items;
    size_t count;
};

struct thread_index *thread_index_new(void);
void thread_index_free(struct thread_index *index);

struct stays thread_stays(const struct model *model, uint32_t thread);

static inline const struct slice *stay_slice(const struct model *model, const struct stay *stay)
{
    return &model->cores.items[stay->core].slices.items[stay->slice];
}

// The index of the first stay that ends at or after this time.
size_t stays_find(const struct model *model, struct stays stays, int64_t time_ns);
