// Goes through the blocks of a selection.
#include "analyzer/threads/block_scan.h"

#include "analyzer/threads/thread_times.h"

struct scanning {
    const struct stack_kinds *kinds;
    const struct selection *selection;
    int64_t program_start_ns;
    struct block_scan scan;
};

// A block belongs to the window in which it starts; one that starts before the range, to the first.
static void scan_thread(struct scanning *scanning, uint32_t thread, struct interval window)
{
    const struct model *model = scanning->kinds->model;
    const struct selection *selection = scanning->selection;
    int64_t from_ns = window.start_ns == selection->start_ns ? 0 : window.start_ns;
    if (model->threads.items[thread].is_target)
        from_ns = MAX(from_ns, scanning->program_start_ns);
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, window.start_ns, window.end_ns);
         state_next(&walk, &stretch);) {
        int64_t ns = stretch_ns_within(&stretch, selection);
        if (!stretch_is_block(&stretch) || !stretch.has_slice || ns < MAX(scanning->scan.least_ns, 1) ||
            stretch.start_ns < from_ns ||
            (selection->by_core && !core_set_has(&selection->cores, stretch.core)))
            continue;
        struct seen_block block = {thread, &stretch, ns, block_cause(scanning->kinds, thread, &stretch)};
        scanning->scan.visit(&scanning->scan, &block);
    }
}

void blocks_scan(const struct stack_kinds *kinds, const struct selection *selection, struct block_scan scan)
{
    const struct model *model = kinds->model;
    struct scanning scanning = {kinds, selection, program_start_ns(model), scan};
    struct interval range = {selection->start_ns, selection->end_ns};
    each_window (window, model, range)
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
            if (selection->threads[thread])
                scan_thread(&scanning, thread, window);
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
