// For a trace too large to go into a report: finished answers for a few ranges, which the page snaps to.
#pragma once

#include "viewer/report/pack/pack.h"
#include "viewer/server/viewer.h"

// Adds at most `room` bytes. Each view keeps as many rows, lanes and columns as its share holds.
MUST_CHECK struct ccviz_error *add_summaries(struct viewer *viewer, const window_list *ranges, size_t room,
                                             struct buffer *parts);
