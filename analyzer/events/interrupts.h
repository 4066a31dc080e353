// Which interrupt held each core, and when. Worked out on first use, and kept with the model.
#pragma once

#include "analyzer/model/model.h"

enum interrupt_kind {
    INTERRUPT_DEVICE, // a hard one with an IRQ number, whose affinity can be set
    INTERRUPT_VECTOR, // a hard one of the processor's own: its timer, or a call from another core
    INTERRUPT_SOFT,
};

struct interrupt_source {
    string_id name; // "nvme0q1", "local_timer", "NET_RX"
    int32_t number; // its IRQ, or its vector
    uint32_t kind;  // enum interrupt_kind
};

// A stretch in which one interrupt was the innermost. One that another nested in has several.
struct interrupt_piece {
    int64_t start_ns, end_ns;
    uint32_t source;
    bool begins; // it is its interrupt's first
    uint8_t depth;
};

typedef ARRAY(struct interrupt_piece) interrupt_pieces; // in order, and never overlapping

struct interrupts {
    ARRAY(struct interrupt_source) sources;
    ARRAY(interrupt_pieces) cores; // by number; those beyond the count have none
    struct strings names;
    struct interval covered;
    uint64_t unpaired; // entries with no exit, which are left out
};

bool model_has_interrupts(const struct model *model); // costs nothing
NEVER_NULL const struct interrupts *model_interrupts(const struct model *model);

// At least those of the range. The first short range that is asked for is read without the rest of the trace.
NEVER_NULL const struct interrupts *model_interrupts_in(const struct model *model, struct interval range);

bool model_has_interrupts_of(const struct model *model, enum interrupt_kind kind);

static inline const char *interrupt_name(const struct interrupts *interrupts, uint32_t source)
{
    return strings_text(&interrupts->names, interrupts->sources.items[source].name);
}

NEVER_NULL const interrupt_pieces *interrupts_of_core(const struct interrupts *interrupts, unsigned core);

// The name of the innermost interrupt on that core at that time; NULL where there was none, or none was
// recorded.
const char *interrupt_at(const struct model *model, unsigned core, int64_t time_ns);

// How much of the range interrupts took on that core.
int64_t interrupt_time_ns(const struct interrupts *interrupts, unsigned core, int64_t start_ns,
                          int64_t end_ns);
