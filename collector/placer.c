// Holds a process tree to a placement.
#include "collector/placer.h"

#include "base/units.h"
#include "collector/own_threads.h"
#include "collector/process_tree.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

// It looks often while threads come and go, and seldom once they have settled.
#define SHORTEST_PAUSE_NS (2 * NS_PER_MS)
#define LONGEST_PAUSE_NS (50 * NS_PER_MS)
#define MOST_OWED_NS (3 * NS_PER_S) // of pauses put off, so that a burst of new threads is placed at once

enum {
    PAUSE_PER_WORK = 30, // so that it takes at most a thirtieth of a core, however many threads there are
    NO_SEAT = -1,
};

struct held_thread {
    uint64_t key;
    pid_t tid;
    const struct placement_rule *rule;
    int seat;
    string_id own_cores; // what it had before the placement, or NO_STRING for the root's
};

typedef ARRAY(struct held_thread) held_threads;

struct rule_use {
    bool matched;
    uint32_t *sitters; // for each seat
};

struct placer {
    const struct placement *placement;
    struct rule_use *uses; // for each rule
    struct process_tree tree;
    held_threads held; // one for each of the tree's threads
    struct strings core_lists;
    struct map given_lists; // those that the placer has set
    string_id root_cores;
    struct ccviz_error *refusal; // the first

    pthread_t thread;
    bool has_thread, stopping;
    pthread_mutex_t lock;
    pthread_cond_t stop_asked;
};

static string_id list_id(struct placer *placer, const struct core_set *cores)
{
    AUTO_FREE char *list = core_set_format(cores);
    return strings_intern(&placer->core_lists, list);
}

// NO_STRING where the thread's cores are the placer's doing, directly or by inheritance.
static string_id own_cores_of(struct placer *placer, pid_t tid)
{
    struct core_set cores;
    if (!affinity_get(tid, &cores))
        return NO_STRING;
    string_id list = list_id(placer, &cores);
    return map_get(&placer->given_lists, list) == MAP_ABSENT ? list : NO_STRING;
}

static void give_back(struct placer *placer, const struct held_thread *held)
{
    if (own_cores_of(placer, held->tid))
        return;
    struct core_set cores = {0};
    AUTO_ERROR struct ccviz_error *error =
        core_set_parse(&cores, strings_text(&placer->core_lists, held->own_cores ?: placer->root_cores));
    if (!error)
        affinity_set(held->tid, &cores);
}

static struct rule_use *use_of(const struct placer *placer, const struct placement_rule *rule)
{
    return &placer->uses[rule - placer->placement->rules.items];
}

static void leave_seat(struct placer *placer, struct held_thread *held)
{
    if (held->seat != NO_SEAT)
        use_of(placer, held->rule)->sitters[held->seat]--;
    held->seat = NO_SEAT;
}

static void take_seat(struct placer *placer, struct held_thread *held)
{
    uint32_t *sitters = use_of(placer, held->rule)->sitters;
    held->seat = 0;
    for (size_t seat = 1; seat < held->rule->seats.count; seat++)
        if (sitters[seat] < sitters[held->seat])
            held->seat = (int)seat;
    sitters[held->seat]++;
}

// Brings placer->held in step with the tree. True where a thread is new or has another rule.
static bool follow_threads(struct placer *placer)
{
    AUTO_ARRAY held_threads earlier = placer->held;
    AUTO(map_free) struct map by_key = {0};
    array_each (held, &earlier)
        map_put(&by_key, held->key, held - earlier.items);
    placer->held = (held_threads){0};
    bool changed = false;
    pid_t own_pid = getpid();
    array_each (thread, &placer->tree.threads) {
        uint32_t index = map_get(&by_key, live_thread_key(thread));
        struct held_thread held = {live_thread_key(thread), thread->tid, .seat = NO_SEAT};
        if (index < earlier.count) {
            held = earlier.items[index];
            earlier.items[index].seat = NO_SEAT;
        } else {
            held.own_cores = own_cores_of(placer, thread->tid);
        }
        // The placer's own process is in the tree where the root is a container's init, which adopts it.
        const struct placement_rule *rule =
            thread->pid == own_pid ? NULL : placement_rule_for(placer->placement, thread->name);
        if (index == MAP_ABSENT || rule != held.rule) {
            changed = true;
            leave_seat(placer, &held);
            held.rule = rule;
            if (rule)
                use_of(placer, rule)->matched = true;
            else
                give_back(placer, &held);
        }
        array_push(&placer->held, held);
    }
    array_each (ended, &earlier)
        leave_seat(placer, ended);
    return changed;
}

static void hold(struct placer *placer, const struct held_thread *held, const char *name)
{
    struct core_set wanted = {0}, actual;
    if (held->seat == NO_SEAT)
        wanted = held->rule->cores;
    else
        core_set_add(&wanted, held->rule->seats.items[held->seat]);
    if (affinity_get(held->tid, &actual) && core_set_equal(&actual, &wanted))
        return;
    string_id list = list_id(placer, &wanted);
    if (affinity_set(held->tid, &wanted))
        map_put(&placer->given_lists, list, 0);
    else if (errno != ESRCH && !placer->refusal)
        placer->refusal = error_errno("cannot move thread %d (%s) to cores %s", held->tid, name,
                                      strings_text(&placer->core_lists, list));
}

// Only a thread that has done some work gets a seat, lest sleepers take them all. Unless its rule names it,
// the first to work gets none until there is a second: it may yet count its cores to size a pool.
static bool sweep(struct placer *placer)
{
    process_tree_refresh(&placer->tree);
    bool changed = follow_threads(placer);
    size_t workers = 0;
    array_each (thread, &placer->tree.threads)
        workers += thread->cpu_ticks > 0;
    array_each (held, &placer->held) {
        const struct live_thread *thread = &placer->tree.threads.items[held - placer->held.items];
        if (!held->rule)
            continue;
        if (held->rule->seats.count && held->seat == NO_SEAT && thread->cpu_ticks &&
            (held->rule->names || workers > 1))
            take_seat(placer, held);
        hold(placer, held, thread->name);
    }
    return changed;
}

static bool pause_unless_stopped(struct placer *placer, int64_t pause_ns)
{
    int64_t until_ns = monotonic_ns() + pause_ns;
    struct timespec until = {until_ns / NS_PER_S, until_ns % NS_PER_S};
    pthread_mutex_lock(&placer->lock);
    if (!placer->stopping)
        pthread_cond_clockwait(&placer->stop_asked, &placer->lock, CLOCK_MONOTONIC, &until);
    bool goes_on = !placer->stopping;
    pthread_mutex_unlock(&placer->lock);
    return goes_on;
}

static void *keep_placing(void *context)
{
    struct placer *placer = context;
    int64_t wanted_ns = SHORTEST_PAUSE_NS, pause_ns = wanted_ns, owed_ns = 0;
    while (placer->tree.threads.count && pause_unless_stopped(placer, pause_ns)) {
        int64_t start_ns = thread_cpu_ns();
        wanted_ns = sweep(placer) ? SHORTEST_PAUSE_NS : MIN(wanted_ns * 3 / 2, LONGEST_PAUSE_NS);
        int64_t work_ns = thread_cpu_ns() - start_ns;
        owed_ns = MAX(owed_ns - pause_ns, 0) + PAUSE_PER_WORK * work_ns;
        pause_ns = MAX(wanted_ns, owed_ns - MOST_OWED_NS);
    }
    return NULL;
}

static void start_thread(struct placer *placer)
{
    placer->has_thread = thread_start(&placer->thread, "ccviz-place", keep_placing, placer);
    if (!placer->has_thread && !placer->refusal)
        placer->refusal = error_errno("cannot start the thread that places later threads");
}

struct placer *placer_start(const struct placement *placement, pid_t root)
{
    if (!placement->rules.count)
        return NULL;
    struct placer *placer = allocate(1, sizeof *placer);
    *placer = (struct placer){placement, allocate(placement->rules.count, sizeof *placer->uses),
                              .lock = PTHREAD_MUTEX_INITIALIZER, .stop_asked = PTHREAD_COND_INITIALIZER};
    array_each (rule, &placement->rules)
        use_of(placer, rule)->sitters = allocate(rule->seats.count, sizeof(uint32_t));
    placer->root_cores = own_cores_of(placer, root);
    process_tree_add(&placer->tree, root);
    sweep(placer);
    start_thread(placer);
    return placer;
}

void placer_await(struct placer *placer)
{
    if (!placer || !placer->has_thread)
        return;
    pthread_join(placer->thread, NULL);
    placer->has_thread = false;
}

static void placer_free(struct placer *placer)
{
    array_each (rule, &placer->placement->rules)
        free(use_of(placer, rule)->sitters);
    free(placer->uses);
    process_tree_free(&placer->tree);
    array_free(&placer->held);
    strings_free(&placer->core_lists);
    map_free(&placer->given_lists);
    free(placer);
}

struct ccviz_error *placer_stop(struct placer **stopped, bool restore)
{
    struct placer *placer = STEAL(*stopped);
    if (!placer)
        return NULL;
    pthread_mutex_lock(&placer->lock);
    placer->stopping = true;
    pthread_cond_signal(&placer->stop_asked);
    pthread_mutex_unlock(&placer->lock);
    placer_await(placer);
    if (restore) {
        process_tree_refresh(&placer->tree);
        follow_threads(placer);
        array_each (held, &placer->held)
            if (held->rule)
                give_back(placer, held);
    }
    struct ccviz_error *error = placer->refusal;
    array_each (rule, &placer->placement->rules)
        if (!error && rule->names && !use_of(placer, rule)->matched)
            error =
                error_new("no thread was placed by '%s': `ccviz top -p PID` lists the threads' names, which "
                          "the kernel cuts to 15 bytes",
                          rule->names);
    placer_free(placer);
    return error;
}
