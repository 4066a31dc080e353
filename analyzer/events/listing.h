// The events that a selection, names and a condition choose, one at a time.
#pragma once

#include "analyzer/events/condition.h"
#include "analyzer/events/lives.h"
#include "analyzer/model/selection.h"
#include "events/log/cursor.h"

struct listing_request {
    struct text_list names;      // globs, each perhaps several with commas; none means all
    struct text_list conditions; // all must hold
};

struct listing {
    const struct model *model;
    const struct selection *selection;
    const struct event_log *log;
    bool *types;
    ARRAY(struct condition *) conditions;
    struct lives lives;
    struct event_cursor *cursor;
    uint32_t thread;            // of the event last given: see lives_find
    uint64_t of_other_programs; // left out so far, for want of --all
    bool met_loss;
};

MUST_CHECK struct ccviz_error *listing_check(const struct listing_request *request); // needs no trace

// Start from all zeros, and close it whether or not this fails.
MUST_CHECK struct ccviz_error *listing_open(struct listing *listing, const struct model *model,
                                            const struct selection *selection,
                                            const struct listing_request *request);
const struct kernel_event *listing_next(struct listing *listing); // NULL at the end
void listing_close(struct listing *listing);

#define AUTO_LISTING AUTO(listing_close)

// The fields and warnings that go with the events given so far.
NEVER_NULL struct result *listing_result(const struct listing *listing);

// Uses up the listing. A row for each kind: its name, system, count and fields.
NEVER_NULL struct table *listing_count(struct listing *listing);

// Adds what keeps a result that was made from the log from being complete.
void warn_of_log(const struct model *model, struct result *result);
