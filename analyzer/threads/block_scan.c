// Goes through the stretches and blocks of a selection.
#include "analyzer/threads/block_scan.h"

#include "analyzer/threads/thread_times.h"

struct scanning {
    const struct stack_kinds *kinds;
    const struct selection *selection;
    int64_t program_start_ns;
    struct block_scan scan;
};

static void offer_block(void *context, uint32_t thread, const struct stretch *stretch)
{
    struct scanning *scanning = context;
    const struct selection *selection = scanning->selection;
    int64_t ns = stretch_ns_within(stretch, selection);
    if (!stretch_is_block(stretch) || !stretch->has_slice || !ns || ns < scanning->scan.least_ns ||
        (stretch->start_ns < scanning->program_start_ns &&
         scanning->kinds->model->threads.items[thread].is_target) ||
        (selection->by_core && !core_set_has(&selection->cores, stretch->core)))
        return;
    scanning->scan.visit(
        &scanning->scan,
        &(struct seen_block){thread, stretch, ns, block_cause(scanning->kinds, thread, stretch)});
}

void blocks_scan(const struct stack_kinds *kinds, const struct selection *selection, struct block_scan scan)
{
    states_visit_in(scan.is_parallel ? IN_PARALLEL : ONE_BY_ONE, kinds->model, selection, offer_block,
                    &(struct scanning){kinds, selection, program_start_ns(kinds->model), scan});
}

int64_t program_start_ns(const struct model *model)
{
    for (uint32_t i = FIRST_THREAD; i < model->threads.count; i++) {
        const struct thread *thread = &model->threads.items[i];
        bool made_by_recorder =
            thread->parent != NO_THREAD && !model->threads.items[thread->parent].is_target;
        if (thread->is_target && (made_by_recorder || (model->facts.wall_ns.known && !thread->forked)))
            return thread->exec_ns;
    }
    return 0;
}
