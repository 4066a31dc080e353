// Who filled a stretch of one core's time, and for how long: as many shares as a column of pixels can show.
#pragma once

#include "analyzer/model/model.h"

struct share {
    uint32_t occupant;
    // It is a thread picked, in proportion to its time, to stand for several that are each too brief to see.
    // They are all chosen, or all not, so the time of the chosen threads stays exact.
    bool stands_for_many;
    int64_t ns;
};

typedef ARRAY(struct share) share_array;

// Adds up time by occupant.
struct mixer {
    int64_t *ns;           // by occupant
    bool *stands_for_many; // by occupant
    uint32_t *present;
    size_t present_count;
};

void mixer_init(struct mixer *mixer, const struct model *model);
void mixer_free(struct mixer *mixer);

static inline void mixer_add(struct mixer *mixer, uint32_t occupant, int64_t ns)
{
    mixer->present[mixer->present_count] = occupant;
    mixer->present_count += !mixer->ns[occupant] & (ns > 0);
    mixer->ns[occupant] += ns;
}

static inline void mixer_add_share(struct mixer *mixer, const struct share *share)
{
    mixer_add(mixer, share->occupant, share->ns);
    mixer->stands_for_many[share->occupant] |= share->stands_for_many;
}

// Appends the shares, in the order of their occupants, and empties the mixer. With more than `parts`
// occupants, threads under one part in `parts` are merged. `chosen` is by occupant.
void mixer_pour(struct mixer *mixer, const bool *chosen, unsigned parts, share_array *shares);
