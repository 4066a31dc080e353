// Cuts a ring-buffer page to a stretch of time.
#pragma once

#include "formats/ftrace/page.h"

struct page_contents {
    uint64_t events, lost_events;
    bool follows_uncounted_loss;
};

// Leaves the records from since_ns to until_ns, both included. The page is in this machine's byte order.
struct page_contents page_trim(const struct page_layout *layout, uint8_t *bytes, int64_t since_ns,
                               int64_t until_ns);
