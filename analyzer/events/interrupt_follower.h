// Pairs the entries and exits of interrupts, as it reads through the event log. For interrupts.c.
#pragma once

#include "analyzer/events/interrupts.h"
#include "base/core_set.h"

NEVER_NULL struct follower *follower_new(const struct model *model); // which must have interrupts
void follower_free(struct follower *follower);                       // accepts NULL

// Starts, or starts again; the sources keep their numbers. NULL is all cores. At the range's two ends, an
// interrupt that lasts over `longest_ns` may be missed.
void follower_start(struct follower *follower, struct interval range, const struct core_set *cores,
                    int64_t longest_ns);

// Gives the interrupts of the range's next part, and forgets the earlier ones.
NEVER_NULL const struct interrupts *follower_read(struct follower *follower, struct interval part);
