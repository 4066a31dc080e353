// What a thread was doing at an instant: the stretch, who ended or began it, and where the thread blocked.
#include "analyzer/profile/blocks.h"
#include "analyzer/profile/names.h"
#include "analyzer/threads/threads_view.h"

static const struct column frame_columns[] = {
    {"function", "Function", COLUMN_TEXT},
    {"module", "Module", COLUMN_TEXT},
    {"file", "File", COLUMN_TEXT},
    {"line", "Line", COLUMN_ID},
};

static uint32_t stack_blocked_at(const struct model *model, uint32_t thread, int64_t time_ns)
{
    AUTO_SELECTION struct selection instant = {time_ns, time_ns + 1,
                                               allocate(model->threads.count, sizeof(bool))};
    instant.threads[thread] = true;
    AUTO_ARRAY block_array blocks = blocks_in(model, &instant);
    return blocks.count ? blocks.items[0].stack : NO_STACK;
}

static struct table *stack_table(const struct model *model, uint32_t stack)
{
    const struct stacks *stacks = &model->facts.stacks;
    struct table *table = table_new("stack", "Blocked at", frame_columns, COUNT_OF(frame_columns));
    for (; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
        const struct frame *frame = &stacks->frames.items[stacks->stacks.items[stack].frame];
        struct function_facts function = function_describe(model, frame->function);
        table_add(table, cell_text(function.name), cell_text(function.module),
                  cell_text(frame->file ? model_text(model, frame->file) : NULL),
                  cell_int_if(frame->line, frame->line))
            ->id = frame->function;
    }
    return table;
}

static void set_causes(struct result *result, const struct model *model, const struct stretch *stretch)
{
    bool preempted = stretch->state == STATE_PREEMPTED;
    struct cause_cells waker = cause_describe(model, preempted ? NO_THREAD : stretch->cause, true);
    struct cause_cells preempter = cause_describe(model, preempted ? stretch->cause : NO_THREAD, false);
    result_set(result, "woken_by.name", "Woken by", COLUMN_TEXT, waker.name);
    result_set(result, "woken_by.tid", NULL, COLUMN_ID, waker.tid);
    result_set(result, "preempted_by.name", "Preempted by", COLUMN_TEXT, preempter.name);
    result_set(result, "preempted_by.tid", NULL, COLUMN_ID, preempter.tid);
}

struct result *stretch_query(const struct model *model, uint32_t thread, int64_t time_ns)
{
    struct stretch found = {
        .state = STATE_UNKNOWN, .core = NO_CORE, .previous_core = NO_CORE, .cause = NO_THREAD};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, time_ns, time_ns + 1);
         state_next(&walk, &stretch);)
        if (stretch.end_ns > time_ns)
            found = stretch;
    bool alive = found.end_ns > found.start_ns;

    struct result *result = result_new();
    result_set(result, "tid", "TID", COLUMN_ID, cell_int(model->threads.items[thread].tid));
    result_set(result, "name", "Thread", COLUMN_TEXT, cell_text(thread_name(model, thread)));
    result_set(result, "state", "State", COLUMN_TEXT, cell_text(alive ? state_names[found.state].key : NULL));
    result_set(result, "start_ns", "From", COLUMN_TIME, cell_int_if(alive, found.start_ns));
    result_set(result, "end_ns", "To", COLUMN_TIME, cell_int_if(alive, found.end_ns));
    result_set(result, "duration_ns", "Length", COLUMN_DURATION,
               cell_int_if(alive, found.end_ns - found.start_ns));
    result_set(result, "core", "Core", COLUMN_ID, cell_int_if(found.core != NO_CORE, found.core));
    result_set(result, "previous_core", "Last ran on", COLUMN_ID,
               cell_int_if(found.previous_core != NO_CORE, found.previous_core));
    set_causes(result, model, &found);
    int64_t blocked_ns = found.state == STATE_WOKEN ? found.start_ns - 1 : time_ns;
    result_add_table(result,
                     stack_table(model, alive ? stack_blocked_at(model, thread, blocked_ns) : NO_STACK));
    return result;
}
