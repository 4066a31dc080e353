// Insights for the eye. Their rows are prose, so each becomes a short numbered paragraph.
#pragma once

#include "render/terminal/print.h"

// With its title; says so where there are none.
void print_insights(struct buffer *out, const struct table *insights, const struct terminal *terminal);
