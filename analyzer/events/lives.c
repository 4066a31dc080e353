// Chains the threads that had the same tid.
#include "analyzer/events/lives.h"

struct lives lives_of(const struct model *model)
{
    struct lives lives = {model, .earlier = allocate(model->threads.count, sizeof *lives.earlier)};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        uint32_t tid = model->threads.items[thread].tid;
        lives.earlier[thread] = map_get(&lives.latest, tid);
        map_put(&lives.latest, tid, thread);
    }
    return lives;
}

void lives_free(struct lives *lives)
{
    map_free(&lives->latest);
    free(STEAL(lives->earlier));
}
