// Makes a trace of what a spool holds.
#pragma once

#include "collector/recording/spool.h"
#include "formats/dat/description.h"
#include "formats/dat/own_sections.h"

struct assembly {
    const char *path;
    uid_t owner; // 0 keeps it
    gid_t group;
    struct spool *spool;
    struct trace_facts *facts;
    const struct dat_description *description; // of the pages; NULL where there are none
    struct own_reader *sections; // gives the other events; with NULL they are the spool's BLOCK_EVENTS
    const uint32_t *stack_ids;   // what their stacks have become; may be NULL
    int64_t last_ns;             // keep only so much; 0 is all
    struct progress *progress;
};

// Whether a trace could be put at that path, as far as can be told beforehand.
MUST_CHECK struct ccviz_error *assembly_check_path(const char *path);

// The trace appears whole or not at all, for its owner's eyes only. An earlier one becomes PATH.old. Fills in
// what the outcome says of the file.
MUST_CHECK struct ccviz_error *assemble_trace(const struct assembly *assembly,
                                              struct record_outcome *outcome);
