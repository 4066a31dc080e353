// The part of a trace that a view is about: a time range, threads and cores. Every query takes one.
#pragma once

#include "analyzer/model/zoom.h"
#include "base/result.h"

struct text_list {
    const char *const *items;
    size_t count;
};

// As the user words it. All zeros is the whole trace.
struct selection_request {
    const char *zoom;
    bool absolute;
    struct text_list processes; // pids or name globs
    struct text_list threads;   // tids or name globs
    const char *cores;
    bool all;
};

// A stay of one thread on a core.
struct thread_interval {
    int64_t start_ns, end_ns;
    uint32_t thread;
};

struct selection {
    int64_t start_ns, end_ns; // half open; the whole trace ends 1 ns after its last event
    bool *threads;            // by index in model->threads. With `all`, OCCUPANT_IDLE too, for its samples
    struct core_set cores;    // among those that have a row
    bool by_thread;           // the user named threads or processes
    bool by_core;             // the user named cores
    bool all;
    struct zoomed_span span;
    // Samples count only within these intervals, which are in time order: see analyzer/waits/path.h.
    bool on_path;
    ARRAY(struct thread_interval) path;
};

MUST_CHECK struct ccviz_error *
selection_check(const struct selection_request *request); // as far as needs no trace
MUST_CHECK struct ccviz_error *selection_resolve(const struct model *model,
                                                 const struct selection_request *request,
                                                 struct selection *selection);
void selection_free(struct selection *selection);

#define AUTO_SELECTION AUTO(selection_free)

bool selection_path_has(const struct selection *selection, const struct sample *sample);

static inline struct interval selection_range(const struct selection *selection)
{
    return (struct interval){selection->start_ns, selection->end_ns};
}

static inline bool selection_has_sample(const struct selection *selection, const struct sample *sample)
{
    return sample->time_ns >= selection->start_ns && sample->time_ns < selection->end_ns &&
           selection->threads[sample->thread] &&
           (!selection->by_core || core_set_has(&selection->cores, sample->core)) &&
           (!selection->on_path || selection_path_has(selection, sample));
}

// What every view's result starts from: "range", "cores", "complete", and the warnings that bear on the
// selection.
NEVER_NULL struct result *selection_result(const struct model *model, const struct selection *selection);
