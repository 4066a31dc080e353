// Runs a view as a command, for the few commands that add something to theirs.
#pragma once

#include "cli/traces.h"
#include "views/view.h"

// Asks the view of a trace that is open, then draws and prints the answer as the flags say.
MUST_CHECK struct ccviz_error *view_show(const struct view *view, const struct opened_trace *trace,
                                         const struct arguments *arguments);
