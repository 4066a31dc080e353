// The setting of a wait for a core.
#include "analyzer/threads/queues.h"

#include "analyzer/threads/idle_spans.h"
#include "base/parallel.h"

enum {
    // Each distinct mask costs a merge of its cores' idle spans. Once the masks have merged this many times
    // what the whole machine has, the rest stay unknown.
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
    struct idle_spans idle; // left empty for the whole machine, and for one core, which has no other
};

struct queues {
    const struct model *model;
    struct interval range;
    struct thread_history *threads;
    struct idle_spans *by_core, any_core;
    ARRAY(struct mask) masks;
    struct map mask_ids; // by string
    size_t spans_to_spend;
};

static void index_core(void *context, size_t core)
{
    struct queues *queues = context;
    queues->by_core[core] = idle_spans_of_core(queues->model, core, queues->range);
}

static size_t span_count(const struct queues *queues, const struct core_set *cores)
{
    size_t count = 0;
    core_set_each (core, cores)
        count += core < queues->model->cores.count ? queues->by_core[core].spans.count : 0;
    return count;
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
    if (!mask.whole_machine && core_set_count(&mask.cores) > 1) {
        size_t cost = span_count(queues, &mask.cores);
        if (cost > queues->spans_to_spend)
            return false;
        queues->spans_to_spend -= cost;
        mask.idle = any_idle(queues, &mask.cores);
    }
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
    parallel_for(model->cores.count, index_core, queues);
    queues->any_core = any_idle(queues, &model->rows);
    queues->spans_to_spend = MOST_MASK_PASSES * span_count(queues, &model->rows) + FREE_MASK_SPANS;
    index_threads(queues, selection);
    return queues;
}

void queues_free(struct queues *queues)
{
    if (!queues)
        return;
    for (size_t i = 0; i < queues->model->threads.count; i++) {
        array_free(&queues->threads[i].affinities);
    }
    for (size_t i = 0; i < queues->model->cores.count; i++)
        idle_spans_free(&queues->by_core[i]);
    array_each (mask, &queues->masks)
        idle_spans_free(&mask->idle);
    idle_spans_free(&queues->any_core);
    array_free(&queues->masks);
    map_free(&queues->mask_ids);
    free(queues->by_core);
    free(queues->threads);
    free(queues);
}

int64_t queues_idle_ns(const struct queues *queues, unsigned core)
{
    return idle_spans_within(&queues->by_core[core], queues->range);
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

struct queued wait_place(const struct model *model, uint32_t thread, const struct stretch *wait,
                         int64_t start_ns, int64_t end_ns)
{
    unsigned core = wait->previous_core;
    each_row (move, migrations_of(model, thread, (struct interval){wait->start_ns, wait->end_ns + 1})) {
        if (move->time_ns > start_ns)
            return (struct queued){{start_ns, MIN(end_ns, move->time_ns)}, move->from_core};
        core = move->to_core;
    }
    // With no migrations to go by, a preempted thread stays where it was, and a woken one is where it will
    // run.
    bool stayed = wait->state == STATE_PREEMPTED && !model->has_migrations;
    return (struct queued){{start_ns, end_ns}, wait->has_slice && !stayed ? wait->core : core};
}

static void add_part(const struct queues *queues, uint32_t thread, struct queued queued,
                     struct beside_idle *sum)
{
    int64_t some_idle_ns = idle_spans_within(&queues->any_core, queued.during);
    int64_t own_idle_ns = some_idle_ns ? idle_spans_within(&queues->by_core[queued.core], queued.during) : 0;
    sum->any_ns += some_idle_ns - own_idle_ns;
    if (some_idle_ns == own_idle_ns || !queues_know_allowed(queues, thread))
        return;
    string_id list = queues_affinity(queues, thread, queued.during.start_ns);
    const struct mask *mask = &queues->masks.items[map_get(&queues->mask_ids, list)];
    // A mask without the thread's own core is out of date, and tells nothing.
    if (mask->whole_machine)
        sum->allowed_ns += some_idle_ns - own_idle_ns;
    else if (mask->idle.spans.count && core_set_has(&mask->cores, queued.core))
        sum->allowed_ns += idle_spans_within(&mask->idle, queued.during) - own_idle_ns;
}

struct beside_idle queues_beside_idle(const struct queues *queues, uint32_t thread,
                                      const struct stretch *wait)
{
    struct beside_idle sum = {0};
    int64_t end_ns = MIN(wait->end_ns, queues->range.end_ns);
    for (int64_t at_ns = MAX(wait->start_ns, queues->range.start_ns); at_ns < end_ns;) {
        struct queued queued = wait_place(queues->model, thread, wait, at_ns, end_ns);
        if (queued.core < queues->model->cores.count)
            add_part(queues, thread, queued, &sum);
        at_ns = queued.during.end_ns;
    }
    return sum;
}
