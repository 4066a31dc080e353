// Kernel events as lines, for a listing too long to be a table.
#pragma once

#include "analyzer/events/listing.h"

enum listing_format {
    LISTING_TEXT,
    LISTING_CSV,
    LISTING_JSON,
};

struct event_printer;

NEVER_NULL struct event_printer *event_printer_new(const struct listing *listing, enum listing_format format);
void event_printer_free(struct event_printer **freed);

// What goes before the events, each of them as the listing gave it, and what follows them.
void print_listing_start(struct event_printer *printer, struct buffer *out);
void print_listed_event(struct event_printer *printer, struct buffer *out, const struct kernel_event *event);
void print_listing_end(struct event_printer *printer, struct buffer *out, const struct result *result);

// irq=40 name=nvme0q1, or {"irq":40,"name":"nvme0q1"}
void event_fields_text(struct buffer *out, const struct kernel_event *event);
void event_fields_json(struct buffer *out, const struct kernel_event *event);
