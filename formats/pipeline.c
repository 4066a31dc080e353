// Decodes pieces ahead of their use.
#include "formats/pipeline.h"

static void decode_piece(struct task *task)
{
    struct piece_task *work = (struct piece_task *)task;
    const struct pipeline *pipeline = work->pipeline;
    work->has_successor = pipeline->decode(pipeline->context, work->piece, work->piece % pipeline->slots);
}

// Fills every slot but the one that the caller holds.
static void submit_ahead(struct pipeline *pipeline)
{
    while (pipeline->submitted < MIN(pipeline->taken + pipeline->slots - 1, pipeline->pieces)) {
        struct piece_task *work = &pipeline->tasks[pipeline->submitted % pipeline->slots];
        *work = (struct piece_task){{decode_piece}, pipeline, pipeline->submitted++};
        pool_submit(pipeline->pool, &work->task);
    }
}

void pipeline_start(struct pipeline *pipeline)
{
    pipeline->submitted = pipeline->taken = 0;
    submit_ahead(pipeline);
}

bool pipeline_next(struct pipeline *pipeline, size_t *slot)
{
    if (pipeline->taken == pipeline->pieces)
        return false;
    *slot = pipeline->taken++ % pipeline->slots;
    pool_await(pipeline->pool, &pipeline->tasks[*slot].task);
    if (!pipeline->tasks[*slot].has_successor)
        pipeline->pieces = pipeline->taken;
    submit_ahead(pipeline);
    return true;
}

struct ccviz_error *pipeline_run(const struct pieces *pieces)
{
    size_t jobs = pieces->one_thread ? 1 : MIN(parallel_jobs(), pieces->count);
    struct pipeline pipeline = {NULL, pieces->decode, pieces->context,
                                CLAMP_TO(2 * jobs, SERIAL_SLOTS, PIPELINE_SLOTS), pieces->count};
    AUTO(pool_stop) struct pool *pool = pipeline.pool = pool_start(jobs);
    pipeline_start(&pipeline);
    for (size_t piece = 0, slot; !pieces->sink->error && pipeline_next(&pipeline, &slot); piece++)
        TRY(pieces->use(pieces->context, piece, slot));
    return NULL;
}
