// The function in which each thread has most exclusive samples.
#include "analyzer/profile/hottest.h"

#include "analyzer/profile/columns.h"
#include "analyzer/profile/functions.h"

struct heat {
    uint32_t function;
    double amount;
};

// How much each thread has of each function so far.
struct heats {
    ARRAY(double) amounts;
    struct map by_thread_and_function;
};

static void heats_free(struct heats *heats)
{
    array_free(&heats->amounts);
    map_free(&heats->by_thread_and_function);
}

static void add_sample(struct heats *heats, const struct model *model, const struct sample *sample,
                       struct heat *hottest)
{
    if (sample->stack == NO_STACK)
        return;
    uint32_t function = innermost_function(model, sample->stack);
    uint32_t index = map_get(&heats->by_thread_and_function, map_key(sample->thread, function));
    if (index == MAP_ABSENT) {
        index = heats->amounts.count;
        map_put(&heats->by_thread_and_function, map_key(sample->thread, function), index);
        array_push(&heats->amounts, 0);
    }
    double amount = heats->amounts.items[index] += (double)sample_weight(model, sample).amount;
    if (amount > hottest->amount ||
        (amount == hottest->amount && strcmp(function_describe(model, function).name,
                                             function_describe(model, hottest->function).name) < 0))
        *hottest = (struct heat){function, amount};
}

static const char *name_of(const struct model *model, struct heat hottest)
{
    return hottest.amount > 0 ? function_describe(model, hottest.function).name : NULL;
}

void hottest_add_column(const struct model *model, const struct selection *selection, struct table *table)
{
    static const struct column column = {"hottest_function", "Hottest Function", COLUMN_TEXT,
                                         "where most of the thread's samples in the range fell"};
    if (!model->samples.count)
        return;
    AUTO_FREE bool *listed = allocate(model->threads.count, sizeof *listed);
    AUTO_FREE struct heat *hottest = allocate(model->threads.count, sizeof *hottest);
    array_each (row, &table->rows)
        listed[row->id] = true;
    AUTO(heats_free) struct heats heats = {0};
    struct sample_range range = samples_between(model, selection->start_ns, selection->end_ns);
    for (size_t i = range.first; i < range.end; i++) {
        const struct sample *sample = &model->samples.items[i];
        if (listed[sample->thread] && selection_has_sample(selection, sample))
            add_sample(&heats, model, sample, &hottest[sample->thread]);
    }
    size_t index = columns_append(table, &column, 1);
    array_each (row, &table->rows)
        table_set(table, row, index, cell_text(name_of(model, hottest[row->id])));
}

const char *hottest_function(const struct model *model, uint32_t thread, int64_t start_ns, int64_t end_ns)
{
    AUTO(heats_free) struct heats heats = {0};
    struct heat hottest = {0};
    struct sample_range range = samples_between(model, start_ns, end_ns);
    for (size_t i = range.first; i < range.end; i++)
        if (model->samples.items[i].thread == thread)
            add_sample(&heats, model, &model->samples.items[i], &hottest);
    return name_of(model, hottest);
}

struct table *hottest_functions_table(const struct model *model, const struct selection *selection,
                                      size_t count)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_ERROR struct ccviz_error *error = profile_open(&profile, model, selection, PROFILE_CPU);
    return error || !profile.total.samples ? NULL : top_functions_table(&profile, count, NULL);
}
