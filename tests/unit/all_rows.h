// A model as text, to compare two.
#pragma once

#include "analyzer/model/model.h"

// Its lists, and all that the cursors and the tally give over a few seeded ranges. The caller frees it.
char *describe_all_rows(const struct model *model, uint64_t seed);
