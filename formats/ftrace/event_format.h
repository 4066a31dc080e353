// Where an event's fields are, from the text of its `format` file.
#pragma once

#include "base/error.h"

enum field_form {
    FIELD_ABSENT,
    FIELD_FIXED,    // a number or an array
    FIELD_DATA_LOC, // 16 bits of length and 16 of offset in the record
    FIELD_REL_LOC,  // the same, from the field's end
};

struct field {
    uint16_t offset, size;
    enum field_form form;
};

// The two lines that open every format. False where they are not there. The caller frees the name.
bool event_format_identify(const char *text, char **name, unsigned *id);

// One field for each of the names; a NULL name, or one that the event lacks, gives FIELD_ABSENT.
MUST_CHECK struct ccviz_error *event_format_fields(const char *text, const char *const *names, size_t count,
                                                   struct field *fields);
