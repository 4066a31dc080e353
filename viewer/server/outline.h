// The rows of a table that are in sight, once it is searched and its tree is rooted and folded. A branch is
// known by a key made from its path, so it stays open while the range or the order changes.
#pragma once

#include "base/table.h"
#include "viewer/server/request.h"

struct outline_row {
    struct row row; // its depth counts from the root that was asked for
    uint32_t key;
    bool has_children, is_open;
};

typedef ARRAY(uint32_t) key_list;

struct outline {
    ARRAY(struct outline_row) rows;
    key_list hot_path;  // from the request's `hot`
    key_list opened;    // to bring that path, or the request's `find`, into sight
    size_t found;       // the row that they led to; SIZE_MAX where there is none
    size_t node;        // likewise the request's `node`, while it is in sight
    size_t match_count; // of the distinct ids whose own rows the search found
};

struct outline outline_new(const struct table *table, const struct request *request);
void outline_free(struct outline *outline);

#define AUTO_OUTLINE AUTO(outline_free)

uint32_t path_key(uint32_t parent_key, uint64_t step); // never 0, which stands for no row
