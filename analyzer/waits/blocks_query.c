// The longest blocks.
#include "analyzer/threads/block_scan.h"
#include "analyzer/waits/queries.h"
#include "analyzer/waits/sites.h"

struct kept_block {
    uint32_t thread;
    int64_t ns;
    struct stretch stretch;
    struct block_cause cause;
};

struct longest {
    unsigned reasons;
    size_t most;
    ARRAY(struct kept_block) blocks;
    pthread_mutex_t lock;
};

static int longest_first(const void *left, const void *right)
{
    const struct kept_block *a = left, *b = right;
    return COMPARE(b->ns, a->ns) ?: COMPARE(a->stretch.start_ns, b->stretch.start_ns) ?: COMPARE(a->thread, b->thread);
}

static void trim(struct longest *longest)
{
    array_sort(&longest->blocks, longest_first);
    longest->blocks.count = MIN(longest->blocks.count, longest->most);
}

static void offer(struct block_scan *scan, const struct seen_block *block)
{
    struct longest *longest = scan->context;
    if (!(longest->reasons >> cause_reason(&block->cause) & 1))
        return;
    pthread_mutex_lock(&longest->lock);
    array_push(&longest->blocks, {block->thread, block->ns, *block->stretch, block->cause});
    if (longest->blocks.count / 2 > longest->most) {
        trim(longest);
        scan->least_ns = array_last(&longest->blocks)->ns;
    }
    pthread_mutex_unlock(&longest->lock);
}

static struct cell stack_cell(const struct model *model, uint32_t stack, struct buffer *room)
{
    const struct stack *stacks = model->facts.stacks.stacks.items;
    buffer_clear(room);
    for (uint32_t at = stack; at != NO_STACK; at = stacks[at].caller)
        buffer_printf(room, "%s%s", at == stack ? "" : " ← ", site_function(model, stacks[at].frame).text);
    return cell_text(stack == NO_STACK ? NULL : room->bytes);
}

static struct cell waker_cell(const struct model *model, const struct stretch *block, struct buffer *room)
{
    const char *interrupt = block_interrupt(model, block);
    if (!interrupt)
        return thread_name_cell(model, block_waker(block));
    buffer_clear(room);
    buffer_printf(room, "(interrupt%s%s)", *interrupt ? " " : "", interrupt);
    return cell_text(room->bytes);
}

static void put_block(struct row_writer *out, const struct wait_lookup *lookup,
                      const struct kept_block *block)
{
    const struct model *model = lookup->model;
    const struct block_cause *cause = &block->cause;
    uint32_t site = stack_site(lookup, cause->stack);
    uint32_t waker_stack = out->row ? block_waker_stack(model, block->thread, &block->stretch) : NO_STACK;
    AUTO_BUFFER struct buffer room = {0};
    PUT(out, thread_name_cell(model, block->thread), "name", "Thread Name", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, block->thread), "tid", "TID", COLUMN_ID);
    PUT(out, cell_int(block->stretch.start_ns), "start_ns", "From", COLUMN_TIME);
    PUT(out, cell_int(block->stretch.end_ns), "end_ns", "To", COLUMN_TIME, NULL, COLUMN_DETAIL);
    PUT(out, cell_int(block->ns), "time_ns", "Time", COLUMN_DURATION, "within the range");
    PUT(out, cell_text(reason_names[cause_reason(cause)].key), "reason", "Reason", COLUMN_TEXT);
    PUT(out, cell_text(wait_traits[cause->kind].key), "kind", "Kind", COLUMN_TEXT,
        "finer than the reason: mutex, condition, barrier, join", COLUMN_DETAIL);
    PUT(out, cell_text(cause->symbol ? model_text(model, cause->symbol) : NULL), "lock", "Lock", COLUMN_TEXT,
        "the global that holds its futex");
    PUT(out, site_function(model, site), "function", "In", COLUMN_TEXT);
    PUT(out, site_source(model, site, &room), "source", "At", COLUMN_TEXT);
    PUT(out, waker_cell(model, &block->stretch, &room), "waker.name", "Woken By", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, block_waker(&block->stretch)), "waker.tid", "Waker TID", COLUMN_ID, NULL,
        COLUMN_DETAIL);
    PUT(out, site_function(model, stack_site(lookup, waker_stack)), "waker.function", "Woken From",
        COLUMN_TEXT);
    PUT(out, stack_cell(model, cause->stack, &room), "stack", "Stack", COLUMN_TEXT, "innermost first",
        COLUMN_DETAIL);
    PUT(out, stack_cell(model, waker_stack, &room), "waker.stack", "Waker's Stack", COLUMN_TEXT, NULL,
        COLUMN_DETAIL);
}

struct result *blocks_query(const struct model *model, const struct selection *selection, unsigned reasons,
                            size_t most)
{
    AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(model);
    struct longest longest = {reasons, MAX(most, 1), .lock = PTHREAD_MUTEX_INITIALIZER};
    blocks_scan(&lookup.kinds, selection,
                (struct block_scan){.visit = offer, .context = &longest, .is_parallel = true});
    trim(&longest);
    struct result *result = selection_result(model, selection);
    struct table *table = result_add_table(result, table_new("blocks", "The longest blocks", NULL, 0));
    put_block(HEADING_OF(table), &lookup, &(struct kept_block){.cause.stack = NO_STACK});
    array_each (block, &longest.blocks)
        put_block(NEW_ROW_OF(table, block->thread), &lookup, block);
    array_free(&longest.blocks);
    warn_of_missing_causes(model, result);
    return result;
}
