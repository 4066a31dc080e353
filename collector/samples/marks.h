// The recorder's side of <ccviz/marks.h>, which says how marks travel.
#pragma once

#include "events/event.h"

// All zeros invites no one.
struct mark_invitation {
    ARRAY(int) locks;
};

void marks_invite(struct mark_invitation *invitation); // programs make marks from now on
void marks_withdraw(struct mark_invitation *invitation);

// Where a mapping of this path is a mark, fills in the event's kind, detail and name.
bool marks_decode(const char *path, struct strings *strings, struct event *event);
