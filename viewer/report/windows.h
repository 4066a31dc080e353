// Where a report of a large trace keeps full detail: in the command line's range, and around the insights.
#pragma once

#include "viewer/report/pack/pack.h"
#include "viewer/server/viewer.h"

struct interests {
    struct interval whole, given; // of all the traces
    window_list insights;         // the most costly first; they may overlap
};

struct interests interests_find(struct viewer *viewer); // the caller frees the insights

// Windows of about this length in all. Those for a shorter length lie within those for a longer.
window_list windows_choose(const struct interests *interests, int64_t total_ns);

// A little wider, so that what begins just outside a window is known in full too.
window_list windows_with_margins(const window_list *windows);
