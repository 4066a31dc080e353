// What a pprof profile's samples refer to: its strings, and its locations as frames.
#pragma once

#include "base/cursor.h"
#include "formats/text/frames.h"

struct pprof_entries {
    ARRAY(struct cursor) messages;
    struct map by_id;
};

// Start from {facts}.
struct pprof_tables {
    struct trace_facts *facts;
    ARRAY(struct span) strings;
    struct pprof_entries mappings, locations, functions;
    ARRAY(uint32_t) frames; // each used location's: a count, then its frames from the innermost
    struct map frames_by_location;
};

void pprof_tables_read(struct pprof_tables *tables, struct cursor profile);

struct span pprof_text(const struct pprof_tables *tables, uint64_t index); // empty where there is none

// A count, then that many frames from the innermost, until the next call. NULL where there is no such
// location.
const uint32_t *pprof_frames(struct pprof_tables *tables, uint64_t location);

void pprof_tables_free(struct pprof_tables *tables);
