// An account as a tree of who waited for whom.
#include "analyzer/waits/chain.h"

#include "base/units.h"

enum {
    LEAST_SHOWN_PERCENT = 1,
    DEEPEST_SHOWN = 12,
    MOST_SHOWN = 20,         // threads that take turns make a bush of small steps
    LEAST_TOLD_PERCENT = 10, // of the first step
    TOLD_AT_EACH_END = 4,    // of a long chain
};

static uint32_t step_for(struct chain *chain, const struct step_key *key, string_id symbol)
{
    uint32_t step = array_intern(&chain->keys, &chain->places, key);
    if (step == chain->steps.count)
        array_push(&chain->steps, {.symbol = symbol, .released_at = NO_SITE});
    return step;
}

// A lock passes from one waiter to the next. They all waited for the same thing, so they make one step.
static bool queues_for_same_lock(const struct step_key *above, const struct step_key *key)
{
    return above->role == STEP_LINK && wait_traits[key->kind].is_contention && above->kind == key->kind &&
           above->address == key->address && (key->address || above->site == key->site);
}

static uint32_t step_for_link(struct chain *chain, uint32_t parent, const struct link *link)
{
    const struct wait_lookup *lookup = chain->causes.lookup;
    struct block_cause cause = block_cause(&lookup->kinds, link->thread, &link->block);
    struct step_key key = {cause.address,      parent,
                           link->thread,       stack_site(lookup, cause.stack),
                           NO_THREAD,          .state = SEGMENT_BLOCKED,
                           .kind = cause.kind, .role = link->is_birth ? STEP_BIRTH : STEP_LINK};
    bool is_queue = queues_for_same_lock(&chain->keys.items[parent], &key);
    uint32_t index = is_queue ? parent : step_for(chain, &key, cause.symbol);
    struct step *step = &chain->steps.items[index];
    int64_t ns = link->block.end_ns - link->block.start_ns;
    // Of a queue of waiters, the one nearest to the holder saw it released. Their waits are much alike.
    if (is_queue ? 2 * ns > step->longest_ns : ns > step->longest_ns) {
        step->longest_ns = MAX(ns, step->longest_ns);
        step->released_at = stack_site(lookup, block_waker_stack(lookup->model, link->thread, &link->block));
    }
    return index;
}

static void add_segment(void *context, const struct segment *segment, const struct link *links)
{
    struct chain *chain = context;
    causes_add(&chain->causes, segment);
    size_t depth = MIN(chain->followed.count, segment->depth);
    while (depth && chain->followed.items[depth - 1].serial != links[depth - 1].serial)
        depth--;
    chain->followed.count = depth;
    uint32_t parent = depth ? chain->followed.items[depth - 1].step : 0;
    for (; depth < segment->depth; depth++) {
        parent = step_for_link(chain, parent, &links[depth]);
        array_push(&chain->followed, (struct followed_link){links[depth].serial, parent});
    }
    struct step_key key = {segment->cause.address, parent,
                           segment->thread,        stack_site(chain->causes.lookup, segment->cause.stack),
                           segment->behind,        strings_intern(&chain->interrupts, segment->interrupt),
                           segment->state,         segment->cause.kind,
                           segment->throttled,     STEP_OWN};
    uint32_t step = step_for(chain, &key, segment->cause.symbol);
    chain->steps.items[step].ns += segment->end_ns - segment->start_ns;
}

struct ranked_step {
    int64_t ns;
    uint32_t step;
};

static int lightest_first(const void *left, const void *right)
{
    const struct ranked_step *a = left, *b = right;
    return COMPARE(a->ns, b->ns) ?: COMPARE(b->step, a->step);
}

// A child always comes after its parent.
static void sum_and_order(struct chain *chain)
{
    struct step *steps = chain->steps.items;
    AUTO_ARRAY ARRAY(struct ranked_step) order = {0};
    for (uint32_t step = chain->steps.count - 1; step > 0; step--) {
        steps[chain->keys.items[step].parent].ns += steps[step].ns;
        array_push(&order, {steps[step].ns, step});
    }
    array_sort(&order, lightest_first);
    chain->least_shown_ns = steps[0].ns / 100 * LEAST_SHOWN_PERCENT;
    if (order.count > MOST_SHOWN)
        chain->least_shown_ns = MAX(chain->least_shown_ns, order.items[order.count - MOST_SHOWN].ns);
    array_each (ranked, &order) {
        struct step *parent = &steps[chain->keys.items[ranked->step].parent];
        steps[ranked->step].next_sibling = parent->first_child;
        parent->first_child = ranked->step;
    }
}

void chain_follow(struct chain *chain, const struct wait_lookup *lookup, struct trail trail,
                  size_t most_segments)
{
    *chain = (struct chain){{lookup, most_segments}};
    step_for(chain,
             &(struct step_key){.parent = UINT32_MAX, .thread = trail.thread, .state = SEGMENT_UNKNOWN},
             NO_STRING);
    account_visit(&lookup->kinds, trail, add_segment, chain);
    sum_and_order(chain);
}

void chain_free(struct chain *chain)
{
    causes_free(&chain->causes);
    array_free(&chain->keys);
    array_free(&chain->steps);
    array_free(&chain->followed);
    map_free(&chain->places);
    strings_free(&chain->interrupts);
}

// `length` is " 376 ms", or empty.
static void word_block(struct buffer *out, const struct chain *chain, uint32_t step, const char *length)
{
    const struct step_key *key = &chain->keys.items[step];
    const char *object = wait_traits[key->kind].object;
    string_id symbol = chain->steps.items[step].symbol;
    if (key->role == STEP_BIRTH)
        buffer_printf(out, "waited%s to be started", length);
    else if (key->kind == WAIT_TIMER)
        buffer_printf(out, "slept%s", length);
    else if (key->kind == WAIT_STOPPED)
        buffer_printf(out, "was stopped%s%s", *length ? " for" : "", length);
    else if (symbol)
        buffer_printf(out, "waited%s for `%s`", length, model_text(chain->causes.lookup->model, symbol));
    else if (object)
        buffer_printf(out, "waited%s for %s", length, object);
    else
        buffer_printf(out, "was blocked%s%s", *length ? " for" : "", length);
}

static void word_step(struct buffer *out, const struct chain *chain, uint32_t step, const char *length)
{
    const struct model *model = chain->causes.lookup->model;
    const struct step_key *key = &chain->keys.items[step];
    if (key->state == SEGMENT_BLOCKED)
        word_block(out, chain, step, length);
    else if (key->state == SEGMENT_RUNNING)
        buffer_printf(out, "ran%s", length);
    else if (key->state == SEGMENT_UNKNOWN)
        buffer_printf(out, "was not recorded%s%s", *length ? " for" : "", length);
    else if (key->throttled)
        buffer_printf(out, "waited%s for its CPU quota", length);
    else if (key->behind == OCCUPANT_IDLE)
        buffer_printf(out, "waited%s for an idle core to wake up", length);
    else
        buffer_printf(out, "waited%s for a core%s%s", length, key->behind == NO_THREAD ? "" : " behind ",
                      key->behind == NO_THREAD ? "" : thread_name(model, key->behind));
}

// A timer's interrupt says nothing that "slept" does not.
static void word_interrupt(struct buffer *out, const struct chain *chain, const struct step_key *key)
{
    const char *name = strings_text(&chain->interrupts, key->interrupt);
    if (*name && key->kind != WAIT_TIMER)
        buffer_printf(out, ", until the interrupt %s", name);
    else if (key->interrupt && key->kind == WAIT_UNKNOWN)
        buffer_text(out, ", until an interrupt");
}

static uint32_t site_of_step(const struct chain *chain, const struct step_key *key)
{
    return key->state == SEGMENT_RUNNING ? causes_hottest_site(&chain->causes, key->thread) : key->site;
}

// With its tid, where another thread of the heaviest branch has the same name.
static void word_thread(struct buffer *out, const struct chain *chain, uint32_t thread)
{
    const struct model *model = chain->causes.lookup->model;
    bool has_namesake = false;
    for (uint32_t step = chain->steps.items[0].first_child; step;
         step = chain->steps.items[step].first_child) {
        uint32_t other = chain->keys.items[step].thread;
        has_namesake |=
            other != thread && model->threads.items[other].name == model->threads.items[thread].name;
    }
    buffer_printf(out, "%s ", thread_name(model, thread));
    if (has_namesake)
        buffer_printf(out, "(%d) ", model->threads.items[thread].tid);
}

void chain_tell(struct buffer *out, const struct chain *chain, const char *separator)
{
    const struct step *steps = chain->steps.items;
    size_t count = 0, nth = 0;
    int64_t least_ns = steps[steps[0].first_child].ns / 100 * LEAST_TOLD_PERCENT;
    for (uint32_t step = steps[0].first_child; step && (count < 2 || steps[step].ns >= least_ns);
         step = steps[step].first_child)
        count++;
    for (uint32_t step = steps[0].first_child; nth < count; step = steps[step].first_child, nth++) {
        if (count > 2 * TOLD_AT_EACH_END + 1 && nth >= TOLD_AT_EACH_END && nth < count - TOLD_AT_EACH_END) {
            if (nth == TOLD_AT_EACH_END)
                buffer_printf(out, "%s%zu more threads", separator, count - 2 * (size_t)TOLD_AT_EACH_END);
            continue;
        }
        const struct step_key *key = &chain->keys.items[step];
        AUTO_FREE char *length = string_format(" %s", format_duration(steps[step].ns).text);
        uint32_t site = site_of_step(chain, key);
        buffer_text(out, nth ? separator : "");
        word_thread(out, chain, key->thread);
        word_step(out, chain, step, length);
        buffer_text(out, key->state == SEGMENT_RUNNING && site != NO_SITE ? ", chiefly" : "");
        site_add_words(out, chain->causes.lookup->model, site);
        word_interrupt(out, chain, key);
        buffer_text(out, nth && 2 * steps[step].ns < steps[key->parent].ns ? ", among other causes" : "");
    }
}

const struct step_key *chain_culprit(const struct chain *chain)
{
    uint32_t step = 0;
    while (chain->steps.items[step].first_child)
        step = chain->steps.items[step].first_child;
    return &chain->keys.items[step];
}

static void put_step(struct row_writer *out, const struct chain *chain, uint32_t index, uint32_t site)
{
    const struct model *model = chain->causes.lookup->model;
    const struct step_key *key = &chain->keys.items[index];
    const struct step *step = &chain->steps.items[index];
    AUTO_BUFFER struct buffer words = {0}, room = {0};
    buffer_printf(&words, "%s ", thread_name(model, key->thread));
    word_step(&words, chain, index, "");
    word_interrupt(&words, chain, key);
    PUT(out, cell_thread(key->thread, cell_text(words.bytes)), "step", "Step", COLUMN_TEXT,
        "below a wait stands what its waker did meanwhile", COLUMN_TREE);
    PUT(out, thread_name_cell(model, key->thread), "name", "Thread Name", COLUMN_TEXT, NULL, COLUMN_DETAIL);
    PUT(out, thread_tid_cell(model, key->thread), "tid", "TID", COLUMN_ID);
    PUT(out, cell_int(step->ns), "time_ns", "Time", COLUMN_DURATION);
    PUT(out, site_function(model, site), "function", "In", COLUMN_TEXT, "where it blocked, or ran most");
    PUT(out, site_source(model, site, &room), "source", "At", COLUMN_TEXT);
    PUT(out, site_file(model, site), "file", "File", COLUMN_TEXT, NULL, COLUMN_DETAIL);
    PUT(out, site_line(model, site), "line", "Line", COLUMN_ID, NULL, COLUMN_DETAIL);
    PUT(out, cell_text(step->symbol ? model_text(model, step->symbol) : NULL), "lock", "Lock", COLUMN_TEXT,
        NULL, COLUMN_DETAIL);
    PUT(out, site_function(model, step->released_at), "waker_function", "Woken From", COLUMN_TEXT,
        "where the waker was when it ended the wait");
    PUT(out, site_source(model, step->released_at, &room), "waker_source", "Woken At", COLUMN_TEXT, NULL,
        COLUMN_DETAIL);
}

// The depth is bounded, and so is the recursion.
static void add_children(struct table *table, const struct chain *chain, uint32_t parent,
                         uint32_t depth) // NOLINT(misc-no-recursion)
{
    const struct step *steps = chain->steps.items;
    for (uint32_t step = steps[parent].first_child; step; step = steps[step].next_sibling) {
        if (depth == DEEPEST_SHOWN || steps[step].ns < chain->least_shown_ns)
            return;
        const struct step_key *key = &chain->keys.items[step];
        put_step(NEW_ROW_OF(table, key->thread), chain, step, site_of_step(chain, key));
        array_last(&table->rows)->depth = depth;
        add_children(table, chain, step, depth + 1);
    }
}

struct table *chain_table(const struct chain *chain)
{
    struct table *table = table_new("chain", "Who waited for whom (the heaviest steps)", NULL, 0);
    put_step(HEADING_OF(table), chain, 0, NO_SITE);
    add_children(table, chain, 0, 0);
    return table;
}
