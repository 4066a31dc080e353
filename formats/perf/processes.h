// The records whose meaning hangs on those before them: forks, execs, mappings, and samples with their
// stacks.
#pragma once

#include "formats/perf/deferred.h"
#include "formats/perf/header.h"
#include "formats/perf/switches.h"
#include "symbols/symbols.h"

// Start from {header, switches, deferred}.
struct perf_processes {
    const struct perf_header *header;
    struct perf_switches *switches;
    const struct deferred_chains *deferred;
    uint64_t unfinished_stacks; // whose deferred frames never came
    struct symbols *symbols;    // NULL where no stack is wanted
    word_list callchain, registers;
};

void perf_processes_want_stacks(struct perf_processes *processes);

// Both take identified records in time order, and emit what they mean. `kind` is EVENT_SAMPLE or
// EVENT_WAIT_STACK.
void perf_processes_take(struct perf_processes *processes, const struct perf_record *record);
void perf_processes_take_stack(struct perf_processes *processes, struct perf_record *record,
                               enum event_kind kind);

void perf_processes_free(struct perf_processes *processes);
