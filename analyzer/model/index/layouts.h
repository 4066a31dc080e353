// How each kind of row is laid out, and what values its fields may have. An index may come with someone
// else's trace, so nothing that is read from one is used before it has been checked against these.
#pragma once

#include "analyzer/model/store/store.h"

// What a field's value must stay below.
enum bound {
    UNBOUNDED,
    BOUND_CONSTANT,
    BOUND_TIME,      // within the trace
    BOUND_CORE_TIME, // summed over its cores
    BOUND_CHUNK,
    BOUND_THREAD,
    BOUND_CORE,
    BOUND_STRING,
    BOUND_MODULE,
    BOUND_FUNCTION,
    BOUND_FRAME,
    BOUND_STACK,
    BOUNDS,
};

enum field_coding {
    CODED_PLAIN,
    CODED_OR_NONE, // all ones is allowed too; stored plus one, so that it has no high bytes
    CODED_RISING,  // a time that never falls; stored as the step from the row before
};

struct stored_field {
    uint16_t offset, size;
    uint8_t bound;  // enum bound
    uint8_t coding; // enum field_coding
    uint64_t constant;
};

struct row_layout {
    size_t size;
    const struct stored_field *fields; // ends with one of no size
};

// One of the arrays that the index's head holds whole.
struct stored_array {
    bool in_store; // otherwise in the model
    size_t offset;
    struct row_layout layout;
};

extern const struct row_layout part_layouts[PART_KINDS];
extern const struct row_layout model_layout, part_list_layout, gap_layout, time_layout, byte_layout;
extern const struct stored_array stored_arrays[]; // ends with one of no size

void bounds_of(const struct model *model, uint64_t bounds[BOUNDS]);
bool rows_are_sound(const struct row_layout *layout, const void *rows, size_t count,
                    const uint64_t bounds[BOUNDS]);
