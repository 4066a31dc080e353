// Walks the records of one ring-buffer page, checking every length against the page.
#pragma once

#include "base/cursor.h"

struct page_layout {
    size_t size;
    size_t commit_size;
    bool swapped;
};

struct page {
    const uint8_t *at, *end;
    uint64_t time; // of the latest record, in the clock's own units
    bool swapped;
    bool damaged;
    bool follows_loss;
    uint64_t lost_events; // 0 where the page does not say how many
};

enum {
    RECORD_LONG = 0, // 1 to 28 give the payload's length in words
    RECORD_PADDING = 29,
    RECORD_TIME_EXTEND = 30,
    RECORD_TIME_STAMP = 31,
    RECORD_TYPE_BITS = 5,
    RECORD_DELTA_BITS = 27,
    RECORD_STAMP_BITS = 59,
};

#define COMMIT_LENGTH ((UINT64_C(1) << 27) - 1)
#define COMMIT_LOSS_COUNTED (UINT64_C(1) << 30)
#define COMMIT_FOLLOWS_LOSS (UINT64_C(1) << 31)

// `size` is the layout's, or less for the last page of a cut file.
static inline struct page page_open(const struct page_layout *layout, const uint8_t *bytes, size_t size)
{
    struct cursor in = cursor_over(bytes, size, layout->swapped);
    struct page page = {.time = cursor_u64(&in), .swapped = layout->swapped};
    uint64_t commit = cursor_uint(&in, layout->commit_size);
    struct cursor records = cursor_take(&in, commit & COMMIT_LENGTH);
    page.damaged = in.overran;
    page.at = records.at;
    page.end = in.overran && size == layout->size ? records.at : records.end;
    page.follows_loss = commit & COMMIT_FOLLOWS_LOSS && !page.damaged;
    if (page.follows_loss && commit & COMMIT_LOSS_COUNTED)
        page.lost_events = cursor_uint(&in, layout->commit_size);
    return page;
}

// The next event's payload, with page->time set to its time. NULL at the page's end, or at damage.
ALWAYS_INLINE const uint8_t *page_next(struct page *page, size_t *size)
{
    bool big_endian = page->swapped != HOST_IS_BIG_ENDIAN;
    while (page->end - page->at >= 4) {
        // Each record gives the place of the next, so none is fetched ahead unasked.
        __builtin_prefetch(page->at + 2048);
        uint32_t word = load_uint(page->at, 4, page->swapped);
        unsigned type = big_endian ? word >> RECORD_DELTA_BITS : word & ((1 << RECORD_TYPE_BITS) - 1);
        uint64_t delta = big_endian ? word & ((1 << RECORD_DELTA_BITS) - 1) : word >> RECORD_TYPE_BITS;
        const uint8_t *body = page->at + 4;
        size_t left = page->end - body, length = type * 4, skipped = 0;
        if (__builtin_expect(type == RECORD_LONG || type >= RECORD_PADDING, false)) {
            if (type == RECORD_PADDING && !delta)
                return NULL;
            uint64_t extra = left >= 4 ? load_uint(body, 4, page->swapped) : 0;
            length = type >= RECORD_TIME_EXTEND ? 4 : MAX((extra + 3) & ~UINT64_C(3), 4);
            skipped = 4;
            if (type >= RECORD_TIME_EXTEND)
                delta += extra << RECORD_DELTA_BITS;
            if (type == RECORD_TIME_STAMP)
                page->time = page->time >> RECORD_STAMP_BITS << RECORD_STAMP_BITS;
        }
        if (length > left) {
            page->damaged = true;
            return NULL;
        }
        page->time += delta;
        page->at = body + length;
        if (type < RECORD_PADDING) {
            *size = length - skipped;
            return body + skipped;
        }
    }
    return NULL;
}
