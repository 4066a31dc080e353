// Cuts a ring-buffer page to a stretch of time.
#include "collector/recording/page_trim.h"

static void store_long(const struct page_layout *layout, uint8_t *at, uint64_t value)
{
    uint32_t narrow = value;
    memcpy(at, layout->commit_size == sizeof narrow ? (void *)&narrow : &value, layout->commit_size);
}

// `first` and `last` are the page as it stood before the first record to keep, and after the last.
static void rewrite(const struct page_layout *layout, uint8_t *bytes, const struct page *first,
                    const struct page *last)
{
    uint8_t *records = bytes + sizeof first->time + layout->commit_size, *end = bytes + layout->size;
    size_t length = last->at - first->at;
    memmove(records, first->at, length);
    memset(records + length, 0, end - records - length);
    if (first->lost_events)
        store_long(layout, records + length, first->lost_events);
    memcpy(bytes, &first->time, sizeof first->time);
    store_long(layout, bytes + sizeof first->time,
               length | (first->follows_loss ? COMMIT_FOLLOWS_LOSS : 0) |
                   (first->lost_events ? COMMIT_LOSS_COUNTED : 0));
}

struct page_contents page_trim(const struct page_layout *layout, uint8_t *bytes, int64_t since_ns,
                               int64_t until_ns)
{
    struct page page = page_open(layout, bytes, layout->size), first = page, last = page;
    uint64_t kept = 0;
    bool is_cut = false;
    for (size_t size; page_next(&page, &size);) {
        if ((int64_t)page.time > until_ns) {
            is_cut = true;
            break;
        }
        if (!kept && (int64_t)page.time < since_ns) { // so what was lost before it is of no account either
            is_cut = true;
            first = (struct page){.at = page.at, .time = page.time};
        } else {
            kept++;
        }
        last.at = page.at;
    }
    if (is_cut && kept)
        rewrite(layout, bytes, &first, &last);
    if (!kept)
        return (struct page_contents){0};
    return (struct page_contents){kept, first.lost_events, first.follows_loss && !first.lost_events};
}
