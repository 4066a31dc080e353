// What can be settled only when all events are in.
#include "analyzer/model/builder/builder.h"
#include "base/units.h"

static void choose_rows(struct builder *builder)
{
    struct model *model = builder->model;
    const struct trace_facts *facts = &model->facts;
    model->rows = core_set_count(&facts->online) ? facts->online : builder->named_cores;
    if (!core_set_count(&facts->online))
        for (unsigned core = 0; core < MIN(facts->counted_cores, MAX_CORES); core++)
            core_set_add(&model->rows, core);
    for (unsigned core = 0; core < facts->core_spans.count; core++)
        if (facts->core_spans.items[core].known)
            core_set_add(&model->rows, core);
    for (unsigned core = 0; core < model->cores.count; core++)
        if (builder->core_states.items[core].last_event_ns ||
            builder->core_states.items[core].knowledge == CORE_KNOWN)
            core_set_add(&model->rows, core);
    array_each (gap, &model->gaps)
        core_set_add(&model->rows, gap->core);
}

static void finish_cores(struct builder *builder)
{
    struct model *model = builder->model;
    choose_rows(builder);
    core_set_each (core, &model->rows)
        slices_add_cores(builder, core);
    AUTO_FREE bool *finished = allocate(model->cores.count, sizeof *finished);
    for (unsigned core = 0; core < model->cores.count; core++)
        if (builder->core_states.items[core].ran_a_thread)
            core_set_add(&model->rows, core);
    // Untold cores come first, while it is still known which threads run elsewhere.
    for (int untold = 1; untold >= 0; untold--)
        core_set_each (core, &model->rows)
            if (!finished[core] && (builder->core_states.items[core].knowledge == CORE_UNTOLD) == untold) {
                finished[core] = true;
                slices_finish(builder, core);
            }
}

static uint32_t final_leader(struct builder *builder, uint32_t leader)
{
    if (leader == NO_THREAD)
        return NO_THREAD;
    uint32_t last = leader;
    while (map_get(&builder->successors, last) != MAP_ABSENT)
        last = map_get(&builder->successors, last);
    for (uint32_t next; leader != last; leader = next) { // so that a long line of execs is walked once
        next = map_get(&builder->successors, leader);
        map_put(&builder->successors, leader, last);
    }
    return last;
}

static void finish_threads(struct builder *builder)
{
    for (size_t index = 0; index < builder->lives.count; index++) {
        const struct life *life = &builder->lives.items[index];
        struct thread *thread = &builder->model->threads.items[index];
        thread->tid = life->tid;
        thread->name = index < FIRST_THREAD ? NO_STRING : life->name;
        thread->priority = life->priority;
        thread->leader = final_leader(builder, thread->leader);
        // A wake-up that arrived while its thread was still running may never have led to a wait.
        if (life->wake.known && !life->wake_is_tentative)
            thread->last_wake = life->wake;
    }
}

static int compare_gaps(const void *left, const void *right)
{
    const struct gap *a = left, *b = right;
    return COMPARE(a->start_ns, b->start_ns) ?: COMPARE(a->core, b->core) ?: COMPARE(a->end_ns, b->end_ns);
}

static void order_gaps(struct model *model)
{
    array_sort(&model->gaps, compare_gaps);
    array_each (gap, &model->gaps) {
        struct interval *last = model->gap_times.count ? array_last(&model->gap_times) : NULL;
        if (last && gap->start_ns <= last->end_ns)
            last->end_ns = MAX(last->end_ns, gap->end_ns);
        else
            array_push(&model->gap_times, {gap->start_ns, gap->end_ns});
    }
}

// Time is summed over the cores in 64 bits: 104 days on 1,024 cores.
static struct ccviz_error *check_span(const struct model *model)
{
    enum {
        LONGEST_PLAUSIBLE_DAYS = 3650
    };
    unsigned cores = MAX(core_set_count(&model->rows), 1);
    if (model->end_ns <= model_longest_ns(model))
        return NULL;
    double days = (double)model->end_ns / NS_PER_S / 86400;
    if (days > LONGEST_PLAUSIBLE_DAYS)
        return error_new("its events span %.0f days, so a time stamp is damaged; copy or record it again",
                         days);
    return error_new(
        "its events span %.0f days, and on %u cores ccviz's limit is %.0f; record a shorter stretch", days,
        cores, (double)model_longest_ns(model) / NS_PER_S / 86400);
}

struct ccviz_error *builder_finish(struct builder *builder)
{
    struct model *model = builder->model;
    struct trace_facts *facts = &model->facts;
    TRY(builder_drain(builder));
    if (builder->has_zero)
        facts->span.first_ns = builder->zero_ns;
    builder->zero_ns = facts->span.first_ns;
    model->end_ns = builder->now_ns = MAX(builder->now_ns, builder_relative_ns(builder, facts->span.last_ns));
    model->has_migrations |= facts->migrations_recorded;
    finish_cores(builder);
    TRY(check_span(model));
    chunks_finish(builder);
    finish_threads(builder);
    TRY(builder_pair_marks(builder));
    order_gaps(model);
    array_each (pause, &model->pauses)
        pause->end_ns = MIN(pause->end_ns, model->end_ns);
    if (builder->clocks_disagree)
        facts_warn(facts, "a thread shows on two cores at once, so the cores' clocks disagree: short times "
                          "and the order across cores may be wrong. Record with the mono clock");
    if (builder->backward_switches)
        facts_warn(facts,
                   "%s of the switches are stamped up to %s before the event that precedes them; they are "
                   "taken in the file's order, at that event's time",
                   format_count(builder->backward_switches).text,
                   format_duration(builder->furthest_back_ns).text);
    return NULL;
}
