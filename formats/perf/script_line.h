// What one line of perf script's output is.
#pragma once

#include "formats/text/head.h"

enum script_line {
    SCRIPT_EVENT, // a sample or a tracepoint
    SCRIPT_RECORD, // "PERF_RECORD_…", from --show-switch-events and its kin; head->rest has what follows that
    SCRIPT_FRAME,
    SCRIPT_OTHER,
};

// What a single line cannot tell, and the file's opening does.
struct script_layout {
    bool timed, has_tid;
    bool tabbed_frames; // so an address after blanks is no frame
    bool headless;      // only stacks, with blank lines between them
};

struct script_layout learn_script_layout(struct span opening);

// `after` is the text that follows the line. Fills in the head for an event or a record.
enum script_line classify_script_line(const struct script_layout *layout, struct span line, struct span after,
                                      struct head *head);

// A switch, fork, exec, exit or loss, in the terms of formats/perf/switches.h. False for any other record.
bool parse_script_record(const struct head *head, struct strings *strings, struct event *event,
                         bool *is_of_core);
