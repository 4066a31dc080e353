// A report: the viewer's page and its answers for one selection, in one HTML file that needs nothing else.
#pragma once

#include "viewer/viewer.h"

enum {
    MOST_REPORT_BYTES = 4500000
};

// The larger the traces, the less detail it keeps, so that it stays within MOST_REPORT_BYTES.
MUST_CHECK struct ccviz_error *report_write(struct viewer *viewer, struct buffer *html);
