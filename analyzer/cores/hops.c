// The selected threads' moves from core to core.
#include "analyzer/cores/hops.h"

#include "analyzer/model/thread_index.h"

static void add_hops(const struct model *model, const struct selection *selection, uint32_t thread,
                     size_t columns, struct hops *hops)
{
    struct stays stays = thread_stays(model, thread);
    size_t first = stays_find(model, stays, selection->start_ns);
    bool fits = stays_find(model, stays, selection->end_ns) - first <= columns;
    int64_t column_ns = fits ? 0 : (selection->end_ns - selection->start_ns) / (int64_t)columns,
            next_column_ns = 0;
    for (size_t i = first; i + 1 < stays.count; i++) {
        const struct stay *stay = &stays.items[i];
        if (stay[0].core == stay[1].core || !core_set_has(&selection->cores, stay[0].core) ||
            !core_set_has(&selection->cores, stay[1].core))
            continue;
        const struct slice *slice = stay_slice(model, stay);
        int64_t left_ns = slice_end_ns(slice);
        if (left_ns >= selection->end_ns)
            return;
        if (slice->next_core != stay[1].core) // a gap or a pause lies between
            continue;
        if (left_ns < next_column_ns) {
            hops->thinned = true;
            i = stays_find(model, stays, next_column_ns) - 1;
            continue;
        }
        array_push(&hops->all,
                   {thread, stay[0].core, stay[1].core, left_ns, stay_slice(model, stay + 1)->start_ns});
        next_column_ns = left_ns + column_ns;
    }
}

void hops_query(const struct model *model, const struct selection *selection, size_t columns,
                struct hops *hops)
{
    *hops = (struct hops){0};
    size_t selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    if (!selection->by_thread || selected > MOST_THREADS_WITH_HOPS)
        return;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (selection->threads[thread])
            add_hops(model, selection, thread, columns, hops);
}

void hops_free(struct hops *hops)
{
    array_free(&hops->all);
}
