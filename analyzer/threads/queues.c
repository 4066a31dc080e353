// The setting of a wait for a core.
#include "analyzer/threads/queues.h"

#include "analyzer/threads/idle_spans.h"
#include "base/parallel.h"

enum {
    // Each distinct mask costs a merge of its cores' idle spans. Once the masks have merged this many times
    // what the whole machine has, and this many spans, the rest stay unknown.
    MOST_MASK_PASSES = 32,
    FREE_MASK_SPANS = 1 << 22,
};

struct change {
    int64_t time_ns;
    string_id to; // a list of cores
};

typedef ARRAY(struct change) changes;

struct thread_history {
    changes affinities;
    bool allowed_known;
};

struct mask {
    struct core_set cores;
    bool whole_machine;
    bool has_idle; // not the whole machine, nor one core, which has no other
    struct idle_spans idle;
};

struct queues {
    const struct model *model;
    struct interval range, window;
    struct thread_history *threads;
    struct idle_spans *by_core, any_core; // within the window
    int64_t *idle_ns, counted_until_ns;   // by core, over the windows so far
    ARRAY(struct mask) masks;
    struct map mask_ids; // by string
    uint64_t cores_to_spend;
};

static void index_core(void *context, size_t core)
{
    struct queues *queues = context;
    AUTO(hold_end) struct hold *hold = hold_begin(queues->model->store);
    queues->by_core[core] = idle_spans_of_core(queues->model, core, queues->window);
}

static struct idle_spans any_idle(const struct queues *queues, const struct core_set *cores)
{
    AUTO_ARRAY ARRAY(const struct idle_spans *) parts = {0};
    core_set_each (core, cores)
        if (core < queues->model->cores.count)
            array_push(&parts, &queues->by_core[core]);
    return idle_spans_union(parts.items, parts.count);
}

static bool index_mask(struct queues *queues, string_id list)
{
    if (map_get(&queues->mask_ids, list) != MAP_ABSENT)
        return true;
    struct mask mask = {.whole_machine = true};
    AUTO_ERROR struct ccviz_error *error = core_set_parse(&mask.cores, model_text(queues->model, list));
    if (error)
        return false;
    core_set_each (core, &queues->model->rows)
        mask.whole_machine &= core_set_has(&mask.cores, core);
    mask.has_idle = !mask.whole_machine && core_set_count(&mask.cores) > 1;
    if (mask.has_idle && core_set_count(&mask.cores) > queues->cores_to_spend)
        return false;
    queues->cores_to_spend -= mask.has_idle ? core_set_count(&mask.cores) : 0;
    map_put(&queues->mask_ids, list, queues->masks.count);
    array_push(&queues->masks, mask);
    return true;
}

static void index_threads(struct queues *queues, const struct selection *selection)
{
    const struct model *model = queues->model;
    array_each (affinity, &model->affinities) {
        if (!selection->threads[affinity->thread])
            continue;
        struct thread_history *thread = &queues->threads[affinity->thread];
        thread->allowed_known =
            (thread->allowed_known || !thread->affinities.count) && index_mask(queues, affinity->cores);
        array_push(&thread->affinities, (struct change){affinity->time_ns, .to = affinity->cores});
    }
}

struct queues *queues_new(const struct model *model, const struct selection *selection)
{
    struct queues *queues = allocate(1, sizeof *queues);
    queues->model = model;
    queues->range = (struct interval){selection->start_ns, selection->end_ns};
    queues->threads = allocate(model->threads.count, sizeof *queues->threads);
    queues->by_core = allocate(model->cores.count, sizeof *queues->by_core);
    queues->idle_ns = allocate(model->cores.count, sizeof *queues->idle_ns);
    uint64_t cores = core_set_count(&model->rows);
    queues->cores_to_spend =
        MOST_MASK_PASSES * cores + 2 * cores * FREE_MASK_SPANS / (model->switch_count + 1);
    index_threads(queues, selection);
    return queues;
}

static void leave_window(struct queues *queues)
{
    for (size_t i = 0; i < queues->model->cores.count; i++)
        idle_spans_free(&queues->by_core[i]);
    array_each (mask, &queues->masks)
        idle_spans_free(&mask->idle);
    idle_spans_free(&queues->any_core);
}

static void index_mask_idle(void *context, size_t index)
{
    struct queues *queues = context;
    if (index == queues->masks.count)
        queues->any_core = any_idle(queues, &queues->model->rows);
    else if (queues->masks.items[index].has_idle)
        queues->masks.items[index].idle = any_idle(queues, &queues->masks.items[index].cores);
}

void queues_enter(struct queues *queues, struct interval window)
{
    if (window.start_ns == queues->window.start_ns && window.end_ns == queues->window.end_ns)
        return;
    leave_window(queues);
    queues->window = window;
    parallel_for(queues->model->cores.count, index_core, queues);
    parallel_for(queues->masks.count + 1, index_mask_idle, queues);
    if (window.end_ns <= queues->counted_until_ns)
        return;
    queues->counted_until_ns = window.end_ns;
    for (size_t core = 0; core < queues->model->cores.count; core++)
        queues->idle_ns[core] += idle_spans_within(&queues->by_core[core], window);
}

void queues_free(struct queues *queues)
{
    if (!queues)
        return;
    leave_window(queues);
    for (size_t i = 0; i < queues->model->threads.count; i++)
        array_free(&queues->threads[i].affinities);
    array_free(&queues->masks);
    map_free(&queues->mask_ids);
    free(queues->by_core);
    free(queues->idle_ns);
    free(queues->threads);
    free(queues);
}

int64_t queues_idle_ns(const struct queues *queues, unsigned core)
{
    return queues->idle_ns[core];
}

static size_t first_after(const changes *list, int64_t time_ns)
{
    return first_at_least(list->items, list->count, time_ns, time_ns + 1);
}

string_id queues_affinity(const struct queues *queues, uint32_t thread, int64_t time_ns)
{
    const changes *masks = &queues->threads[thread].affinities;
    size_t next = first_after(masks, time_ns);
    return masks->count ? masks->items[next ? next - 1 : 0].to : NO_STRING;
}

bool queues_know_allowed(const struct queues *queues, uint32_t thread)
{
    return queues->threads[thread].allowed_known;
}

static void add_part(const struct queues *queues, uint32_t thread, struct queued queued,
                     struct beside_idle *sum)
{
    int64_t since_ns = queued.during.start_ns;
    queued.during.start_ns = MAX(since_ns, queues->window.start_ns);
    if (queued.during.start_ns >= queued.during.end_ns)
        return;
    int64_t some_idle_ns = idle_spans_within(&queues->any_core, queued.during);
    int64_t own_idle_ns = idle_spans_within(&queues->by_core[queued.core], queued.during);
    sum->any_ns += some_idle_ns - own_idle_ns;
    if (!queues_know_allowed(queues, thread) || some_idle_ns == own_idle_ns)
        return;
    string_id list = queues_affinity(queues, thread, since_ns);
    const struct mask *mask = &queues->masks.items[map_get(&queues->mask_ids, list)];
    // A mask without the thread's own core is out of date, and tells nothing.
    if (mask->whole_machine)
        sum->allowed_ns += some_idle_ns - own_idle_ns;
    else if (mask->idle.spans.count && core_set_has(&mask->cores, queued.core))
        sum->allowed_ns += idle_spans_within(&mask->idle, queued.during) - own_idle_ns;
}

struct beside_idle queues_beside_idle(const struct queues *queues, struct sweep *sweep, uint32_t thread,
                                      const struct stretch *wait)
{
    struct beside_idle sum = {0};
    int64_t end_ns = MIN(wait->end_ns, queues->window.end_ns);
    for (int64_t at_ns = MAX(wait->start_ns, queues->range.start_ns); at_ns < end_ns;) {
        struct queued queued = swept_wait_place(queues->model, sweep, thread, wait, at_ns, end_ns);
        if (queued.core < queues->model->cores.count)
            add_part(queues, thread, queued, &sum);
        at_ns = queued.during.end_ns;
    }
    return sum;
}

struct wait_scan {
    const struct queues *queues;
    struct beside_idle *so_far; // of each thread's wait that goes on into the next window
    const struct wait_visitor *visitor;
};

static void scan_stretches(void *context, struct sweep *sweep, uint32_t thread,
                           const struct stretch *stretches, size_t count)
{
    const struct wait_scan *scan = context;
    const struct queues *queues = scan->queues;
    struct beside_idle *sum = &scan->so_far[thread];
    for (const struct stretch *wait = stretches; wait < stretches + count; wait++) {
        if (wait->end_ns <= queues->window.start_ns ||
            !scan->visitor->wants(scan->visitor->context, thread, wait))
            continue;
        beside_idle_add(sum, queues_beside_idle(queues, sweep, thread, wait));
        if (MIN(wait->end_ns, queues->range.end_ns) <= queues->window.end_ns) {
            scan->visitor->visit(scan->visitor->context, thread, wait, *sum);
            *sum = (struct beside_idle){0};
        }
    }
}

void queues_scan_waits(struct queues *queues, const bool *chosen, const struct wait_visitor *visitor)
{
    size_t threads = queues->model->threads.count;
    AUTO_FREE struct beside_idle *so_far = allocate(threads, sizeof *so_far);
    if (!memchr(chosen, true, threads))
        return;
    each_sweep_window (window, queues->model, queues->range) {
        queues_enter(queues, window);
        states_sweep(queues->model, chosen, window, ONE_BY_ONE, scan_stretches,
                     &(struct wait_scan){queues, so_far, visitor});
    }
}
