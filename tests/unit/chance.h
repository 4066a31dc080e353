// Seeded random traces: sound, or with every kind of damage.
#pragma once

#include "analyzer/model/tally.h"
#include "tests/unit/story.h"

enum {
    CHANCE_CORES = 4,
    MOST_TIDS = 60,
};

struct chance {
    uint64_t seed;
    unsigned events, tids;
    bool damaged;
    bool with_wakes;                                             // and migrations
    uint32_t switches[MOST_TIDS + 1], cross_core[MOST_TIDS + 1]; // by tid, counted the plain way
};

model_producer tell_at_random; // its context is a struct chance

struct model *random_model(struct chance *chance);
struct tally *tally_between(const struct model *model, int64_t start_ns, int64_t end_ns);
