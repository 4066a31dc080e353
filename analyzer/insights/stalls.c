// The rule on single long delays, each with the chain of threads that caused it.
//
// An idle thread also blocks for long. So a delay counts only where it cannot be idleness: within a marked
// span, on a contended lock, on the disk, or waiting for a core.
#include "analyzer/insights/rules.h"
#include "analyzer/marks/marks.h"
#include "analyzer/waits/chain.h"

enum {
    LEAST_SPAN_NS = 50 * NS_PER_MS,
    LEAST_WAIT_NS = 100 * NS_PER_MS, // for a lock or a core
    LEAST_IO_NS = 250 * NS_PER_MS,
    LEAST_TIMES_USUAL = 10,
    LEAST_USUAL_COUNT = 5, // from which the usual length is known
};

struct stall {
    struct trail trail;
    char *title;
    char *zoom;
};

typedef ARRAY(struct stall) stall_list;

static int64_t length_ns(struct interval interval)
{
    return interval.end_ns - interval.start_ns;
}

static void add_slow_spans(stall_list *stalls, const struct analysis *analysis)
{
    const struct model *model = analysis->model;
    AUTO_ARRAY mark_summaries summaries = marks_summarize(model, analysis->selection);
    array_each (marks, &summaries) {
        const struct mark *span = &marks->longest;
        struct interval during = {span->start_ns,
                                  MIN(span->end_ns, model->threads.items[span->thread].died_ns)};
        int64_t ns = length_ns(during);
        if (span->thread < FIRST_THREAD || marks->count < LEAST_USUAL_COUNT || ns < LEAST_SPAN_NS ||
            ns / LEAST_TIMES_USUAL < marks->median_ns)
            continue;
        const char *name = model_text(model, marks->name);
        array_push(stalls, {{span->thread, during},
                            string_format("One '%s' took %s, where the median is %s", name,
                                          format_duration(ns).text, format_duration(marks->median_ns).text),
                            string_format("mark:%s#%zu", name, marks->longest_nth)});
    }
}

static void add_stall(stall_list *stalls, const struct analysis *analysis, uint32_t thread, int64_t start_ns,
                      int64_t ns, const char *on)
{
    start_ns = MAX(start_ns, analysis->selection->start_ns);
    array_push(stalls, {{thread, {start_ns, start_ns + ns}},
                        string_format("%s stalled for %s%s%s", thread_name(analysis->model, thread),
                                      format_duration(ns).text, on ? ", waiting for " : "", on ?: "")});
}

static void add_lock_waits(stall_list *stalls, const struct analysis *analysis)
{
    array_each (lock, &analysis->locks.locks) {
        const struct wait_total *total = &lock->total;
        if (total->max_ns < LEAST_WAIT_NS ||
            !wait_traits[analysis->locks.keys.items[lock->id].kind].is_contention)
            continue;
        struct wait_total steady = lock_steady_waits(analysis, lock);
        if (is_lock_contention(analysis, steady) &&
            total->max_ns / LEAST_TIMES_USUAL < steady.ns / (int64_t)steady.waits)
            continue;
        AUTO_BUFFER struct buffer name = {0};
        lock_add_words(&name, analysis->model, &analysis->locks, lock);
        add_stall(stalls, analysis, total->max_thread, total->max_at_ns, total->max_ns, name.bytes);
    }
}

struct stall_search {
    stall_list *stalls;
    const struct analysis *analysis;
};

static void add_likely_lock_wait(void *context, const struct untold_wait *wait)
{
    const struct stall_search *search = context;
    add_stall(search->stalls, search->analysis, wait->waiter, wait->start_ns, wait->end_ns - wait->start_ns,
              "what may be a lock");
}

struct longest_io {
    struct wait_total total;
    enum wait_kind kind;
};

static void offer_io(struct block_scan *scan, const struct seen_block *block)
{
    struct longest_io *longest = scan->context;
    const struct wait_traits *traits = &wait_traits[block->cause.kind];
    bool is_io = block->cause.kind == WAIT_UNKNOWN ? block->stretch->state == STATE_UNINTERRUPTIBLE
                                                   : !traits->is_voluntary && !traits->is_contention;
    if (!is_io)
        return;
    longest->kind = wait_total_is_outlasted(&longest->total, block) ? block->cause.kind : longest->kind;
    wait_total_add(&longest->total, block);
}

static void add_io_wait(stall_list *stalls, const struct analysis *analysis)
{
    struct selection suspects = *analysis->selection;
    AUTO_FREE bool *threads = suspects.threads = allocate(analysis->model->threads.count, sizeof *threads);
    each_listed_thread (thread, analysis)
        threads[thread] = analysis->times.threads[thread].state_ns[STATE_UNINTERRUPTIBLE] >= LEAST_IO_NS;
    struct longest_io longest = {0};
    blocks_scan(&analysis->lookup.kinds, &suspects, (struct block_scan){LEAST_IO_NS, offer_io, &longest});
    if (longest.total.waits)
        add_stall(stalls, analysis, longest.total.max_thread, longest.total.max_at_ns, longest.total.max_ns,
                  wait_traits[longest.kind].object);
}

// Steady queueing is for the other rules, so this one wait must be most of the thread's waiting.
static void add_core_waits(stall_list *stalls, const struct analysis *analysis)
{
    each_listed_thread (thread, analysis) {
        const struct thread_times *times = &analysis->times.threads[thread];
        const struct latency *latency = &times->latency;
        if (latency->max_ns >= LEAST_WAIT_NS && latency->max_ns > waited_ns(times) / 2 &&
            latency->count >= LEAST_USUAL_COUNT &&
            latency->max_at_ns >= MAX(analysis->selection->start_ns, analysis->program_start_ns))
            add_stall(stalls, analysis, thread, latency->max_at_ns, latency->max_ns, "a core");
    }
}

static const char *advice_on(const struct model *model, const struct step_key *culprit)
{
    if (culprit->state == SEGMENT_RUNNING)
        return "Shorten the work at the chain's end, or do it where nobody waits for it, such as outside the "
               "lock.";
    if (culprit->throttled)
        return "Raise the CPU quota, or run fewer busy threads under it.";
    if (culprit->behind != NO_THREAD && is_recorder(model, culprit->behind))
        return "The recording caused this. Keep it off the program's cores with `ccviz record "
               "--recorder-cores LIST`.";
    if (culprit->state == SEGMENT_WAITING)
        return "The thread at the chain's end lacked a core. Raise its priority, or keep the thread that it "
               "waited "
               "behind off its core. If others wait for its lock, make that PTHREAD_PRIO_INHERIT.";
    if (culprit->state == SEGMENT_UNKNOWN)
        return "The trace lacks what the thread at the chain's end did. Record again with a larger "
               "--buffer-size.";
    if (culprit->kind == WAIT_UNKNOWN)
        return "`ccviz record --why` would say where and why the thread at the chain's end blocked.";
    return "Move the wait at the chain's end to where nobody waits for it: outside the lock, or off the "
           "request's path.";
}

static void tell_stall(const struct analysis *analysis, struct stall *stall, struct insight_list *insights)
{
    AUTO_CHAIN struct chain chain = {0};
    chain_follow(&chain, &analysis->lookup, stall->trail, 0);
    struct buffer evidence = {0};
    chain_tell(&evidence, &chain, " ← ");
    buffer_text(&evidence, ".");
    struct insight insight = {
        .title = STEAL(stall->title),
        .evidence = buffer_steal(&evidence),
        .advice = string_copy(advice_on(analysis->model, chain_culprit(&chain))),
        .cost_ns = length_ns(stall->trail.range),
        .when = stall->trail.range,
        .view = "why",
        .zoom = STEAL(stall->zoom),
    };
    array_push(&insight.threads, (struct suspect){stall->trail.thread});
    insight_list_add(insights, insight);
}

static int spans_then_longest(const void *left, const void *right)
{
    const struct stall *a = left, *b = right;
    return COMPARE(!a->zoom, !b->zoom) ?: COMPARE(length_ns(b->trail.range), length_ns(a->trail.range)) ?: COMPARE(a->trail.thread, b->trail.thread);
}

// One cause holds up many threads at once.
static bool coincide(struct interval a, struct interval b)
{
    struct interval both = {MAX(a.start_ns, b.start_ns), MIN(a.end_ns, b.end_ns)};
    return length_ns(both) > MIN(length_ns(a), length_ns(b)) / 2;
}

void find_stalls(const struct analysis *analysis, struct insight_list *insights)
{
    if (!analysis->model->switch_count)
        return;
    AUTO_ARRAY stall_list stalls = {0};
    add_slow_spans(&stalls, analysis);
    add_lock_waits(&stalls, analysis);
    if (analysis_has_program(analysis)) {
        visit_likely_lock_stalls(analysis, LEAST_WAIT_NS, add_likely_lock_wait,
                                 &(struct stall_search){&stalls, analysis});
        add_io_wait(&stalls, analysis);
        if (!analysis_is_throttled(analysis))
            add_core_waits(&stalls, analysis);
    }
    array_sort(&stalls, spans_then_longest);
    struct interval told[MOST_OF_ONE_RULE];
    size_t count = 0;
    array_each (stall, &stalls) {
        bool is_new = count < COUNT_OF(told);
        for (size_t i = 0; i < count; i++)
            is_new &= !coincide(told[i], stall->trail.range);
        if (is_new) {
            told[count++] = stall->trail.range;
            tell_stall(analysis, stall, insights);
        }
        free(stall->title);
        free(stall->zoom);
    }
}
