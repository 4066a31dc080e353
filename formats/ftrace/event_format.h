// An event's name, id and fields, from the text of its `format` file.
#pragma once

#include "base/error.h"

struct tep_handle;
struct tep_event;
struct tep_format_field;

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

// The event belongs to the parser, and has no print format. Where the text is damaged, it has the fields
// before the damage; it is NULL without a name and an id.
struct tep_event *event_format_parse(struct tep_handle *parser, const char *text);

struct field event_format_place(const struct tep_format_field *field); // FIELD_ABSENT for NULL or nonsense

// The size of `commit` in the text of header_page; 0 where it does not say.
size_t event_format_commit_size(const char *text);

NEVER_NULL struct tep_handle *event_parser_new(void); // tep_free frees it
