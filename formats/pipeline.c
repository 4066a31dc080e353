// Decodes pieces ahead of their use.
#include "formats/pipeline.h"

#include "base/parallel.h"

struct piece_task {
    struct task task;
    const struct pipeline *pipeline;
    size_t piece, slot;
};

static void decode_piece(struct task *task)
{
    const struct piece_task *work = (struct piece_task *)task;
    work->pipeline->decode(work->pipeline->context, work->piece, work->slot);
}

static struct ccviz_error *run_in_turn(const struct pipeline *pipeline)
{
    for (size_t piece = 0; piece < pipeline->pieces && !pipeline->sink->error; piece++) {
        pipeline->decode(pipeline->context, piece, 0);
        TRY(pipeline->use(pipeline->context, piece, 0));
    }
    return NULL;
}

struct ccviz_error *pipeline_run(const struct pipeline *pipeline)
{
    if (pipeline->one_thread || pipeline->pieces == 1)
        return run_in_turn(pipeline);
    struct piece_task tasks[PIPELINE_SLOTS];
    size_t jobs = parallel_jobs(), slots = CLAMP_TO(2 * jobs, 1, PIPELINE_SLOTS), submitted = 0;
    AUTO(pool_stop) struct pool *pool = pool_start();
    for (size_t piece = 0; piece < pipeline->pieces && !pipeline->sink->error; piece++) {
        for (; submitted < MIN(piece + slots, pipeline->pieces); submitted++) {
            size_t slot = submitted % slots;
            tasks[slot] = (struct piece_task){{decode_piece}, pipeline, submitted, slot};
            pool_submit(pool, &tasks[slot].task);
        }
        pool_await(pool, &tasks[piece % slots].task);
        TRY(pipeline->use(pipeline->context, piece, piece % slots));
    }
    return NULL;
}
