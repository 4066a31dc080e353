// The summary's timeline as a bar chart of text.
#pragma once

#include "render/terminal/print.h"

enum {
    TIMELINE_LABEL_COLUMNS = 9 // left of the bars, of which each row of the table has one
};

// Of utilization, or of samples where that is unknown. Prints nothing of a table with no rows.
void print_timeline(struct buffer *out, const struct table *timeline, const struct terminal *terminal);
