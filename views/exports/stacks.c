// A profile's stacks as folded text and as pprof.
#include "views/exports/stacks.h"

#include "analyzer/profile/names.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/pprof/write.h"

static void add_frame(struct buffer *line, const char *name)
{
    buffer_text(line, line->size ? ";" : "");
    size_t start = line->size;
    text_add_printable(line, name);
    for (size_t i = start; i < line->size; i++)
        if (line->bytes[i] == ';')
            line->bytes[i] = ':';
}

// The amount of every sample, or 0 where they differ.
static int64_t fixed_period(const struct profile *profile)
{
    int64_t period = profile->total.samples ? profile->total.amount / profile->total.samples : 0;
    array_each (each, &profile->stacks)
        if (each->weight.amount != period * each->weight.samples)
            return 0;
    return period;
}

void export_folded(FILE *stream, const struct profile *profile, struct result *notes)
{
    AUTO_BUFFER struct buffer line = {0};
    AUTO_ARRAY ARRAY(size_t) lengths = {0}; // of the line, at each depth
    array_reserve(&lengths, 1);
    array_each (node, &profile->tree.nodes) {
        lengths.count = node->depth;
        line.size = node->depth ? *array_last(&lengths) : 0;
        if (node->label != NO_LABEL)
            add_frame(&line, function_describe(profile->model, node->label).name);
        else if (node->depth && node->process != OCCUPANT_UNWATCHED)
            add_frame(&line, profile_process_name(profile->model, node->process));
        array_push(&lengths, line.size);
        struct weight self = node->cost.self;
        if (!self.samples)
            continue;
        int64_t count = profile->kind == PROFILE_CPU ? self.samples : MAX(self.amount / NS_PER_US, 1);
        fwrite(buffer_string(&line), 1, line.size, stream);
        fprintf(stream, " %lld\n", (long long)count);
    }
    if (profile->kind == PROFILE_CPU && profile->total.samples && !fixed_period(profile))
        result_warn(notes,
                    "the samples' periods vary and folded stacks hold only counts, so their shares will "
                    "differ from ccviz's; --to pprof keeps both");
}

static void name_values(struct pprof_profile *pprof, const struct profile *profile)
{
    const struct sampling *sampling = &profile->model->facts.sampling;
    bool off_cpu = profile->kind == PROFILE_OFF_CPU;
    pprof->types[0] = (struct pprof_value_type){off_cpu ? "waits" : "samples", "count"};
    if (off_cpu || sampling->amount_is_ns)
        pprof->types[1] = (struct pprof_value_type){off_cpu ? "delay" : "cpu", "nanoseconds"};
    else
        pprof->types[1] = (struct pprof_value_type){
            sampling->event ? model_text(profile->model, sampling->event) : "events", "count"};
}

void export_pprof(FILE *stream, const struct profile *profile, struct result *notes)
{
    const struct model *model = profile->model;
    struct pprof_profile pprof = {
        .facts = &model->facts,
        .period = profile->kind == PROFILE_CPU ? fixed_period(profile) : 0,
        .duration_ns = model_recorded_ns(model, profile->selection->start_ns, profile->selection->end_ns),
        .comments = notes->warnings.items,
        .comment_count = notes->warnings.count,
    };
    name_values(&pprof, profile);
    array_each (each, &profile->stacks) {
        bool is_known = each->thread != OCCUPANT_UNWATCHED;
        array_push(&pprof.samples,
                   {each->stack,
                    {each->weight.samples, each->weight.amount},
                    is_known ? thread_name(model, each->thread) : NULL,
                    thread_pid(model, each->thread) > 0 ? profile_process_name(model, each->process) : NULL,
                    model->threads.items[each->thread].tid,
                    thread_pid(model, each->thread)});
    }
    AUTO_BUFFER struct buffer bytes = {0};
    pprof_write(&bytes, &pprof);
    array_free(&pprof.samples);
    fwrite(bytes.bytes, 1, bytes.size, stream);
}
