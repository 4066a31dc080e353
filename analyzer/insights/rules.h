// What the rules behind Top Insights share. A rule is a function of an analysis, and one line in insights.c.
// docs/insights.md lists each rule's thresholds for users.
#pragma once

#include "analyzer/model/tally.h"
#include "analyzer/threads/threads_view.h"
#include "analyzer/waits/locks.h"
#include "analyzer/waits/rounds.h"
#include "base/buffer.h"
#include "base/units.h"

enum {
    MOST_OF_ONE_RULE = 3,           // the rest are only counted
    WINDOWS = 100,                  // into which the range is cut, to tell when something happened
    LEAST_COST_NS = 20 * NS_PER_MS, // less than this is not worth a reader's time
};

// A cost spread over the windows.
struct history {
    int64_t ns[WINDOWS];
    int64_t total_ns;
};

struct analysis {
    const struct model *model;
    const struct selection *selection;
    int64_t recorded_ns; // the range without its pauses
    struct selection_times times;
    struct tally *tallies;
    struct state_column *windows; // the selected threads' states in each
    struct wait_lookup lookup;
    struct lock_set locks;
    struct teamwork teamwork; // empty unless the selection is a program
    struct history throttled;
    int64_t program_start_ns;
    int64_t program_ns; // the part of recorded_ns from the program's first running to its last
};

struct interval window_interval(const struct analysis *analysis, size_t first, size_t count);
void history_add(struct history *history, const struct analysis *analysis, struct interval during,
                 int64_t cost_ns);
struct interval history_worst(const struct history *history, const struct analysis *analysis);

struct suspect {
    uint32_t thread;
    int64_t weight;
};

// Its strings and suspects pass to insight_list_add.
struct insight {
    const char *rule; // NULL for the one now running
    char *title, *evidence, *advice;
    int64_t cost_ns;
    struct interval when;
    const char *view;
    ARRAY(struct suspect) threads; // that the command selects; the heaviest few are kept
    int32_t pid;                   // stands for them where they are a whole process; otherwise 0
    char *cores;
    const char *function;
    char *zoom; // in the command, in place of `when` and the threads: "mark:request#slowest"
    bool all;   // the command needs --all
};

struct insight_list {
    const char *rule; // the one now running
    ARRAY(struct ruled_insight {
        const char *rule;
        struct insight is;
        size_t order;
    }) all;
};

void insight_list_add(struct insight_list *insights, struct insight insight);
bool insight_list_has(const struct insight_list *insights, const char *rule);

// Sorts its threads, the heaviest first, and names them: "a (412), b (413) and 2 more".
char *insight_name_threads(struct insight *insight, const struct model *model);

static inline double percent_of(int64_t part, int64_t whole)
{
    return 100.0 * part / MAX(whole, 1);
}

#define each_listed_thread(thread, analysis)                                                  \
    for (uint32_t thread = FIRST_THREAD; thread < (analysis)->model->threads.count; thread++) \
        if ((analysis)->times.threads[thread].listed)

#define analysis_walk(analysis, thread) \
    state_walk((analysis)->model, thread, (analysis)->selection->start_ns, (analysis)->selection->end_ns)

static inline bool analysis_counts_wait(const struct analysis *analysis, const struct stretch *stretch)
{
    return stretch_is_wait(stretch) && shown_state(analysis->selection, stretch) != STATE_ELSEWHERE;
}

static inline struct interval stretch_interval(const struct stretch *stretch)
{
    return (struct interval){stretch->start_ns, stretch->end_ns};
}

// Visits the stretches of these threads over the analysis's range.
void analysis_scan(const struct analysis *analysis, const struct suspect *threads, size_t count,
                   stretch_visitor *visit, void *context);

// Whether a cost counts beside the range, and beside this much running.
bool analysis_is_much(const struct analysis *analysis, int64_t cost_ns, int64_t run_ns);

// Adds ", chiefly in f": the user's function that most sets the samples on `part`'s path apart from the rest.
void add_telling_function(struct buffer *words, const struct analysis *analysis, struct selection *part);

bool is_recorder(const struct model *model, uint32_t thread);

struct history throttling_history(const struct analysis *analysis);
bool analysis_is_throttled(const struct analysis *analysis);

// A whole machine has no phases, and no side to take.
static inline bool analysis_has_program(const struct analysis *analysis)
{
    return selection_is_program(analysis->model, analysis->selection);
}

// The waiting for a lock, without the part that overlaps its longest wait: that may be a single stall.
struct wait_total lock_steady_waits(const struct analysis *analysis, const struct lock *lock);
bool is_lock_contention(const struct analysis *analysis, struct wait_total steady);

// Long waits that were probably for a lock, though no stack says so: a thread that timers or other processes
// usually wake was blocked once until a sibling woke it, and that sibling had waited likewise.
void visit_likely_lock_stalls(const struct analysis *analysis, int64_t least_ns,
                              void (*visit)(void *context, const struct untold_wait *wait), void *context);

// Says what the rules looked at, and what the trace kept them from seeing.
void describe_coverage(struct result *result, const struct analysis *analysis, bool all_clear);

typedef void rule_function(const struct analysis *analysis, struct insight_list *insights);

rule_function find_noisy_neighbour, find_recorder_overhead;                                   // neighbours.c
rule_function find_idle_cores, find_throttling;                                               // waiting.c
rule_function find_pinned_together, find_smt_siblings;                                        // pinning.c
rule_function find_bouncing, find_far_wakers;                                                 // travel.c
rule_function find_oversubscription, find_serial_phase, find_steal_time, find_interrupt_time; // demand.c
rule_function find_heavy_interrupts;                                                          // interrupts.c
rule_function find_stalls;                                                                    // stalls.c
rule_function find_lock_contention;                                                           // contention.c
rule_function find_likely_contention;                              // likely_locks.c
rule_function find_bottlenecks;                                    // stages.c
rule_function find_round_faults;                                   // teamwork.c
rule_function find_lock_time, find_allocator_time, find_spin_time; // functions.c
