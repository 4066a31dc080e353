// A chart in coloured blocks, for a terminal.
#pragma once

#include "render/terminal/print.h"
#include "render/track.h"

size_t terminal_chart_columns(const struct terminal *terminal); // what to build the chart with

// A block's height is the share of its time that was not idle; its colour is that of the largest band.
void print_chart(struct buffer *out, const struct chart *chart, const struct terminal *terminal);
