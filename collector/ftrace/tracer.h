// The ftrace side of a recording: an instance for each group of events, and a thread that saves its pages.
#pragma once

#include "collector/ftrace/page_reader.h"

struct traced_group {
    struct instance instance;
    struct page_reader *pages;
};

// All zeros is closed.
struct tracer {
    event_group_array groups;
    ARRAY(struct traced_group) traced; // one for each group, the scheduler's first
    struct dat_description description;
};

static inline bool tracer_is_open(const struct tracer *tracer)
{
    return tracer->traced.count;
}

// It starts out disabled. After an error it must still be closed. `buffer_bytes` is for each core's scheduler
// events.
MUST_CHECK struct ccviz_error *tracer_open(struct tracer *tracer, const struct record_options *options,
                                           size_t buffer_bytes, struct trace_facts *facts);
void tracer_close(struct tracer *tracer);

// `alarm` is as for page_reader_start.
MUST_CHECK struct ccviz_error *tracer_start_saving(struct tracer *tracer, struct spool *spool, int alarm);
MUST_CHECK struct ccviz_error *tracer_flush(struct tracer *tracer, const struct core_set *cores);
void tracer_stop_saving(struct tracer *tracer);

void tracer_enable(const struct tracer *tracer, bool enabled);

// Once it is disabled for good: warns of each other group's losses, and reads the texts that events point to.
void tracer_finish(struct tracer *tracer, struct trace_facts *facts);
