// Turns neutral scheduler events into ring-buffer pages, laid out as a 64-bit kernel would.
#pragma once

#include "events/event.h"
#include "formats/dat/description.h"

void page_encoder_describe(struct dat_description *description);
void page_encoder_begin_format(struct buffer *out, const char *name, unsigned id); // up to its own fields

// One core's pages. All zeros is empty.
struct page_encoder {
    struct buffer pages; // those that are full; the caller may take them at any time
    struct buffer records;
    int64_t page_ns, latest_ns;
    int32_t running_tid;
    struct event loss; // waits for the next record, if its kind is EVENT_LOST
    bool page_follows_loss;
    uint64_t page_lost_events;
};

// False where the kernel has no event that says the same. A loss is taken, and marks the next page.
bool page_encoder_add(struct page_encoder *encoder, const struct event *event, const struct strings *strings);

// A record that is ready, from its common fields on. False where it is too long for a page.
bool page_encoder_add_record(struct page_encoder *encoder, int64_t time_ns, const struct buffer *record);

void page_encoder_end_page(struct page_encoder *encoder);
void page_encoder_free(struct page_encoder *encoder);
