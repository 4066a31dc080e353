// A rule on interrupts that take much of a busy or pinned thread's time, and the IRQ that brings them.
#include "analyzer/events/interrupt_times.h"
#include "analyzer/insights/rules.h"
#include "base/text.h"

enum {
    LEAST_TAKEN_NS = 2 * NS_PER_MS,
    LEAST_PERCENT_OF_RUNNING = 10,
    LEAST_PERCENT_WITH_NO_IRQ = 30, // a thread's own sends over loopback raise NET_RX too
    BUSY_PERCENT = 25,              // of the range
    PINNED_BUSY_PERCENT = 5,
    RAISED_WITHIN_NS = 100 * NS_PER_US, // of the end of a device's interrupt
};

#define NO_SOURCE UINT32_MAX

// What one thread lost on one core to one cause: a device's IRQ with the soft interrupts that it raises, or
// soft interrupts that no IRQ was seen to raise.
struct loss {
    uint32_t thread, core, cause;
    uint32_t soft; // the soft interrupt that it last raised, or NO_SOURCE
    int64_t count;
    struct history history;
};

struct search {
    const struct analysis *analysis;
    const struct interrupts *interrupts;
    ARRAY(bool) is_steerable; // by source
    struct map raisers;       // by core and soft source: the device that raised it last
    struct map by_place;      // of `losses`
    ARRAY(struct loss) losses;
    bool *is_busy; // by thread
    int64_t *taken_ns;
};

// No affinity moves the timer, the scheduler's balancing or RCU off a busy core.
static bool is_steerable(const struct interrupts *interrupts, uint32_t source)
{
    const char *name = interrupt_name(interrupts, source);
    if (interrupts->sources.items[source].kind != INTERRUPT_SOFT)
        return interrupts->sources.items[source].kind == INTERRUPT_DEVICE && strcmp(name, "IPI") != 0 &&
               !ends_with(name, "timer");
    return !ends_with(name, "TIMER") && strcmp(name, "SCHED") != 0 && strcmp(name, "RCU") != 0;
}

// A soft interrupt runs as the hard one that raised it returns, and may then raise itself again and again.
static uint32_t cause_of(struct search *search, const struct interruption *interruption)
{
    const struct interrupt_piece *piece = interruption->piece,
                                 *first = interrupts_of_core(search->interrupts, interruption->core)->items;
    const struct interrupt_source *sources = search->interrupts->sources.items;
    if (sources[piece->source].kind != INTERRUPT_SOFT)
        return piece->source;
    uint64_t key = map_key(interruption->core, piece->source);
    if (piece->begins && piece > first && sources[piece[-1].source].kind == INTERRUPT_DEVICE &&
        search->is_steerable.items[piece[-1].source] &&
        piece->start_ns - piece[-1].end_ns <= RAISED_WITHIN_NS)
        map_put(&search->raisers, key, piece[-1].source);
    uint32_t raiser = map_get(&search->raisers, key);
    return raiser == MAP_ABSENT ? piece->source : raiser;
}

static void take_interruption(void *context, const struct interruption *interruption)
{
    struct search *search = context;
    const struct interrupt_piece *piece = interruption->piece;
    search->interrupts = interruption->interrupts;
    while (search->is_steerable.count < search->interrupts->sources.count)
        array_push(&search->is_steerable, is_steerable(search->interrupts, search->is_steerable.count));
    if (!search->is_steerable.items[piece->source])
        return;
    uint32_t cause = cause_of(search, interruption), thread = interruption->occupant;
    if (!search->is_busy[thread])
        return;
    uint64_t place = hash_mix(map_key(thread, interruption->core), cause);
    uint32_t index = map_get(&search->by_place, place);
    if (index == MAP_ABSENT) {
        map_put(&search->by_place, place, index = search->losses.count);
        array_push(&search->losses, {thread, interruption->core, cause, NO_SOURCE});
    }
    struct loss *loss = &search->losses.items[index];
    int64_t lost_ns = interruption->during.end_ns - interruption->during.start_ns;
    loss->count += piece->begins && cause == piece->source;
    loss->soft = cause == piece->source ? loss->soft : piece->source;
    history_add(&loss->history, search->analysis, interruption->during, lost_ns);
    search->taken_ns[thread] += lost_ns;
}

static bool is_pinned(const struct analysis *analysis, uint32_t thread)
{
    string_id affinity = analysis->times.threads[thread].affinity;
    struct core_set allowed = {0};
    AUTO_ERROR struct ccviz_error *error =
        affinity ? core_set_parse(&allowed, model_text(analysis->model, affinity)) : NULL;
    return affinity && !error && core_set_count(&allowed) < core_set_count(&analysis->model->rows);
}

static char *advise(const struct interrupts *interrupts, const struct loss *loss)
{
    const struct interrupt_source *source = &interrupts->sources.items[loss->cause];
    if (source->kind == INTERRUPT_DEVICE)
        return string_format(
            "Steer IRQ %d (%s) off core %u by writing other cores to /proc/irq/%d/smp_affinity_list, "
            "and keep irqbalance from moving it back; or move the thread.",
            source->number, interrupt_name(interrupts, loss->cause), loss->core, source->number);
    return string_format(
        "No device's IRQ was seen to raise it on core %u. Look for RPS steering packets there "
        "(/sys/class/net/*/queues/rx-*/rps_cpus), and at /proc/interrupts; traffic over loopback is "
        "handled on its sender's core, and no affinity moves that.",
        loss->core);
}

static void report(const struct search *search, const struct loss *loss, struct insight_list *insights)
{
    const struct analysis *analysis = search->analysis;
    const struct interrupts *interrupts = search->interrupts;
    const struct interrupt_source *source = &interrupts->sources.items[loss->cause];
    int64_t run_ns = analysis->times.threads[loss->thread].state_ns[STATE_RUNNING],
            taken_ns = search->taken_ns[loss->thread];
    bool has_irq = source->kind == INTERRUPT_DEVICE;
    if (taken_ns < LEAST_TAKEN_NS ||
        percent_of(taken_ns, run_ns) < (has_irq ? LEAST_PERCENT_OF_RUNNING : LEAST_PERCENT_WITH_NO_IRQ))
        return;
    const char *name = interrupt_name(interrupts, loss->cause);
    AUTO_BUFFER struct buffer cause = {0};
    if (has_irq)
        buffer_printf(&cause, "IRQ %d (%s)", source->number, name);
    else
        buffer_printf(&cause, "the soft interrupt %s", name);
    if (loss->soft != NO_SOURCE)
        buffer_printf(&cause, " and the %s that it raises", interrupt_name(interrupts, loss->soft));
    struct insight insight = {.cost_ns = taken_ns,
                              .when = history_worst(&loss->history, analysis),
                              .view = "interrupts",
                              .advice = advise(interrupts, loss)};
    array_push(&insight.threads, {loss->thread, taken_ns});
    AUTO_FREE char *who = insight_name_threads(&insight, analysis->model);
    insight.title = string_format("%s shares core %u with heavy interrupts from %s",
                                  thread_name(analysis->model, loss->thread), loss->core, name);
    insight.evidence =
        string_format("Interrupts took %s of the %s that %s%s seems to run (%.0f%%). On core %u, %s went to "
                      "%s, in %s interrupt%s.",
                      format_duration(taken_ns).text, format_duration(run_ns).text, who,
                      is_pinned(analysis, loss->thread) ? ", which is pinned," : "",
                      percent_of(taken_ns, run_ns), loss->core, format_duration(loss->history.total_ns).text,
                      cause.bytes, format_count(loss->count).text, plural(loss->count));
    insight_list_add(insights, insight);
}

static int by_thread_then_time(const void *left, const void *right)
{
    const struct loss *a = left, *b = right;
    return COMPARE(a->thread, b->thread)
               ?: COMPARE(b->history.total_ns, a->history.total_ns) ?: COMPARE(a->core, b->core);
}

void find_heavy_interrupts(const struct analysis *analysis, struct insight_list *insights)
{
    const struct model *model = analysis->model;
    if (!model_has_interrupts(model) || !analysis->times.all.listed)
        return;
    struct search search = {analysis};
    AUTO_FREE bool *is_busy = search.is_busy = allocate(model->threads.count, sizeof(bool));
    AUTO_FREE int64_t *taken_ns = search.taken_ns = allocate(model->threads.count, sizeof(int64_t));
    each_listed_thread (thread, analysis) {
        double percent =
            percent_of(analysis->times.threads[thread].state_ns[STATE_RUNNING], analysis->recorded_ns);
        const char *name = thread_name(model, thread);
        is_busy[thread] =
            (percent >= BUSY_PERCENT || (percent >= PINNED_BUSY_PERCENT && is_pinned(analysis, thread))) &&
            !starts_with(name, "ksoftirqd/") && !starts_with(name, "irq/"); // interrupts are their work
    }
    AUTO_INTERRUPT_READER struct interrupt_reader reader =
        interruptions_visit(model, analysis->selection, take_interruption, &search);
    array_sort(&search.losses, by_thread_then_time);
    array_each (loss, &search.losses)
        if (loss == search.losses.items || loss[-1].thread != loss->thread)
            report(&search, loss, insights);
    array_free(&search.is_steerable);
    map_free(&search.raisers);
    map_free(&search.by_place);
    array_free(&search.losses);
}
