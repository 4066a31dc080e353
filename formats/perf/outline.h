// A first walk over a perf.data's records. It learns what kinds there are, and cuts them into pieces whose
// times are known: so pieces can be decoded at once, and put into order with no trust in perf's own rounds.
#pragma once

#include "base/progress.h"
#include "formats/perf/deferred.h"
#include "formats/perf/header.h"
#include "formats/perf/switches.h"

struct perf_piece {
    const struct input *input;
    struct cursor records;
    int64_t earliest_ns; // in it or in any later piece
    int64_t latest_ns;   // in it
};

struct perf_outline {
    ARRAY(struct perf_piece) pieces;
    struct input unpacked; // the records that were compressed
    struct switch_kinds switch_kinds;
    struct deferred_chains deferred;
    uint64_t switch_records, summaries;
    uint64_t lost_records, lost_samples; // two accounts of much the same loss
};

// Also hands the tool's own records to the header, counts each event's samples there, and notes the times.
MUST_CHECK struct ccviz_error *perf_outline_make(struct perf_outline *outline, struct perf_header *header,
                                                 const struct input *input, struct cursor records,
                                                 struct progress *progress);

void perf_outline_free(struct perf_outline *outline);
