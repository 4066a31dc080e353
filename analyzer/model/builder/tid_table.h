// Which thread holds each tid. It is asked for every event, so the tids that Linux can give are plain
// indexes.
#pragma once

#include "base/array.h"
#include "base/map.h"

enum {
    LINUX_TIDS = 1 << 22, // PID_MAX_LIMIT
    NO_HOLDER = 0,
};

// All zeros is empty.
struct tid_table {
    ARRAY(uint32_t) holders;
    struct map larger;
};

static inline uint32_t tid_holder(const struct tid_table *table, uint32_t tid)
{
    if (tid < table->holders.count)
        return table->holders.items[tid];
    uint32_t holder = map_get(&table->larger, tid);
    return holder == MAP_ABSENT ? NO_HOLDER : holder;
}

static inline void tid_give(struct tid_table *table, uint32_t tid, uint32_t holder)
{
    if (tid >= LINUX_TIDS) {
        map_put(&table->larger, tid, holder);
        return;
    }
    if (tid >= table->holders.count)
        array_extend(&table->holders, tid + 1 - table->holders.count);
    table->holders.items[tid] = holder;
}

static inline void tid_table_free(struct tid_table *table)
{
    array_free(&table->holders);
    map_free(&table->larger);
}
