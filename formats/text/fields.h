// Matches an event's text against the layouts in which tools print it. A thread's name may imitate the fields
// around it, so every way to split the text is tried until one fits whole.
#pragma once

#include "formats/text/span.h"

enum field {
    FIELD_END,
    // Any text.
    FIELD_NAME,
    FIELD_OTHER_NAME,
    FIELD_UNUSED_TEXT,
    // One word.
    FIELD_STATE,
    FIELD_FLAGS,
    // Numbers.
    FIELD_TID,
    FIELD_OTHER_TID,
    FIELD_FROM_CORE,
    FIELD_TO_CORE,
    // Numbers that may be negative.
    FIELD_PRIORITY,
    FIELD_OTHER_PRIORITY,
    FIELD_UNUSED_NUMBER,
    FIELD_COUNT,
};

// Fixed text, then a field.
struct step {
    struct span before;
    enum field field;
};

#define STEP(before, field)                                      \
    {                                                            \
        {(before), &(before)[sizeof(before) - 1]}, FIELD_##field \
    }
#define LAYOUT(...) ((const struct step[]){__VA_ARGS__, STEP("", END)})

// Only those that the layout has are set.
struct fields {
    struct span texts[FIELD_TID];
    int64_t numbers[FIELD_COUNT];
};

// `layouts` ends in NULL. Where none fits exactly, longer names and more fields at the end are allowed, as
// vendors' kernels and some tools print them.
bool match_fields(const struct step *const *layouts, struct span text, struct fields *fields);
