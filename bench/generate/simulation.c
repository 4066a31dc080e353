// A made-up busy server.
#include "bench/generate/simulation.h"

#include "base/units.h"

enum {
    FIRST_TID = 1000,
    CORE_EVENT_APART_NS = 30000,
    MOVED_PERCENT = 39,     // of wake-ups
    PREEMPTED_PERCENT = 30, // of switches with another thread queued
    WAKE_PERCENT = 31,      // of turns
};

static uint32_t pick(struct simulation *simulation, uint32_t limit)
{
    return (hash_mix(hash_mix(++simulation->random, 1), 2) >> 32) * limit >> 32;
}

void simulation_start(struct simulation *simulation, unsigned cores, unsigned threads)
{
    static const char *const pools[] = {"worker", "io", "rpc-handler", "gc"};
    *simulation = (struct simulation){.now_ns = 1000 * NS_PER_S};
    for (unsigned core = 0; core < cores; core++) {
        AUTO_FREE char *name = string_format("swapper/%u", core);
        array_push(&simulation->cores, {.idle_name = strings_intern(&simulation->strings, name)});
    }
    array_extend(&simulation->threads, 1);
    for (unsigned i = 0; i < threads; i++) {
        AUTO_FREE char *name =
            string_format("%s-%u", pools[i % COUNT_OF(pools)], (unsigned)(i / COUNT_OF(pools)));
        array_push(&simulation->sleepers, simulation->threads.count);
        array_push(&simulation->threads, {FIRST_TID + i, strings_intern_part(&simulation->strings, name, 15),
                                          i % MAX(cores, 1), NO_CORE});
    }
}

static void enqueue(struct simulation *simulation, uint32_t thread)
{
    struct simulated_core *core = &simulation->cores.items[simulation->threads.items[thread].core];
    simulation->threads.items[thread].next = 0;
    *(core->first_queued ? &simulation->threads.items[core->last_queued].next : &core->first_queued) = thread;
    core->last_queued = thread;
}

static struct event wake(struct simulation *simulation, unsigned core)
{
    uint32_t *sleeper = &simulation->sleepers.items[pick(simulation, simulation->sleepers.count)],
             index = *sleeper;
    *sleeper = simulation->sleepers.items[--simulation->sleepers.count];
    const struct simulated_thread *thread = &simulation->threads.items[index];
    if (pick(simulation, 100) < MOVED_PERCENT && simulation->cores.count > 1)
        simulation->woken = index;
    else
        enqueue(simulation, index);
    return (struct event){simulation->now_ns,
                          EVENT_WAKE,
                          WAKE_WAKING,
                          core,
                          thread->tid,
                          thread->name,
                          .other_tid = simulation->threads.items[simulation->cores.items[core].running].tid};
}

static struct event migrate(struct simulation *simulation, unsigned core)
{
    struct simulated_thread *thread = &simulation->threads.items[simulation->woken];
    unsigned from = thread->core, cores = simulation->cores.count;
    thread->core =
        (from + 1 + pick(simulation, MIN(cores - 1, 1U << pick(simulation, 6)))) % cores; // mostly near
    thread->migrations++;
    enqueue(simulation, simulation->woken);
    simulation->woken = 0;
    return (struct event){simulation->now_ns, EVENT_MIGRATE,          0, core, thread->tid, thread->name,
                          .from_core = from,  .to_core = thread->core};
}

static struct event switch_core(struct simulation *simulation, unsigned number)
{
    struct simulated_core *core = &simulation->cores.items[number];
    uint32_t leaving = core->running, coming = core->first_queued;
    struct simulated_thread *prev = &simulation->threads.items[leaving],
                            *next = &simulation->threads.items[coming];
    bool preempted = !leaving || (coming && pick(simulation, 100) < PREEMPTED_PERCENT);
    core->running = coming;
    if (coming) {
        core->first_queued = next->next;
        next->cross_core_switches += next->left_core != NO_CORE && next->left_core != number;
    }
    if (leaving) {
        prev->switches++;
        prev->left_core = number;
        if (preempted)
            enqueue(simulation, leaving);
        else
            array_push(&simulation->sleepers, leaving);
    }
    return (struct event){simulation->now_ns,
                          EVENT_SWITCH,
                          preempted ? LEFT_PREEMPTED : LEFT_SLEEPING,
                          number,
                          prev->tid,
                          leaving ? prev->name : core->idle_name,
                          .other_tid = next->tid,
                          .other_name = coming ? next->name : core->idle_name};
}

struct event simulation_next(struct simulation *simulation)
{
    simulation->now_ns += 1 + pick(simulation, 2 * CORE_EVENT_APART_NS / simulation->cores.count);
    for (;;) {
        unsigned number = pick(simulation, simulation->cores.count);
        const struct simulated_core *core = &simulation->cores.items[number];
        if (simulation->woken)
            return migrate(simulation, number);
        if (pick(simulation, 100) < WAKE_PERCENT && simulation->sleepers.count)
            return wake(simulation, number);
        if (core->running || core->first_queued)
            return switch_core(simulation, number);
    }
}

void simulation_free(struct simulation *simulation)
{
    strings_free(&simulation->strings);
    array_free(&simulation->threads);
    array_free(&simulation->cores);
    array_free(&simulation->sleepers);
}
