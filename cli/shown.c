// Opens one trace or two for the viewer.
#include "cli/shown.h"

struct ccviz_error *shown_open(struct shown *shown, const struct arguments *arguments)
{
    struct viewer *viewer = &shown->viewer;
    viewer->trace_count = MAX(arguments->operands.count, 1);
    for (size_t i = 0; i < viewer->trace_count; i++) {
        struct view *view = &shown->views[i];
        TRY(view_open(view, arguments, i ? arguments->operands.items[i] : NULL));
        if (!view->model->samples.count)
            TRY(model_require_switches(view->model));
        model_prepare(view->model);
        viewer->traces[i] = (struct compared_trace){view->model, &view->selection};
    }
    viewer_start(viewer);
    console_clear_status();
    return NULL;
}

void shown_close(struct shown *shown)
{
    viewer_free(&shown->viewer);
    view_close(&shown->views[0]);
    view_close(&shown->views[1]);
}
