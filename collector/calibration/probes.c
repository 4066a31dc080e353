// Times moves and wake-ups between two cores.
#include "collector/calibration/probes.h"

#include "base/units.h"
#include "collector/own_threads.h"
#include "collector/process_tree.h"

#include <math.h>
#include <semaphore.h>
#include <stdatomic.h>

#define FALLING_ASLEEP_NS (50 * NS_PER_US)

enum {
    LINE_BYTES = 64,
    FEWEST_TRIES = 15, // for a figure that counts
    MOST_TRIES = 401,
    CLOCK_NOISE_NS = 200,
};

static int by_value(const void *left, const void *right)
{
    return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

struct measurement measurement_of(int64_t *values_ns, size_t count)
{
    qsort(values_ns, count, sizeof *values_ns, by_value);
    return (struct measurement){count, values_ns[count / 2], values_ns[count * 3 / 4] - values_ns[count / 4]};
}

// The median's 95% interval reaches about 1.57 spreads over the root of the count either way, as a box plot's
// notch does. It must be within a quarter of the median.
bool measurement_is_noisy(struct measurement measurement)
{
    double margin_ns = 1.57 * (double)measurement.spread_ns / sqrt((double)measurement.tries);
    return measurement.tries < FEWEST_TRIES ||
           margin_ns > fmax((double)measurement.median_ns / 4, CLOCK_NOISE_NS);
}

static struct ccviz_error *move_to(unsigned core)
{
    struct core_set only = {0};
    core_set_add(&only, core);
    return affinity_set(0, &only) ? NULL : error_errno("cannot move to core %u", core);
}

// It writes every line once, so that no other cache keeps a copy, in an order that no prefetcher follows: a
// linear congruence of full period.
static int64_t time_pass(volatile uint8_t *set, size_t size_bytes)
{
    size_t lines = size_bytes / LINE_BYTES;
    int64_t start_ns = monotonic_ns();
    for (size_t i = 0, line = 0; i < lines; i++, line = (line * 1664525 + 1013904223) & (lines - 1))
        set[line * LINE_BYTES]++;
    return monotonic_ns() - start_ns;
}

struct ccviz_error *measure_move(struct core_pair cores, size_t size_bytes, int64_t budget_ns,
                                 struct measurement *cost)
{
    AUTO_FREE uint8_t *set = allocate(size_bytes, 1);
    int64_t lost_ns[MOST_TRIES], deadline_ns = monotonic_ns() + budget_ns;
    size_t tries = 0;
    do {
        TRY(move_to(cores.from));
        time_pass(set, size_bytes);
        time_pass(set, size_bytes);
        TRY(move_to(cores.from)); // the same system call, and no move
        int64_t stayed_ns = time_pass(set, size_bytes);
        TRY(move_to(cores.to));
        lost_ns[tries++] = time_pass(set, size_bytes) - stayed_ns;
    } while (tries < MOST_TRIES && monotonic_ns() < deadline_ns);
    *cost = measurement_of(lost_ns, tries);
    cost->median_ns = MAX(cost->median_ns, 0);
    return NULL;
}

struct sleeper {
    sem_t alarm;
    _Atomic(int64_t) woke_ns;
    atomic_bool ends;
};

static void *sleep_and_note(void *context)
{
    struct sleeper *sleeper = context;
    while (!atomic_load(&sleeper->ends))
        if (sem_wait(&sleeper->alarm) == 0)
            atomic_store(&sleeper->woke_ns, monotonic_ns());
    return NULL;
}

// The waker spins, so that its core stays busy and its own wake-up is no part of the figure.
static int64_t time_wake(struct sleeper *sleeper)
{
    int64_t start_ns = monotonic_ns() + FALLING_ASLEEP_NS, now_ns;
    atomic_store(&sleeper->woke_ns, 0);
    while ((now_ns = monotonic_ns()) < start_ns)
        continue;
    sem_post(&sleeper->alarm);
    while (!atomic_load(&sleeper->woke_ns))
        continue;
    return atomic_load(&sleeper->woke_ns) - now_ns;
}

struct ccviz_error *measure_wake(struct core_pair cores, int64_t budget_ns, struct measurement *latency)
{
    struct sleeper sleeper = {0};
    pthread_t thread;
    sem_init(&sleeper.alarm, false, 0);
    TRY(move_to(cores.to)); // the new thread inherits it
    if (!thread_start(&thread, "ccviz-sleeper", sleep_and_note, &sleeper))
        return error_errno("cannot start a thread");
    struct ccviz_error *error = move_to(cores.from);
    int64_t taken_ns[MOST_TRIES], deadline_ns = monotonic_ns() + budget_ns;
    size_t tries = 0;
    while (!error && tries < MOST_TRIES && (!tries || monotonic_ns() < deadline_ns))
        taken_ns[tries++] = time_wake(&sleeper);
    atomic_store(&sleeper.ends, true);
    sem_post(&sleeper.alarm);
    pthread_join(thread, NULL);
    if (!error)
        *latency = measurement_of(taken_ns, tries);
    return error;
}
