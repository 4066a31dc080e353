// The recorder's side of <ccviz/marks.h>, which says how marks travel.
#pragma once

#include "collector/samples/mark_areas.h"
#include "events/sink.h"

// All zeros invites no one.
struct marks {
    ARRAY(int) locks;
    struct mark_areas *areas;
    bool tids_differ;              // as in struct sampler_target
    int64_t paused_ns, resumed_ns; // the latest pause
    int64_t invited_ns;
    struct map unread_cause; // by pid: the errno with which its area could not be opened; 0 once it was
};

void marks_invite(struct marks *marks, bool has_launched); // programs make marks from now on
void marks_free(struct marks *marks);

// False where a mapping of this path is no notice. `event` has the mapping's time, core and thread.
bool marks_take_notice(struct marks *marks, const char *path, pid_t pid, struct event event,
                       struct event_sink *sink);
void marks_drain(struct marks *marks, struct event_sink *sink);

// After the last drain: withdraws the invitation, and warns of marks that were lost.
void marks_finish(struct marks *marks, struct trace_facts *facts);
