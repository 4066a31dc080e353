// A selection as a trace of its own: its events, and what must be known at its start for them to make sense.
#pragma once

#include "analyzer/model/selection.h"
#include "base/spill.h"
#include "formats/read.h"

// Where the user named threads, what becomes of the others' time on a core.
enum other_threads {
    OTHERS_MERGED, // one stand-in for each core runs in their place, so idle time stays true
    OTHERS_IDLE,
};

typedef ARRAY(struct event) event_array;

struct excerpt {
    struct trace_facts facts;
    // On the trace's own clock. First comes what the model knows of the start and of each thread, then the
    // trace's own events in time order.
    event_array told;
    struct spill own;
    uint64_t switch_count;
};

// Reads again the trace that the model was made from, since the model does not keep every event.
MUST_CHECK struct ccviz_error *excerpt_read(struct excerpt *excerpt, const char *path,
                                            const struct read_options *options, const struct model *model,
                                            const struct selection *selection, enum other_threads others);

MUST_CHECK struct ccviz_error *excerpt_replay(const struct excerpt *excerpt,
                                              void (*take)(void *context, const struct event *event),
                                              void *context);
void excerpt_free(struct excerpt *excerpt); // accepts all zeros

#define AUTO_EXCERPT AUTO(excerpt_free)
