// What a trace.dat says about its pages: their layout, and the formats of the events in them.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "base/cursor.h"

struct event_format {
    char *system, *text;
};

// All zeros is empty. It owns its texts.
struct dat_description {
    uint32_t page_size;
    char *header_page, *header_event;
    ARRAY(struct event_format) formats;
    ARRAY(char *) buffer_names;      // of a recording's buffers after the scheduler's
    char *kallsyms, *printk_formats; // what events' addresses stand for; may be NULL, and are not packed
};

void dat_description_add_format(struct dat_description *description, const char *system, const char *text);
size_t dat_description_commit_size(const struct dat_description *description); // the kernel's long

// The contents of the two sections that hold a description.
void dat_description_write_headers(const struct dat_description *description, struct buffer *out);
void dat_description_write_formats(const struct dat_description *description, struct buffer *out);

// As one run of bytes, for a recorder's spool. Unpacking gives false where they are damaged.
void dat_description_pack(const struct dat_description *description, struct buffer *out);
MUST_CHECK bool dat_description_unpack(struct dat_description *description, const struct buffer *packed);

void dat_description_free(struct dat_description *description);
