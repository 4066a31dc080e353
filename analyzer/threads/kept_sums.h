// Whole chunks' thread sums, kept between the viewer's requests. A range then costs its two ends, and gives
// the same figures as without them. Processes that are forked later share them, so a query that is given up
// leaves its work behind.
#pragma once

#include "analyzer/model/selection.h"

enum {
    MOST_KEPT_SUMS_BYTES = 112 << 20 // enough for 100 million events of 100 threads
};

struct kept_sums;
struct measuring;

// They serve the selection's cores and any of its threads, in any range. It must outlive them. Chunks that
// come once the room is used up are not kept. NULL where there is no such room.
struct kept_sums *kept_sums_new(const struct model *model, const struct selection *selection,
                                size_t room_bytes);
void kept_sums_free(struct kept_sums *kept); // accepts NULL

// Adds the first part of the range to the sums, from what is kept where it can, and gives that part's end.
int64_t kept_sums_measure(struct kept_sums *kept, struct measuring *measuring, struct interval range);
