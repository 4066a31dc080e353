// One run of a program, boiled down to what a comparison needs, so that its trace can be let go.
#pragma once

#include "analyzer/compare/figures.h"
#include "analyzer/compare/matching.h"
#include "events/prices.h"

enum thread_figure {
    THREAD_CROSSINGS,
    THREAD_SWITCHES,
    THREAD_CROSS_CORE_PERCENT,
    THREAD_WAIT,
    THREAD_WAIT_P99,
    THREAD_RUNNING,
    THREAD_FIGURE_COUNT,
};

extern const enum figure thread_figures[THREAD_FIGURE_COUNT]; // which figure each is, for one thread

struct run_thread {
    string_id name;
    uint32_t ordinal; // see matching.h
    uint32_t index;   // in its model
    int32_t tid;
    bool active; // it ran, switched or waited in the range
    double figures[THREAD_FIGURE_COUNT];
};

struct run_function {
    string_id name, module;
    double self_percent;
};

enum mark_figure {
    MARK_RATE,
    MARK_MEAN,
    MARK_MEDIAN,
    MARK_P99,
    MARK_MAX,
    MARK_FIGURE_COUNT,
};

struct run_mark {
    string_id name;
    double figures[MARK_FIGURE_COUNT]; // a second, or in ms. Moments have only a rate
};

struct run {
    char *name;
    double figures[FIGURE_COUNT]; // NAN where unknown. The three costs depend on all runs: see verdict.h
    double preempted_ms_per_s;    // the part of the waiting that is known without wake-ups
    struct prices prices;
    bool complete;
    struct strings strings;
    ARRAY(struct run_thread) threads;
    ARRAY(struct run_function) functions; // empty without samples
    ARRAY(struct run_mark) marks;
    ARRAY(char *) warnings;
};

typedef ARRAY(struct run) run_list;

// Each returns the new run, which lasts until the next is added. The first knows no figure yet.
NEVER_NULL struct run *runs_add(run_list *runs, const char *name);
NEVER_NULL struct run *runs_add_trace(run_list *runs, struct compared_trace trace);
void runs_free(run_list *runs);

#define AUTO_RUNS AUTO(runs_free)
