// The blocks of a selection, for the off-CPU profile.
#include "analyzer/profile/blocks.h"

#include "analyzer/threads/block_scan.h"

static void add_block(struct block_scan *scan, const struct seen_block *block)
{
    block_array *blocks = scan->context;
    array_push(blocks, {block->thread, block->cause.stack, block->ns});
}

block_array blocks_in(const struct model *model, const struct selection *selection)
{
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(model);
    block_array blocks = {0};
    blocks_scan(&kinds, selection, (struct block_scan){.visit = add_block, .context = &blocks});
    return blocks;
}
