// A chunk's rows grouped by thread, and the chunks in which each thread has stays.
#pragma once

#include "analyzer/model/cursors.h"
#include "analyzer/model/store/store.h"

// Any of a chunk's parts, derived or not.
struct pin chunk_pin(struct store *store, size_t chunk, enum part_kind kind);

struct row_span {
    size_t first, count;
};

// Of a part that is grouped by thread.
struct row_span rows_of_thread(const struct part *part, uint32_t thread);

// Makes a chunk's PART_EDGES. It needs the sums of the chunks beside it.
void store_put_edges(struct store *store, size_t chunk);

// From all the chunks' sums.
void store_list_presences(struct store *store);

// The thread's first presence that ends in this chunk or later; its last that begins in it or earlier. NULL
// where there is none.
const struct presence *presence_from(const struct store *store, uint32_t thread, size_t chunk);
const struct presence *presence_until(const struct store *store, uint32_t thread, size_t chunk);
