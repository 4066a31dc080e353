// Small questions about a model.
#include "analyzer/model/model.h"

#include "analyzer/model/store/store.h"
#include "base/units.h"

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

int64_t model_longest_ns(const struct model *model)
{
    return MIN(INT64_MAX / MAX(core_set_count(&model->rows), 1), LONGEST_DURATION_NS);
}

bool model_lost_rows(const struct model *model)
{
    return __atomic_load_n(&model->store->failed, __ATOMIC_RELAXED);
}

int64_t model_recorded_ns(const struct model *model, int64_t start_ns, int64_t end_ns)
{
    end_ns = MIN(end_ns, model->end_ns);
    int64_t recorded_ns = MAX(end_ns - start_ns, 0);
    array_each (pause, &model->pauses)
        recorded_ns -= MAX(MIN(pause->end_ns, end_ns) - MAX(pause->start_ns, start_ns), 0);
    return recorded_ns;
}
