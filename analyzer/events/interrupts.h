// Which interrupt held each core, and when.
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
    uint64_t unpaired; // entries with no exit, which are left out
};

// Reads a range's interrupts a part at a time, since a large trace's do not fit in memory.
//
//     AUTO_INTERRUPT_READER struct interrupt_reader reader = interrupt_reader_open(model, range);
//     while (interrupt_reader_next(&reader))
struct interrupt_reader {
    // At least those of the part. The sources of all parts so far keep their numbers, until it is closed.
    const struct interrupts *interrupts;
    struct interval part; // the parts tile the range
    const struct model *model;
    int64_t end_ns;
    struct follower *follower;
};

struct interrupt_reader interrupt_reader_open(const struct model *model, struct interval range);
bool interrupt_reader_next(struct interrupt_reader *reader);
void interrupt_reader_close(struct interrupt_reader *reader); // accepts all zeros

#define AUTO_INTERRUPT_READER AUTO(interrupt_reader_close)

// These three read no events.
uint64_t model_interrupt_count(const struct model *model);
bool model_has_interrupts(const struct model *model);
bool model_has_interrupts_of(const struct model *model, enum interrupt_kind kind);

static inline const char *interrupt_name(const struct interrupts *interrupts, uint32_t source)
{
    return strings_text(&interrupts->names, interrupts->sources.items[source].name);
}

NEVER_NULL const interrupt_pieces *interrupts_of_core(const struct interrupts *interrupts, unsigned core);

// The name of the innermost interrupt on that core at that time; NULL where there was none, or none was
// recorded.
const char *interrupt_at(const struct model *model, unsigned core, int64_t time_ns);
