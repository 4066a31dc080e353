// The events that go into a report, from which its engine answers any question: all of them where they fit,
// and otherwise those of some windows of time.
#pragma once

#include "viewer/report/report.h"
#include "viewer/report/windows.h"

typedef ARRAY(const char *) name_list;

struct detail_plan {
    struct buffer part;  // empty where no events fit
    window_list windows; // in which the engine's answers are the viewer's
    name_list withheld;  // views that need more of the trace than the report holds
    name_list left_out;  // kinds of kernel event
    bool lacks_events;   // among those is one that the model does not have either
};

void detail_plan_free(struct detail_plan *plan);

#define AUTO_DETAIL_PLAN AUTO(detail_plan_free)

// Each leaves the plan empty where nothing fits in `room` bytes.
MUST_CHECK struct ccviz_error *plan_whole(struct detail_plan *plan, struct viewer *viewer,
                                          const struct trace_source *sources, size_t room);
MUST_CHECK struct ccviz_error *plan_windows(struct detail_plan *plan, struct viewer *viewer,
                                            const struct trace_source *sources,
                                            const struct interests *interests, size_t room);
