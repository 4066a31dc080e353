// Which thread a tid meant at a time: an event has only the tid, and tids are used again.
#pragma once

#include "analyzer/model/model.h"

struct lives {
    const struct model *model;
    struct map latest; // by tid
    uint32_t *earlier; // by thread: the one that had its tid before, or NO_THREAD
};

struct lives lives_of(const struct model *model);
void lives_free(struct lives *lives);

// OCCUPANT_IDLE for the idle task, and NO_THREAD for a tid that no scheduler event names.
static inline uint32_t lives_find(const struct lives *lives, int32_t tid, int64_t time_ns)
{
    if (tid == TID_IDLE)
        return OCCUPANT_IDLE;
    uint32_t thread = map_get(&lives->latest, (uint32_t)tid);
    while (thread != NO_THREAD && lives->earlier[thread] != NO_THREAD &&
           lives->model->threads.items[thread].born_ns > time_ns)
        thread = lives->earlier[thread];
    return thread;
}
