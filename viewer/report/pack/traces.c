// Packs the viewer's traces, and builds their models again by the builder that read them first.
#include "viewer/report/pack/traces.h"

#include "analyzer/model/lifecycle.h"

void trace_copy_free(struct trace_copy *copy)
{
    facts_free(&copy->facts);
    array_free(&copy->events);
    free(copy->log_shares);
    *copy = (struct trace_copy){0};
}

// A thread's colour follows its running time, which a thinned trace does not know.
static void code_colors(struct codec *codec, const struct viewer *viewer)
{
    for (size_t dark = 0; dark < 2; dark++)
        for (size_t trace = 0; trace < viewer->trace_count; trace++)
            for (size_t thread = 0; thread < viewer->traces[trace].model->threads.count; thread++)
                CODE(codec, viewer->palettes[dark][trace].colors[thread]);
}

void pack_traces(struct buffer *bytes, const struct viewer *viewer, struct trace_copy *copies,
                 const window_list *windows)
{
    AUTO_CODEC struct codec codec = {0};
    code_unsigned(&codec, 0, viewer->trace_count);
    for (size_t i = 0; i < viewer->trace_count; i++) {
        const struct model *model = viewer->traces[i].model;
        struct selection selection = *viewer->traces[i].selection;
        selection.span.mark.name =
            selection.span.nth
                ? strings_intern(&copies[i].facts.strings, model_text(model, selection.span.mark.name))
                : NO_STRING;
        code_text(&codec, model->name);
        code_facts(&codec, &copies[i].facts);
        code_events(&codec, &copies[i].events);
        pack_log(&codec, facts_log(&model->facts), copies[i].log_shares, windows);
        code_selection(&codec, &selection, code_unsigned(&codec, 0, model->threads.count));
    }
    if (code_unsigned(&codec, 0, windows != NULL))
        code_colors(&codec, viewer);
    codec_finish_writing(&codec, bytes);
}

static struct ccviz_error *replay(void *context, struct event_sink *sink)
{
    AUTO_ARRAY event_list events = {0};
    code_facts(context, sink->facts);
    code_events(context, &events);
    sink->facts->log = unpack_log(context);
    sink_emit_all(sink, events.items, events.count, NULL);
    return NULL;
}

struct ccviz_error *unpack_traces(struct unpacked *unpacked, const void *bytes, size_t size)
{
    AUTO_CODEC struct codec codec = {0};
    struct viewer *viewer = &unpacked->viewer;
    codec_start_reading(&codec, bytes, size);
    viewer->trace_count = code_unsigned(&codec, 0, 0) == 2 ? 2 : 1;
    for (size_t i = 0; i < viewer->trace_count; i++) {
        TRY(model_build(code_text(&codec, NULL), replay, &codec, &unpacked->models[i]));
        if (code_unsigned(&codec, 0, 0) != unpacked->models[i]->threads.count)
            return error_new("the report's copy of %s has other threads", unpacked->models[i]->name);
        code_selection(&codec, &unpacked->selections[i], unpacked->models[i]->threads.count);
        viewer->traces[i] = (struct compared_trace){unpacked->models[i], &unpacked->selections[i]};
    }
    viewer_start(viewer);
    if (code_unsigned(&codec, 0, 0))
        code_colors(&codec, viewer);
    return NULL;
}

void unpacked_free(struct unpacked *unpacked)
{
    viewer_free(&unpacked->viewer);
    for (size_t i = 0; i < 2; i++) {
        selection_free(&unpacked->selections[i]);
        model_release(&unpacked->models[i]);
    }
}
