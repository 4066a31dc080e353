// All that a trace tells of one block.
#include "analyzer/threads/block_causes.h"

#include "analyzer/events/interrupts.h"
#include "analyzer/events/spans.h"
#include "analyzer/model/stack_search.h"
#include "base/text.h"
#include "base/units.h"

enum {
    FURTHEST_WAKE_STACK_NS = 10 * NS_PER_MS, // a hypervisor may take the core away in between
    FEWEST_WAKES_EXAMINED = 100,             // the idle task does make a few itself
    MOST_WAKES_EXAMINED = 10000,
    LONGEST_EXIT_NS = 50 * NS_PER_MS, // of running
};

static int64_t runs_again_ns(const struct model *model, uint32_t thread, const struct stretch *block)
{
    each_row (stay, thread_stays(model, thread, (struct interval){block->end_ns, INT64_MAX}))
        if (stay->slice.start_ns >= block->end_ns)
            return stay->slice.start_ns;
    return INT64_MAX;
}

// A switch's stack is stamped a little before or after it: within the slice that it ends or, at the latest,
// before the thread runs again.
static bool find_wait_stack(const struct model *model, uint32_t thread, const struct stretch *block,
                            struct wait_stack *found)
{
    if (!model->wait_stack_count || !block->has_slice)
        return false;
    int64_t at_ns = block->start_ns;
    bool has_before =
        wait_stack_find(model, (struct stack_search){at_ns, block->slice.start_ns, true, thread}, found);
    int64_t limit_ns = has_before ? at_ns + (at_ns - found->time_ns) : INT64_MAX;
    struct wait_stack after;
    if (!wait_stack_find(model, (struct stack_search){at_ns, limit_ns, false, thread}, &after) ||
        (after.time_ns >= block->end_ns && after.time_ns >= runs_again_ns(model, thread, block)))
        return has_before;
    *found = after;
    return true;
}

// A stack taken at a tracepoint ends in the kernel's code for calling those.
static uint32_t without_tracing(const struct model *model, uint32_t stack)
{
    const struct stacks *stacks = &model->facts.stacks;
    if (stack == NO_STACK)
        return NO_STACK;
    uint32_t function = stacks->frames.items[stacks->stacks.items[stack].frame].function;
    return starts_with(model_text(model, stacks->functions.items[function].name), "__traceiter_")
               ? stacks->stacks.items[stack].caller
               : stack;
}

uint32_t block_stack(const struct model *model, uint32_t thread, const struct stretch *block)
{
    struct wait_stack wait;
    return find_wait_stack(model, thread, block, &wait) ? without_tracing(model, wait.stack) : NO_STACK;
}

static bool spans_user_modules(const struct model *model, uint32_t stack)
{
    const struct stacks *stacks = &model->facts.stacks;
    const struct module *seen = NULL;
    for (; stack != NO_STACK; stack = stacks->stacks.items[stack].caller) {
        uint32_t function = stacks->frames.items[stacks->stacks.items[stack].frame].function;
        const struct module *module = &stacks->modules.items[stacks->functions.items[function].module];
        if (module->kind == MODULE_KERNEL)
            continue;
        if (seen && seen != module)
            return true;
        seen = module;
    }
    return false;
}

// A stripped C library hides pthread_join, but the kernel wakes a joiner as the other thread exits. By then
// only that library is on its stack, which is not so where it posts a semaphore just before its end.
static bool ends_with_its_waker(const struct model *model, uint32_t thread, const struct stretch *block)
{
    uint32_t waker = block_waker(block);
    if (waker == NO_THREAD || model->threads.items[waker].died_ns == INT64_MAX)
        return false;
    int64_t run_ns = 0;
    each_row (stay, thread_stays(model, waker, (struct interval){block->end_ns, INT64_MAX})) {
        run_ns += stay->slice.end_ns - MAX(stay->slice.start_ns, block->end_ns);
        if (run_ns > LONGEST_EXIT_NS || stay->slice.left == LEFT_SLEEPING)
            return false;
    }
    return !spans_user_modules(model, block_waker_stack(model, thread, block));
}

static enum wait_kind kind_by_system_call(const struct stack_kinds *kinds, uint32_t thread,
                                          const struct stretch *block)
{
    const struct span *call =
        span_at(kinds->system_calls, kinds->model->threads.items[thread].tid, block->start_ns);
    return call && call->label ? kinds->of_system_calls[call->label - 1] : WAIT_UNKNOWN;
}

struct block_cause look_up_block_cause(const struct stack_kinds *kinds, uint32_t thread,
                                       const struct stretch *block)
{
    const struct model *model = kinds->model;
    struct wait_stack wait;
    struct block_cause cause = {WAIT_UNKNOWN, NO_STACK};
    if (find_wait_stack(model, thread, block, &wait)) {
        cause =
            (struct block_cause){WAIT_UNKNOWN, without_tracing(model, wait.stack), wait.address, wait.symbol};
        cause.kind = stack_wait_kind(kinds, cause.stack);
    }
    if (cause.kind == WAIT_UNKNOWN && cause.address)
        cause.kind = WAIT_FUTEX;
    if (cause.kind == WAIT_UNKNOWN && kinds->system_calls)
        cause.kind = kind_by_system_call(kinds, thread, block);
    if (block->state == STATE_STOPPED)
        cause.kind = WAIT_STOPPED;
    else if (cause.kind == WAIT_FUTEX && ends_with_its_waker(model, thread, block))
        cause.kind = WAIT_JOIN;
    return cause;
}

// A waker's stack is taken before its wakee can run, so one from after that is of a later wake-up.
static bool resumed_before(const struct model *model, uint32_t thread, const struct stretch *block,
                           int64_t time_ns)
{
    each_row (stay, thread_stays(model, thread, (struct interval){block->end_ns, time_ns}))
        if (stay->slice.start_ns >= block->end_ns)
            return true;
    return false;
}

uint32_t block_waker_stack(const struct model *model, uint32_t thread, const struct stretch *block)
{
    if (!model->wake_stack_count || block_waker(block) == NO_THREAD)
        return NO_STACK;
    int32_t tid = model->threads.items[thread].tid;
    int64_t at_ns = block->end_ns,
            earliest_ns = MAX(at_ns - FURTHEST_WAKE_STACK_NS + 1, block->slice.start_ns);
    struct wake_stack before = {at_ns - FURTHEST_WAKE_STACK_NS, .stack = NO_STACK}, after;
    wake_stack_find(model, (struct stack_search){at_ns, earliest_ns, true, block->cause}, tid, &before);
    struct stack_search nearer = {at_ns, at_ns + (at_ns - before.time_ns) - 1, false, block->cause};
    bool is_after = wake_stack_find(model, nearer, tid, &after) &&
                    (after.time_ns == at_ns || !resumed_before(model, thread, block, after.time_ns));
    return is_after ? after.stack : before.stack;
}

const char *block_interrupt(const struct model *model, const struct stretch *block)
{
    return block->cause == OCCUPANT_IDLE ? interrupt_at(model, block->waker_core, block->end_ns) ?: "" : NULL;
}

bool model_has_reasons(const struct model *model)
{
    return model->wait_stack_count || event_spans(model, &system_call_spans)->lanes.count;
}

// Only an interrupt wakes a thread from an idle core. A trace whose first wake-ups have one such, and no
// flag, has none.
static bool hides_interrupts(const struct model *model)
{
    size_t seen = 0;
    each_row (wake, wakes_in(model, ALL_TIME)) {
        if (wake->context != WAKE_IN_TASK || ++seen > MOST_WAKES_EXAMINED)
            return false;
        if (wake->waker == OCCUPANT_IDLE && seen > FEWEST_WAKES_EXAMINED)
            return true;
    }
    return false;
}

void warn_of_missing_causes(const struct model *model, struct result *result)
{
    if (hides_interrupts(model))
        result_warn(result,
                    "the trace does not flag wake-ups made by interrupts, so the thread that one interrupted "
                    "passes for the waker; a trace.dat or a perf.data has the flags");
    if (model->has_wakes && !model->has_waking)
        result_warn(result,
                    "the trace has sched_wakeup but not sched_waking, so a wake-up from another core may "
                    "seem an interrupt's, and end its chain early");
    if (!model->has_wakes)
        result_warn(result, "the trace has no wake-ups, so no block can be followed to the thread that ended "
                            "it; `ccviz record --why` takes them, given the right to use ftrace");
    else if (!model->wait_stack_count)
        result_warn(result, "the trace has no stacks at waits; `ccviz record --why` would add why and where "
                            "each thread blocked, the locks' names, and where they were released");
    else if (!model->wake_stack_count)
        result_warn(result, "the trace has no wakers' stacks, so locks are known by call site; `ccviz record "
                            "--why` would add their names, and where they were released");
}
