// What `view` and `report` share: one trace or two, opened for the viewer.
#pragma once

#include "cli/traces.h"
#include "viewer/server/viewer.h"

struct shown {
    struct opened_trace traces[2];
    struct viewer viewer;
    struct progress *progress; // of the reading; the terminal's bar unless set
};

MUST_CHECK struct ccviz_error *shown_open(struct shown *shown, const struct arguments *arguments);
void shown_close(struct shown *shown);

#define AUTO_SHOWN AUTO(shown_close)
