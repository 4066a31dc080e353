// What the kernel is asked to report, given the user's options and what it allows.
#pragma once

#include "collector/samples/streams.h"

#define READ_FORMAT_LOST (1U << 4) // PERF_FORMAT_LOST, which older headers lack

// Every record has these: a sample at its start, the others at their end.
struct record_origin {
    int32_t pid, tid;
    int64_t time_ns;
    uint64_t event_id;
};

struct record_origin record_origin(const struct perf_event_header *record);

// Fills in the streams. False, with errno set, where no perf event at all may be opened.
MUST_CHECK bool attributes_choose(const struct sampler_options *options,
                                  struct stream streams[static STREAM_KINDS]);

bool attributes_are_allowed(struct perf_event_attr attributes); // on the caller itself; else errno says why
