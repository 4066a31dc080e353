// Makes and frees a model.
#include "analyzer/model/lifecycle.h"

#include "analyzer/model/builder/builder.h"
#include "analyzer/model/store/by_thread.h"
#include "analyzer/model/store/overview.h"
#include "analyzer/model/tally.h"
#include "base/buffer.h"
#include "base/units.h"

enum {
    STORED_BYTES_A_ROW = 24
};

struct chunk_job {
    struct store *store;
    size_t first;
    void (*put)(struct store *store, size_t chunk);
};

static void put_for_chunk(void *context, size_t index)
{
    const struct chunk_job *job = context;
    job->put(job->store, job->first + index);
}

// Makes each chunk's sums and edges, and the overview. It takes as many chunks at a time as fit in memory.
static void summarize(struct store *store)
{
    size_t count = store->chunks.count,
           step = MAX(store->budget_bytes / 3 / STORED_BYTES_A_ROW / store->chunk_rows, 1);
    struct overview_maker *overview = overview_maker_new(store);
    for (size_t first = 0, edged = 0; first < count; first += step) {
        size_t beyond = MIN(first + step, count);
        parallel_for(beyond - first, put_for_chunk, &(struct chunk_job){store, first, store_put_sums});
        if (overview)
            overview_maker_advance(overview, beyond);
        if (!store->is_large || !store->backing) // then all chunks are at hand
            continue;
        size_t ready = beyond == count ? count : beyond - 1;
        parallel_for(ready - edged, put_for_chunk, &(struct chunk_job){store, edged, store_put_edges});
        edged = ready;
    }
    if (overview)
        overview_maker_finish(overview);
    store_list_presences(store);
}

struct model *model_new(const char *name)
{
    struct model *model = allocate(1, sizeof *model);
    model->name = string_copy(name);
    model->store = store_new(model);
    return model;
}

struct ccviz_error *model_fill(struct model *model, model_producer *produce, void *context)
{
    AUTO(builder_free) struct builder builder;
    builder_init(&builder, model);
    AUTO_FREE struct event_sink *sink = allocate(1, sizeof *sink);
    *sink = (struct event_sink){&model->facts, builder_take, &builder, &builder_drafter};
    TRY(produce(context, sink));
    sink_flush(sink);
    TRY(error_within(sink->error, "%s", model->name));
    TRY(error_within(builder_finish(&builder), "%s", model->name));
    summarize(model->store);
    AUTO_FREE struct tally *tallies =
        tally_threads(model, &(struct selection){.end_ns = model->end_ns + 1, .cores = model->rows});
    for (size_t thread = 0; thread < model->threads.count; thread++)
        model->threads.items[thread].run_ns = tallies[thread].run_ns;
    return NULL;
}

struct ccviz_error *model_build(const char *name, model_producer *produce, void *context,
                                struct model **model)
{
    AUTO_MODEL struct model *built = model_new(name);
    TRY(model_fill(built, produce, context));
    *model = STEAL(built);
    return NULL;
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
        model->sample_count ? "`ccviz functions` shows its samples. " : "");
}

void model_free(struct model *model)
{
    if (!model)
        return;
    store_free(model->store);
    array_each (core, &model->cores)
        array_free(&core->gaps);
    void *arrays[] = {&model->cores,  &model->threads, &model->refills,  &model->affinities,
                      &model->pauses, &model->gaps,    &model->gap_times};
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
