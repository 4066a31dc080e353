// Chooses the spans that a track has room for: the longest. It takes any number, in any order, and holds only
// a few for each column.
#pragma once

#include "views/tracks/kinds.h"

struct offered_span {
    int64_t start_ns, end_ns;
    bool is_moment;
    uint32_t thread;
    uint64_t subject; // whatever tells the builder which one this is
};

struct span_picker {
    const struct chart *chart;
    unsigned rows;             // for spans; moments get one more
    struct offered_span *kept; // for each cell of columns, the longest that start in it, then a moment
    uint8_t *counts;           // of the spans kept in each cell
    uint64_t *moments;         // offered in each cell
    size_t offered, moment_count;
};

struct span_picker span_picker_new(const struct chart *chart, unsigned rows);
void span_picker_free(struct span_picker *picker);

#define AUTO_SPAN_PICKER AUTO(span_picker_free)

void span_offer(struct span_picker *picker, const struct offered_span *span); // ignores one out of range

// Sets a chosen span's name, colour and tooltip.
typedef void span_describer(const void *context, const struct offered_span *offered, struct track_span *span);

// Adds a track of the chosen spans to the list, and returns it. NULL, and no track, where none was offered.
struct track *span_track_add(const struct chart_builder *builder, track_list *list, const char *name,
                             const struct span_picker *picker, span_describer *describe, const void *context);
