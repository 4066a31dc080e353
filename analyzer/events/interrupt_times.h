// What interrupts took within a selection: by core and name, and from each thread.
#pragma once

#include "analyzer/events/interrupts.h"
#include "analyzer/model/selection.h"

// A part of a piece that lies within the range and one slice.
struct interruption {
    const struct interrupts *interrupts; // of which it is one
    const struct interrupt_piece *piece;
    struct interval during;
    unsigned core;
    uint32_t occupant;
};

// On the selected cores, whichever thread ran. Each core's come in time order. Gives the reader at its end,
// which names the sources; the caller closes it.
MUST_CHECK struct interrupt_reader
interruptions_visit(const struct model *model, const struct selection *selection,
                    void (*visit)(void *context, const struct interruption *interruption), void *context);

// Its tables are "interrupts" and "threads".
MUST_CHECK struct ccviz_error *interrupts_query(const struct model *model, const struct selection *selection,
                                                struct result **result);

// Splits "run_ns" into "own_ns" and "interrupt_ns", in a table whose rows' ids are threads. They are null
// where the trace has no interrupts.
void interrupts_split_running(const struct model *model, const struct selection *selection,
                              struct table *table);
