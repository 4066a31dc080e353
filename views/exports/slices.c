// The selection's slices as CSV. There may be millions, so they go straight out and into no table.
#include "views/exports/slices.h"

#include "analyzer/model/cursors.h"
#include "render/terminal/print.h"

#include <inttypes.h>

static const char *const reasons[] = {
    [LEFT_PREEMPTED] = "preempted", [LEFT_SLEEPING] = "sleeping", [LEFT_UNINTERRUPTIBLE] = "uninterruptible",
    [LEFT_STOPPED] = "stopped",     [LEFT_DEAD] = "dead",
};

static char *thread_fields(const struct model *model, uint32_t thread)
{
    struct buffer fields = {0};
    buffer_printf(&fields, "%d,", model->threads.items[thread].tid);
    if (thread_pid(model, thread) >= 0)
        buffer_printf(&fields, "%d", thread_pid(model, thread));
    buffer_text(&fields, ",");
    print_csv_text(&fields, thread_name(model, thread));
    buffer_text(&fields, ",");
    print_csv_text(&fields, process_name(model, thread) ?: "");
    return buffer_steal(&fields);
}

static void put_slice(FILE *stream, const struct model *model, const struct selection *selection,
                      unsigned core, const struct slice *slice, const char *thread)
{
    int64_t start_ns = MAX(slice->start_ns, selection->start_ns);
    int64_t end_ns = MIN(slice->end_ns, selection->end_ns);
    bool switches = slice_ends_in_switch(slice) && slice->end_ns < selection->end_ns;
    if (slice->start_ns < start_ns && end_ns == start_ns && !switches)
        return;
    fprintf(stream, "%u,%" PRId64 ",%" PRId64 ",%" PRId64 ",%s,%s,", core, start_ns, end_ns,
            end_ns - start_ns, thread, switches ? reasons[slice->left] : "");
    if (switches && slice->next_core != NO_CORE)
        fprintf(stream, "%u", slice->next_core);
    if (switches && slice_ends_cross_core(slice, core))
        fprintf(stream, ",1,%s\n",
                distance_names[topology_distance(&model->facts.topology, core, slice->next_core)]);
    else
        fputs(",0,\n", stream);
}

void export_slices(FILE *stream, const struct model *model, const struct selection *selection)
{
    AUTO_FREE char **threads = allocate(model->threads.count, sizeof *threads);
    fputs("core,start_ns,end_ns,duration_ns,tid,pid,name,process,end_state,next_core,cross_core,distance\n",
          stream);
    core_set_each (core, &selection->cores) {
        each_row (slice, core_slices(model, core, selection_range(selection))) {
            uint32_t thread = slice->occupant;
            if (thread < FIRST_THREAD || !selection->threads[thread])
                continue;
            threads[thread] = threads[thread] ?: thread_fields(model, thread);
            put_slice(stream, model, selection, core, slice, threads[thread]);
        }
    }
    for (size_t thread = 0; thread < model->threads.count; thread++)
        free(threads[thread]);
}
