// What hovering over a track tells.
#pragma once

#include "views/tracks/kinds.h"

// Adds a line to a tooltip. Its first is the title, and has no label. Names in it may be any bytes.
void tooltip_line(struct buffer *tooltip, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

void tooltip_thread(struct buffer *tooltip, const char *label, const struct model *model, uint32_t thread);

// "Length", "Start" and "End".
void tooltip_times(struct buffer *tooltip, int64_t start_ns, int64_t end_ns);

// The columns that one hover covers, so that all lanes together keep to the request's number. 0 for none.
size_t hover_width(const struct chart_builder *builder);

struct band_describer {
    // Of one band that fills its columns alone, from this time on.
    void (*whole)(const struct chart_builder *builder, const struct track *track, uint32_t id,
                  int64_t time_ns, struct buffer *tooltip);
    // Of one band's share in columns that have several; NAN where it stands for many.
    void (*part)(const struct chart_builder *builder, const struct track *track, uint32_t id, double share,
                 struct buffer *tooltip);
};

// A hover for each run of columns that is wide enough to point at, and for the columns between them.
void hover_bands(const struct chart_builder *builder, struct track *track, struct band_describer describer);

// The mean of a counter's values, by column, followed by `unit`.
void hover_counter(const struct chart_builder *builder, struct track *track, const double *values,
                   int decimals, const char *unit);
