// Moves an instance's pages to the spool, from a thread of its own, so that no slow work of the recorder's
// makes the kernel lose events.
#pragma once

#include "collector/ftrace/instance.h"
#include "collector/recording/spool.h"

struct page_source {
    const struct instance *instance;
    uint8_t buffer; // as in struct block
    uint32_t page_size;
};

struct page_reader;

// It writes to the eventfd `alarm` where the spool wants a commit early.
MUST_CHECK struct ccviz_error *page_reader_start(const struct page_source *source, struct spool *spool,
                                                 int alarm, struct page_reader **started);

// Adds the cores that are new to it, and moves every event so far, on pages that are not full too.
MUST_CHECK struct ccviz_error *page_reader_flush(struct page_reader *reader, const struct core_set *cores);

void page_reader_stop(struct page_reader **stopped); // accepts NULL
