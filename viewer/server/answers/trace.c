// What the page must know of the traces before it asks anything else.
#include "base/units.h"
#include "viewer/server/answers/answers.h"

static char *describe(const struct model *model)
{
    struct buffer text = {0};
    AUTO_FREE char *command = facts_command(&model->facts);
    if (*command)
        buffer_printf(&text, "%s · ", command);
    if (!model->facts.sampling.untimed)
        buffer_printf(&text, "%s · ", format_duration(model->end_ns).text);
    if (model->switch_count)
        buffer_printf(&text, "%u core%s · ", core_set_count(&model->rows),
                      plural(core_set_count(&model->rows)));
    buffer_text(&text, model_text(model, model->facts.format));
    return buffer_steal(&text);
}

// The flags that chose what is read and listed.
static void add_given(cJSON *list, const struct arguments *given)
{
    static const char *const names[] = {"zoom", "absolute", "process",  "thread",
                                        "core", "all",      "topology", "event"};
    array_each (flag, &given->flags) {
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            if (strcmp(flag->name, names[i]) != 0)
                continue;
            cJSON *pair = json_array(list, NULL);
            json_text(pair, NULL, flag->name);
            json_text(pair, NULL, flag->value);
        }
    }
}

struct ccviz_error *answer_trace(const struct scope *scope, cJSON *answer)
{
    add_given(json_array(answer, "given"), scope->viewer->given ?: &(struct arguments){0});
    cJSON *traces = json_array(answer, "traces");
    for (size_t i = 0; i < scope->viewer->trace_count; i++) {
        const struct compared_trace *shown = &scope->viewer->traces[i];
        const struct model *model = shown->model;
        AUTO_FREE char *about = describe(model);
        cJSON *trace = json_object(traces, NULL), *range = json_object(trace, "range");
        json_text(trace, "name", basename(model->name));
        json_text(trace, "path", model->name);
        json_integer(trace, "switches", (int64_t)model->switch_count);
        json_text(trace, "about", about);
        json_integer(trace, "end", model->end_ns + 1);
        json_integer(range, "start", shown->selection->start_ns);
        json_integer(range, "end", shown->selection->end_ns);
        json_bool(trace, "has_span", shown->selection->span.nth);
        json_bool(trace, "has_switches", model->switch_count);
        json_bool(trace, "has_samples", model->sample_count);
        json_bool(trace, "has_times", !model->facts.sampling.untimed);
    }
    return NULL;
}
