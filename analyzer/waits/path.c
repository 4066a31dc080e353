// The critical path.
#include "analyzer/waits/path.h"

// The path needs only the end of a block, which is known even where its start is not.
static uint32_t next_on_path(const struct model *model, uint32_t thread, struct stretch stretch)
{
    recognize_first_block(model, thread, &stretch);
    return stretch_stand_in(model, thread, &stretch);
}

void path_visit(const struct stack_kinds *kinds, struct trail trail,
                void (*visit)(void *context, const struct segment *segment), void *context)
{
    const struct model *model = kinds->model;
    AUTO_ARRAY segment_list segments = {0};
    uint32_t thread = trail.thread;
    size_t moves = 0; // at this instant
    AUTO(window_leave) struct window_stop stop = {0};
    for (int64_t at_ns = trail.range.end_ns; at_ns > trail.range.start_ns;) {
        if (!stop.hold || at_ns <= stop.window.start_ns)
            window_enter(&stop, model,
                         model_last_window(model, (struct interval){trail.range.start_ns, at_ns}));
        struct life_walk walk = life_walk(model, thread, (struct interval){at_ns - 1, at_ns});
        struct stretch stretch;
        life_next(&walk, &stretch);
        bool can_move = stretch.end_ns == at_ns || stretch_is_unborn(model, thread, &stretch);
        uint32_t stand_in = can_move ? next_on_path(model, thread, stretch) : NO_THREAD;
        if (stand_in != NO_THREAD && moves++ < model->threads.count) {
            thread = stand_in;
            continue;
        }
        if (stand_in != NO_THREAD) // threads that each wake the other from a block: events are missing
            stretch.state = STATE_UNKNOWN;
        struct interval part = {MAX(stretch.start_ns, trail.range.start_ns), at_ns};
        segments.count = 0;
        segments_add(&segments, kinds, thread, &stretch, part);
        while (segments.count)
            visit(context, &segments.items[--segments.count]);
        at_ns = part.start_ns;
        moves = 0;
    }
}

static void keep_running(void *context, const struct segment *segment)
{
    struct selection *on_path = context;
    if (segment->state != SEGMENT_RUNNING)
        return;
    array_push(&on_path->path, {segment->start_ns, segment->end_ns, segment->thread});
    on_path->threads[segment->thread] = true;
}

static int by_start(const void *left, const void *right)
{
    const struct thread_interval *a = left, *b = right;
    return COMPARE(a->start_ns, b->start_ns);
}

struct ccviz_error *path_selection(const struct model *model, const struct selection *whole,
                                   struct selection *on_path)
{
    struct trail trail;
    TRY(trail_choose(model, whole, false, &trail));
    *on_path = (struct selection){
        whole->start_ns,     whole->end_ns,     allocate(model->threads.count, sizeof(bool)),
        whole->cores,        .by_thread = true, .by_core = whole->by_core,
        .span = whole->span, .on_path = true};
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
    path_visit(&kinds, trail, keep_running, on_path);
    array_sort(&on_path->path, by_start);
    return NULL;
}
