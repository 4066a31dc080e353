// What the events view shares with its command, which streams.
#pragma once

#include "analyzer/events/listing.h"
#include "views/view.h"

extern const struct view events_view;

MUST_CHECK struct ccviz_error *events_listing_open(struct listing *listing, const struct model *model,
                                                   const struct selection *selection,
                                                   const struct arguments *arguments);
