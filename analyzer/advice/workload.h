// What the threads did, in the terms in which a placement is written: by name.
#pragma once

#include "analyzer/model/selection.h"

#define BUSY_SHARE 0.5

enum {
    LOAD_WINDOWS = 16
};

// How many cores' worth of work there was in each stretch of the range: running, or preempted.
struct load {
    double in[LOAD_WINDOWS];
};

void load_add(struct load *sum, const struct load *more);
double load_peak(const struct load *load);
double load_mean(const struct load *load);

// The threads whose names differ only in their numbers. Most pools have one thread.
struct pool {
    char *glob;            // matches the names of its threads, and of no other selected thread
    uint32_t a_thread;     // the longest-running
    uint32_t threads;      // that ran
    uint32_t busy_threads; // that kept a core at least half busy
    struct load load;
    struct core_set cores_used;
    int64_t run_ns, preempted_ns, on_slow_cores_ns;
    uint64_t crossings, wakes; // wakes: of its threads
};

// The wake-ups between two pools, or within one.
struct link {
    uint32_t pools[2];
    uint64_t wakes, across_cores, across_caches;
};

struct workload {
    ARRAY(struct pool) pools;
    ARRAY(struct link) links; // the busiest first
    struct load *others;      // by core: what threads that are not selected ran there
    int64_t recorded_ns;
    int32_t fastest; // the capacity of the machine's fastest cores; 0 unless it is hybrid
};

// The selected threads, less the kernel's own, which no placement can move. The caller frees it.
bool *movable_threads(const struct model *model, const struct selection *selection);

void workload_measure(struct workload *workload, const struct model *model,
                      const struct selection *selection);
void workload_free(struct workload *workload);

bool core_is_slow(const struct workload *workload, const struct topology *topology, unsigned core);
