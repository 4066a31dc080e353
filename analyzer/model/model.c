// Small questions about a model.
#include "analyzer/model/model.h"

const char *thread_name(const struct model *model, uint32_t thread)
{
    static const char *const names[FIRST_THREAD] = {"idle", "gap", "unobserved", "unknown", "paused"};
    if (thread < FIRST_THREAD)
        return names[thread];
    string_id name = model->threads.items[thread].name;
    return name ? model_text(model, name) : "<...>";
}

const char *process_name(const struct model *model, uint32_t thread)
{
    uint32_t leader = model->threads.items[thread].leader;
    return leader != NO_THREAD && model->threads.items[leader].name ? thread_name(model, leader) : NULL;
}

int32_t thread_pid(const struct model *model, uint32_t thread)
{
    uint32_t leader = model->threads.items[thread].leader;
    return leader == NO_THREAD ? -1 : model->threads.items[leader].tid;
}

size_t core_find_slice(const struct core *core, int64_t time_ns)
{
    return core->slices.count ? first_at_least(core->slices.items + 1, core->slices.count, start_ns, time_ns)
                              : 0;
}

const struct slice *model_slice_at(const struct model *model, unsigned core, int64_t time_ns)
{
    if (!core_set_has(&model->rows, core) || time_ns < 0 || time_ns > model->end_ns)
        return NULL;
    const struct core *row = &model->cores.items[core];
    size_t index = core_find_slice(row, time_ns + 1);
    return &row->slices.items[MIN(index, row->slices.count - 1)];
}

int64_t model_recorded_ns(const struct model *model, int64_t start_ns, int64_t end_ns)
{
    end_ns = MIN(end_ns, model->end_ns);
    int64_t recorded_ns = MAX(end_ns - start_ns, 0);
    array_each (pause, &model->pauses)
        recorded_ns -= MAX(MIN(pause->end_ns, end_ns) - MAX(pause->start_ns, start_ns), 0);
    return recorded_ns;
}
