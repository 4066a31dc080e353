// Makes and frees a model.
#include "analyzer/model/load.h"

#include "analyzer/cores/utilization.h"
#include "analyzer/cores/zoom_levels.h"
#include "analyzer/model/builder/builder.h"
#include "analyzer/model/tally.h"
#include "analyzer/model/thread_index.h"
#include "base/buffer.h"
#include "base/units.h"

static void make_totals(struct model *model)
{
    model->targets = allocate(model->threads.count, sizeof *model->targets);
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        model->targets[thread] = model->threads.items[thread].is_target;
    model->time_totals = time_totals_new(model);
    model->checkpoints = checkpoints_new(model, 0);
    struct selection everything = {.end_ns = model->end_ns + 1, .cores = model->rows};
    AUTO_FREE struct tally *tallies = tally_threads(model, &everything);
    for (size_t thread = 0; thread < model->threads.count; thread++)
        model->threads.items[thread].run_ns = tallies[thread].run_ns;
}

struct ccviz_error *model_build(const char *name,
                                struct ccviz_error *(*produce)(void *context, struct event_sink *sink),
                                void *context, struct model **model)
{
    AUTO_MODEL struct model *built = allocate(1, sizeof *built);
    built->name = string_copy(name);
    built->thread_index = thread_index_new();
    AUTO(builder_free) struct builder builder;
    builder_init(&builder, built);
    AUTO_FREE struct event_sink *sink = allocate(1, sizeof *sink);
    *sink = (struct event_sink){&built->facts, builder_take, &builder};
    TRY(produce(context, sink));
    sink_flush(sink);
    TRY(error_within(sink->error, "%s", name));
    TRY(error_within(builder_finish(&builder), "%s", name));
    make_totals(built);
    *model = STEAL(built);
    return NULL;
}

struct source {
    const char *path;
    const struct read_options *options;
};

static struct ccviz_error *read_source(void *context, struct event_sink *sink)
{
    const struct source *source = context;
    return formats_read(source->path, source->options, sink);
}

struct ccviz_error *model_load(const char *path, const struct read_options *options, struct model **model)
{
    return model_build(strcmp(path, "-") ? path : "standard input", read_source,
                       &(struct source){path, options}, model);
}

void model_prepare(struct model *model)
{
    thread_places(model, OCCUPANT_IDLE); // makes the index
    model->zoom_levels = model->zoom_levels ?: zoom_levels_new(model);
}

struct ccviz_error *model_require_switches(const struct model *model)
{
    enum {
        MOST_NAMED = 6
    };
    const struct trace_facts *facts = &model->facts;
    if (model->switch_count || facts->recorded_throughout)
        return NULL;
    AUTO_BUFFER struct buffer held = {0};
    for (size_t i = 0; i < MIN(facts->event_counts.count, MOST_NAMED); i++)
        buffer_printf(&held, "%s%s %s", i ? ", " : "", format_count(facts->event_counts.items[i].count).text,
                      model_text(model, facts->event_counts.items[i].name));
    if (facts->event_counts.count > MOST_NAMED)
        buffer_printf(&held, " and %zu more kinds", facts->event_counts.count - MOST_NAMED);
    AUTO_BUFFER struct buffer warnings = {0};
    array_each (warning, &facts->warnings)
        buffer_printf(&warnings, " (%s)", *warning);
    return error_new(
        "%s has no scheduler events that say who ran on which core (sched_switch); it holds %s%s. %s"
        "Record one with `ccviz record -- COMMAND` or `trace-cmd record -e sched`",
        model->name, held.size ? held.bytes : "no events", buffer_string(&warnings),
        model->samples.count ? "`ccviz functions` shows its samples. " : "");
}

void model_free(struct model *model)
{
    if (!model)
        return;
    thread_index_free(model->thread_index);
    checkpoints_free(model->checkpoints);
    time_totals_free(model->time_totals);
    free(model->targets);
    zoom_levels_free(model->zoom_levels);
    array_each (core, &model->cores) {
        array_free(&core->slices);
        array_free(&core->gaps);
    }
    void *arrays[] = {&model->cores,       &model->threads,     &model->migrations,  &model->samples,
                      &model->wait_stacks, &model->marks,       &model->affinities,  &model->pauses,
                      &model->gaps,        &model->gap_times,   &model->slice_order, &model->wakes,
                      &model->slice_wakes, &model->wake_stacks, &model->refills};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        array_free(arrays[i]);
    facts_free(&model->facts);
    free(model->name);
    free(model);
}

void model_release(struct model **model)
{
    model_free(STEAL(*model));
}
