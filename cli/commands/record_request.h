// What `ccviz record` is asked for, from its flags.
#pragma once

#include "cli/command.h"
#include "collector/launch.h"
#include "collector/placement.h"
#include "collector/record.h"

extern const struct flag record_flags[];

// All zeros is empty.
struct recording_request {
    struct record_options options;
    struct record_target target; // a program has no pid yet
    struct account account;
    struct placement placement;
    struct core_set recorder_cores; // empty where any will do
    char *cgroup;
    text_array counted;
    ARRAY(struct event_request) events;
};

MUST_CHECK struct ccviz_error *recording_request_parse(struct recording_request *request,
                                                       const struct arguments *arguments);
void recording_request_free(struct recording_request *request);
