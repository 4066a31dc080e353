// Tells which thread of one run is which of another. Tids differ, so it goes by name and order of creation.
#pragma once

#include "analyzer/model/selection.h"

struct compared_trace {
    const struct model *model;
    const struct selection *selection;
};

// For each of model->threads, its place among the selected threads of its name, from 1; 0 where it is not
// selected. The time range plays no part. The caller frees it.
NEVER_NULL uint32_t *thread_ordinals(struct compared_trace trace);

// Numbers each distinct name and ordinal from 0, as they come. All zeros is empty.
struct numbering {
    struct strings names;
    struct map numbers;
    uint32_t count;
};

uint32_t numbering_of(struct numbering *numbering, const char *name, uint32_t ordinal);
void numbering_free(struct numbering *numbering);

// For each thread after, the thread before that it matches, or NO_THREAD. The caller frees it.
NEVER_NULL uint32_t *match_threads(struct compared_trace before, struct compared_trace after);
