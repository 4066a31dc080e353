// Opens one trace or two for the viewer.
#include "cli/shown.h"

struct ccviz_error *shown_open(struct shown *shown, const struct arguments *arguments)
{
    struct viewer *viewer = &shown->viewer;
    viewer->trace_count = MAX(arguments->operands.count, 1);
    for (size_t i = 0; i < viewer->trace_count; i++) {
        struct opened_trace *trace = &shown->traces[i];
        trace->options.progress = shown->progress;
        TRY(trace_open(trace, arguments, i ? arguments->operands.items[i] : NULL));
        if (!trace->model->sample_count)
            TRY(model_require_switches(trace->model));
        viewer->traces[i] = (struct compared_trace){trace->model, &trace->selection};
    }
    viewer->given = arguments;
    viewer_start(viewer);
    console_clear_status();
    return NULL;
}

void shown_close(struct shown *shown)
{
    viewer_free(&shown->viewer);
    trace_close(&shown->traces[0]);
    trace_close(&shown->traces[1]);
}
