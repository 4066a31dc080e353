// The account of a thread.
#include "analyzer/waits/account.h"

struct descent {
    struct life_walk walk;
    struct interval range;
};

struct account {
    ARRAY(struct descent) descents; // the last is the thread being walked
    ARRAY(struct link) links;       // one fewer
    struct map in_chain;            // 1 for the threads of the descents
    segment_list segments;
};

static void account_free(struct account *account)
{
    array_free(&account->descents);
    array_free(&account->links);
    map_free(&account->in_chain);
    array_free(&account->segments);
}

static void descend(struct account *account, const struct model *model, uint32_t thread,
                    struct interval range)
{
    array_push(&account->descents, {life_walk(model, thread, range), range});
    map_put(&account->in_chain, thread, 1);
}

// A chain can be as long as there are threads, so it is kept on a stack of its own.
void account_visit(const struct stack_kinds *kinds, struct trail trail, account_visitor *visit, void *context)
{
    const struct model *model = kinds->model;
    AUTO(account_free) struct account account = {0};
    AUTO(window_leave) struct window_stop stop = {0};
    window_enter(&stop, model, model_window(model, trail.range));
    descend(&account, model, trail.thread, trail.range);
    for (size_t serial = 0; account.descents.count;) {
        struct descent *descent = array_last(&account.descents);
        uint32_t thread = descent->walk.states.thread;
        struct stretch stretch;
        if (!life_next(&descent->walk, &stretch)) {
            map_put(&account.in_chain, thread, 0);
            account.descents.count--;
            account.links.count -= account.links.count > 0;
            continue;
        }
        struct interval part = {MAX(stretch.start_ns, descent->range.start_ns),
                                MIN(stretch.end_ns, descent->range.end_ns)};
        if (part.start_ns > stop.window.end_ns)
            window_enter(&stop, model,
                         model_window(model, (struct interval){part.start_ns, trail.range.end_ns}));
        uint32_t stand_in = stretch_stand_in(model, thread, &stretch);
        if (stand_in != NO_THREAD && map_get(&account.in_chain, stand_in) != 1) {
            bool is_birth =
                stretch_is_unborn(model, thread, &stretch) || stretch_ends_in_birth(model, thread, &stretch);
            array_push(&account.links, {thread, stretch, is_birth, ++serial});
            descend(&account, model, stand_in, part);
            continue;
        }
        if (stand_in != NO_THREAD) // threads that each wake the other from a block: events are missing
            stretch.state = STATE_UNKNOWN;
        account.segments.count = 0;
        segments_add(&account.segments, kinds, thread, &stretch, part);
        array_each (segment, &account.segments) {
            segment->depth = account.links.count;
            visit(context, segment, account.links.items);
        }
    }
}
