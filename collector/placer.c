// Holds a process tree to a placement.
#include "collector/placer.h"

#include "base/units.h"
#include "collector/own_threads.h"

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
    const struct placement_rule *rule;
    int seat;
};

typedef ARRAY(struct held_thread) held_threads;

struct rule_use {
    bool matched;
    uint32_t *sitters; // for each seat
};

struct placer {
    const struct placement *placement;
    struct rule_use *uses; // for each rule
    struct own_masks *masks;
    held_threads held;           // one for each of its tree's threads
    struct ccviz_error *refusal; // the first

    pthread_t thread;
    bool has_thread, stopping;
    pthread_mutex_t lock;
    pthread_cond_t stop_asked;
};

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
    array_each (thread, &placer->masks->tree.threads) {
        uint32_t index = map_get(&by_key, live_thread_key(thread));
        struct held_thread held = {live_thread_key(thread), .seat = NO_SEAT};
        if (index < earlier.count) {
            held = earlier.items[index];
            earlier.items[index].seat = NO_SEAT;
        } else {
            own_masks_note(placer->masks, thread);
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
                own_masks_give_back(placer->masks, thread);
        }
        array_push(&placer->held, held);
    }
    array_each (ended, &earlier)
        leave_seat(placer, ended);
    return changed;
}

static struct core_set cores_for(const struct held_thread *held)
{
    if (held->seat == NO_SEAT)
        return held->rule->cores;
    struct core_set seat = {0};
    core_set_add(&seat, held->rule->seats.items[held->seat]);
    return seat;
}

static void hold(struct placer *placer, const struct held_thread *held, const struct live_thread *thread)
{
    struct core_set wanted = cores_for(held), actual;
    if (affinity_get(thread->tid, &actual) && core_set_equal(&actual, &wanted))
        return;
    if (own_masks_replace(placer->masks, thread, &wanted) || errno == ESRCH || placer->refusal)
        return;
    int cause = errno;
    AUTO_FREE char *list = core_set_format(&wanted);
    placer->refusal = error_new("cannot move thread %d (%s) to cores %s: %s%s", thread->tid, thread->name,
                                list, strerror(cause), cause == EPERM ? "; run as its user, or as root" : "");
}

// Only a thread that has done some work gets a seat, lest sleepers take them all. Unless its rule names it,
// the first to work gets none until there is a second: it may yet count its cores to size a pool.
static bool sweep(struct placer *placer)
{
    process_tree_refresh(&placer->masks->tree);
    bool changed = follow_threads(placer);
    size_t workers = 0;
    array_each (thread, &placer->masks->tree.threads)
        workers += thread->cpu_ticks > 0;
    array_each (held, &placer->held) {
        const struct live_thread *thread = &placer->masks->tree.threads.items[held - placer->held.items];
        if (!held->rule)
            continue;
        if (held->rule->seats.count && held->seat == NO_SEAT && thread->cpu_ticks &&
            (held->rule->names || workers > 1))
            take_seat(placer, held);
        hold(placer, held, thread);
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
    while (placer->masks->tree.threads.count && pause_unless_stopped(placer, pause_ns)) {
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

static struct placer *placer_new(const struct placement *placement, struct own_masks *masks)
{
    struct placer *placer = allocate(1, sizeof *placer);
    *placer = (struct placer){placement, allocate(placement->rules.count, sizeof *placer->uses), masks,
                              .lock = PTHREAD_MUTEX_INITIALIZER, .stop_asked = PTHREAD_COND_INITIALIZER};
    array_each (rule, &placement->rules)
        use_of(placer, rule)->sitters = allocate(rule->seats.count, sizeof(uint32_t));
    sweep(placer);
    return placer;
}

struct placer *placer_start(const struct placement *placement, struct own_masks *masks)
{
    if (!placement->rules.count)
        return NULL;
    struct placer *placer = placer_new(placement, masks);
    start_thread(placer);
    return placer;
}

static void put_placed(struct row_writer *out, const struct live_thread *thread, const char *before,
                       const char *after)
{
    PUT(out, cell_text(thread->name), "name", "Thread Name", COLUMN_TEXT, "its name now");
    PUT(out, cell_int(thread->tid), "tid", "TID", COLUMN_ID, "the thread's id");
    PUT(out, cell_int(thread->pid), "pid", "PID", COLUMN_ID, "its process", COLUMN_DETAIL);
    PUT(out, cell_text(before), "own_cores", "Own Cores", COLUMN_TEXT, "what it had before ccviz placed it");
    PUT(out, cell_text(after), "cores", "Placed On", COLUMN_TEXT, "null where no rule matches it");
}

struct ccviz_error *place_once(const struct placement *placement, struct own_masks *masks,
                               struct result *result)
{
    struct placer *placer = placer_new(placement, masks);
    struct table *table = result_add_table(result, table_new("threads", NULL, NULL, 0));
    put_placed(HEADING_OF(table), NULL, NULL, NULL);
    array_each (held, &placer->held) {
        const struct live_thread *thread = &masks->tree.threads.items[held - placer->held.items];
        struct core_set cores = held->rule ? cores_for(held) : (struct core_set){0};
        AUTO_FREE char *list = held->rule ? core_set_format(&cores) : NULL;
        put_placed(NEW_ROW_OF(table, 0), thread, own_masks_list(masks, thread), list);
    }
    struct ccviz_error *refusal = STEAL(placer->refusal);
    AUTO_ERROR struct ccviz_error *unmatched = placer_stop(&placer);
    if (unmatched)
        result_warn(result, "%s", unmatched->message);
    return refusal;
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
    array_free(&placer->held);
    free(placer);
}

struct ccviz_error *placer_stop(struct placer **stopped)
{
    struct placer *placer = STEAL(*stopped);
    if (!placer)
        return NULL;
    pthread_mutex_lock(&placer->lock);
    placer->stopping = true;
    pthread_cond_signal(&placer->stop_asked);
    pthread_mutex_unlock(&placer->lock);
    placer_await(placer);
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
