// What a thread was doing at an instant: the stretch, who ended or began it, and where the thread blocked.
#include "analyzer/profile/names.h"
#include "analyzer/threads/block_causes.h"
#include "analyzer/threads/core_waits.h"
#include "analyzer/threads/threads_view.h"

static const struct column frame_columns[] = {
    {"function", "Function", COLUMN_TEXT},
    {"module", "Module", COLUMN_TEXT},
    {"file", "File", COLUMN_TEXT},
    {"line", "Line", COLUMN_ID},
};

static const struct column holder_columns[] = {
    {"name", "Behind", COLUMN_TEXT},
    {"tid", "TID", COLUMN_ID},
    {"core", "Core", COLUMN_ID, "that the thread was queued on"},
    {"time_ns", "Time", COLUMN_DURATION},
};

// It has no length outside the thread's life.
static struct stretch stretch_at(const struct model *model, uint32_t thread, int64_t time_ns)
{
    struct stretch found = {
        .state = STATE_UNKNOWN, .core = NO_CORE, .previous_core = NO_CORE, .cause = NO_THREAD};
    struct stretch stretch;
    for (struct state_walk walk = state_walk(model, thread, time_ns, time_ns + 1);
         state_next(&walk, &stretch);)
        if (stretch.end_ns > time_ns)
            found = stretch;
    return found;
}

static struct table *stack_table(const struct model *model, uint32_t stack, const char *key,
                                 const char *title)
{
    const struct stacks *stacks = &model->facts.stacks;
    struct table *table = table_new(key, title, frame_columns, COUNT_OF(frame_columns));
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

static void describe_block(struct result *result, const struct model *model, uint32_t thread,
                           const struct stretch *block)
{
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
    bool known = stretch_is_block(block);
    struct block_cause cause =
        known ? block_cause(&kinds, thread, block) : (struct block_cause){.stack = NO_STACK};
    const char *interrupt = known ? block_interrupt(model, block) : NULL;
    result_set(result, "reason", "Reason", COLUMN_TEXT,
               cell_text(known ? reason_names[cause_reason(&cause)].key : NULL));
    result_set(result, "kind", NULL, COLUMN_TEXT, cell_text(known ? wait_traits[cause.kind].key : NULL));
    result_set(result, "lock", "Lock", COLUMN_TEXT,
               cell_text(cause.symbol ? model_text(model, cause.symbol) : NULL));
    result_set(result, "interrupt", "Interrupt", COLUMN_TEXT,
               cell_text(interrupt && *interrupt ? interrupt : NULL));
    result_set(result, "woken_at_ns", NULL, COLUMN_TIME,
               cell_int_if(known && block->cause != NO_THREAD, block->end_ns));
    result_add_table(result, stack_table(model, cause.stack, "stack", "Blocked at"));
    result_add_table(result, stack_table(model, known ? block_waker_stack(model, thread, block) : NO_STACK,
                                         "waker_stack", "Woken from"));
}

struct holders {
    ARRAY(struct holder {
        uint32_t occupant;
        unsigned core;
        int64_t ns;
    }) all;
    struct map places;
    int64_t throttled_ns;
};

static bool add_holder(void *context, const struct wait_part *part)
{
    struct holders *holders = context;
    int64_t ns = part->during.end_ns - part->during.start_ns;
    uint64_t key = map_key(part->holder, part->core);
    if (part->throttled) {
        holders->throttled_ns += ns;
    } else if (map_get(&holders->places, key) != MAP_ABSENT) {
        holders->all.items[map_get(&holders->places, key)].ns += ns;
    } else if (part->core != NO_CORE) {
        map_put(&holders->places, key, holders->all.count);
        array_push(&holders->all, (struct holder){part->holder, part->core, ns});
    }
    return true;
}

static int longest_first(const void *left, const void *right)
{
    const struct holder *a = left, *b = right;
    return COMPARE(b->ns, a->ns) ?: COMPARE(a->occupant, b->occupant) ?: COMPARE(a->core, b->core);
}

static void describe_wait(struct result *result, const struct model *model, uint32_t thread,
                          const struct stretch *wait)
{
    struct holders holders = {0};
    if (stretch_is_wait(wait))
        wait_parts_visit(model, thread, wait, ALL_TIME, add_holder, &holders);
    array_sort(&holders.all, longest_first);
    result_set(result, "throttled_ns", "Throttled", COLUMN_DURATION,
               cell_int_if(holders.throttled_ns, holders.throttled_ns));
    struct table *table = result_add_table(
        result, table_new("behind", "Waited for a core", holder_columns, COUNT_OF(holder_columns)));
    array_each (holder, &holders.all) {
        struct cause_cells cells = cause_describe(model, holder->occupant, false);
        table_add(table, cells.name, cells.tid, cell_int(holder->core), cell_int(holder->ns))->id =
            holder->occupant;
    }
    array_free(&holders.all);
    map_free(&holders.places);
}

struct result *stretch_query(const struct model *model, uint32_t thread, int64_t time_ns)
{
    struct stretch found = stretch_at(model, thread, time_ns);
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
    struct stretch block = found.state == STATE_WOKEN ? stretch_at(model, thread, found.start_ns - 1) : found;
    struct stretch wait = stretch_is_block(&found) ? stretch_at(model, thread, found.end_ns) : found;
    describe_block(result, model, thread, &block);
    describe_wait(result, model, thread, &wait);
    return result;
}
