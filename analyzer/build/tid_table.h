// Which thread holds each tid. It is asked for every event, so the tids that Linux can give are plain
// indexes.
#pragma once

#include "base/map.h"

enum {
    LINUX_TIDS = 1 << 22, // PID_MAX_LIMIT
    NO_HOLDER = 0,
};

struct tid_table {
    uint32_t *holders; // only the pages that are used take memory
    struct map larger;
};

static inline struct tid_table tid_table_new(void)
{
    return (struct tid_table){allocate(LINUX_TIDS, sizeof(uint32_t))};
}

static inline void tid_table_free(struct tid_table *table)
{
    free(table->holders);
    map_free(&table->larger);
}

static inline uint32_t tid_holder(const struct tid_table *table, uint32_t tid)
{
    if (tid < LINUX_TIDS)
        return table->holders[tid];
    uint32_t holder = map_get(&table->larger, tid);
    return holder == MAP_ABSENT ? NO_HOLDER : holder;
}

// Good enough to fetch by: some thread or NO_HOLDER, whatever the number.
static inline uint32_t tid_likely_holder(const struct tid_table *table, uint32_t tid)
{
    return table->holders[tid % LINUX_TIDS];
}

static inline void tid_give(struct tid_table *table, uint32_t tid, uint32_t holder)
{
    if (tid < LINUX_TIDS)
        table->holders[tid] = holder;
    else
        map_put(&table->larger, tid, holder);
}
