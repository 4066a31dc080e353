// A report: the viewer's page and its answers for one selection, in one HTML file that needs nothing else.
#pragma once

#include "viewer/server/viewer.h"

enum {
    MOST_REPORT_BYTES = 4500000
};

// Each view keeps as much detail as its share of `most_bytes` holds, which must be more than the bare page.
MUST_CHECK struct ccviz_error *report_write(struct viewer *viewer, size_t most_bytes, struct buffer *html);
