// A thread's states as a chart tells them apart.
#include "analyzer/threads/detailed_states.h"

const char *detailed_state_title(unsigned state)
{
    if (state < SHOWN_STATES)
        return state_names[state].title;
    return state == STATE_THROTTLED ? "Throttled" : reason_names[state - STATE_FOR_REASON].title;
}

struct splitting {
    state_parts *parts;
    unsigned state; // of what is not throttled
};

static bool add_wait_part(void *context, const struct wait_part *part)
{
    const struct splitting *splitting = context;
    unsigned state = part->throttled ? STATE_THROTTLED : splitting->state;
    if (splitting->parts->count && array_last(splitting->parts)->state == state)
        array_last(splitting->parts)->during.end_ns = part->during.end_ns;
    else
        array_push(splitting->parts, {part->during, state});
    return true;
}

void stretch_detail(const struct stack_kinds *kinds, const struct selection *selection, uint32_t thread,
                    const struct stretch *stretch, state_parts *parts)
{
    unsigned state = shown_state(selection, stretch);
    parts->count = 0;
    if (kinds && stretch_is_block(stretch)) {
        struct block_cause cause = block_cause(kinds, thread, stretch);
        if (cause_reason(&cause) < REASON_STOPPED)
            state = STATE_FOR_REASON + cause_reason(&cause);
    } else if (kinds && state != STATE_ELSEWHERE && stretch_is_wait(stretch) &&
               wait_may_be_throttled(kinds->model, thread, stretch)) {
        wait_parts_visit(kinds->model, thread, stretch, ALL_TIME, add_wait_part,
                         &(struct splitting){parts, state});
        return;
    }
    array_push(parts, {{stretch->start_ns, stretch->end_ns}, state});
}

bool state_part_at(const struct stack_kinds *kinds, const struct model *model,
                   const struct selection *selection, uint32_t thread, int64_t time_ns,
                   struct stretch *stretch, struct state_part *part)
{
    AUTO_ARRAY state_parts parts = {0};
    for (struct state_walk walk = state_walk(model, thread, time_ns, time_ns + 1);
         state_next(&walk, stretch);) {
        stretch_detail(kinds, selection, thread, stretch, &parts);
        array_each (each, &parts) {
            *part = *each;
            if (part->during.end_ns > time_ns)
                return true;
        }
    }
    return false;
}
