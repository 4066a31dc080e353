// The library's queries, which ask the table of views.
#include "api/c_locale.h"
#include "api/objects.h"
#include "views/tracks/palette.h"
#include "views/views.h"

const char *ccviz_view_name(size_t index)
{
    for (size_t i = 0; view_at(i); i++)
        if (i == index)
            return view_at(i)->name;
    return NULL;
}

struct ccviz_error *ccviz_query(struct ccviz_trace *trace, const char *view,
                                const struct ccviz_selection *selection, const struct ccviz_options *options,
                                struct ccviz_result **result)
{
    USE_C_LOCALE;
    *result = NULL;
    options = options ?: &(struct ccviz_options){0};
    const struct view *asked = view_named(view);
    if (!asked)
        return error_usage("there is no view '%s'; ccviz_view_name lists them", view);
    TRY(view_check_options(asked, &options->arguments));

    struct selection_request request = selection_as_request(selection);
    AUTO_SELECTION struct selection resolved = {0}, resolved_after = {0};
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, trace->model, theme_get(false));
    struct question question = {trace->model, &resolved, &options->arguments, &palette}, after;
    TRY(selection_resolve(trace->model, &request, &resolved));
    if (options->after && asked->needs & NEEDS_TWO_TRACES) {
        TRY(selection_resolve(options->after->model, &request, &resolved_after));
        after = (struct question){options->after->model, &resolved_after};
        question.after = &after;
    }
    struct result *answer = NULL;
    TRY(view_ask(asked, &question, &answer));
    *result = public_result(answer);
    return NULL;
}

struct ccviz_error *ccviz_query_legend(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                       struct ccviz_result **result)
{
    return ccviz_query(trace, "cores", selection, NULL, result);
}

struct ccviz_error *ccviz_query_threads(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                        struct ccviz_result **result)
{
    return ccviz_query(trace, "threads", selection, NULL, result);
}

struct ccviz_error *ccviz_query_functions(struct ccviz_trace *trace, const struct ccviz_selection *selection,
                                          struct ccviz_result **result)
{
    return ccviz_query(trace, "functions", selection, NULL, result);
}
