// Who filled a stretch of one core's time, and for how long: as many shares as a column of pixels can show.
#pragma once

#include "analyzer/model/model.h"

struct share {
    uint32_t occupant;
    // It is a thread picked, in proportion to its time, to stand for several that are each too brief to see.
    // They are all chosen, or all not, so the time of the chosen threads stays exact.
    bool stands_for_many;
    bool ends_block; // in the overview
    int64_t ns;
};

typedef ARRAY(struct share) share_array;

// Adds up time by occupant.
struct share_sums {
    int64_t *ns;           // by occupant
    bool *stands_for_many; // by occupant
    uint32_t *present;
    size_t present_count;
};

struct share_sums share_sums_new(const struct model *model);
void share_sums_clear(struct share_sums *sums);
void share_sums_free(struct share_sums *sums);

static inline void share_sums_add(struct share_sums *sums, uint32_t occupant, int64_t ns)
{
    sums->present[sums->present_count] = occupant;
    sums->present_count += !sums->ns[occupant] & (ns > 0);
    sums->ns[occupant] += ns;
}

static inline void share_sums_add_share(struct share_sums *sums, const struct share *share)
{
    share_sums_add(sums, share->occupant, share->ns);
    sums->stands_for_many[share->occupant] |= share->stands_for_many & (share->ns > 0);
}

// Appends the shares, and clears the sums. With more than `parts`
// occupants, threads under one part in `parts` are merged. `chosen` is by occupant.
void share_sums_take(struct share_sums *sums, const bool *chosen, unsigned parts, share_array *shares);

void shares_sort(struct share *shares, size_t count); // by occupant; for a few
