// Follows a wait's migrations.
#include "analyzer/threads/wait_place.h"

struct queued wait_place(const struct model *model, uint32_t thread, const struct stretch *wait,
                         int64_t start_ns, int64_t end_ns)
{
    struct migration last = {.thread = NO_THREAD};
    if (wait_may_move(wait)) {
        each_row (move, migrations_of(model, thread, (struct interval){wait->start_ns, wait->end_ns + 1})) {
            last = *move;
            if (move->time_ns > start_ns)
                break;
        }
    }
    return wait_place_by(model, wait, last.thread == thread ? &last : NULL, start_ns, end_ns);
}
