// Scores one period of a live server: by the user's command, by its marks, or by the scheduler's cost.
#pragma once

#include "analyzer/compare/verdict.h"
#include "tuner/metric.h"
#include "tuner/supervisor.h"

#define METRIC_KINDS "counter|gauge"

enum metric_kind {
    METRIC_COUNTER, // its rise each second is the score
    METRIC_GAUGE,   // its value at the period's end
    METRIC_UNTOLD,
};

// With neither a command nor a mark, the score is the scheduler's cost.
struct scorer {
    const char *command;
    const struct metric *metric; // finds the number in what the command prints
    enum metric_kind kind;
    const char *mark; // "mark:request:p99"
    const struct account *account;
    struct judging judging; // a mark sets which way is better
    struct supervisor *supervisor;
    const struct process_tree *tree;
    int64_t period_ns;

    char *name; // of the score, once it is open
};

struct period {
    double score;
    double running; // cores' worth, less what crossings cost; NAN unless the score is the scheduler's cost
};

// Tries the way of scoring once, and finds out whether a metric is a counter.
MUST_CHECK struct ccviz_error *scorer_open(struct scorer *scorer);
MUST_CHECK struct ccviz_error *scorer_run(struct scorer *scorer, struct period *period);
void scorer_wait(struct scorer *scorer, int64_t duration_ns); // or until a signal comes

// Records the server for a while. Close the model with model_free.
MUST_CHECK struct ccviz_error *record_running(pid_t pid, int64_t duration_ns, struct model **model);
