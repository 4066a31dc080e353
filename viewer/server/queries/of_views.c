// Turns a request into a view and its question.
#include "viewer/server/queries/of_views.h"

#include "viewer/server/source_guard.h"

// The page's names for the forms of a view.
static const struct {
    const char *name, *view, *flag;
} forms[] = {
    {"legend", "cores"},
    {"distance", "cores", "distance"},
    {"matrix", "cores", "matrix"},
    {"residency", "cores", "residency"},
};

static struct ccviz_error *find_view(struct asked_view *asked, const struct request *request)
{
    const char *name = request->view;
    array_each (option, &request->options.flags)
        array_push(&asked->options.flags, *option);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(forms[i].name, request->view) != 0)
            continue;
        name = forms[i].view;
        if (forms[i].flag)
            array_push(&asked->options.flags, {forms[i].flag, ""});
    }
    asked->view = view_named(name);
    return asked->view ? view_check_options(asked->view, &asked->options)
                       : error_usage("there is no such view");
}

struct ccviz_error *asked_view_open(struct asked_view *asked, const struct scope *scope)
{
    TRY(find_view(asked, scope->request));
    TRY(scope_require_time(scope));
    if (asked->view->needs & NEEDS_TWO_TRACES) {
        TRY(scope_pair_open(&asked->pair, scope));
        const struct scope *after = &asked->pair.sides[1];
        asked->after = (struct question){after->model, &after->selection};
        scope = &asked->pair.sides[0];
    }
    size_t threads = scope->model->threads.count;
    asked->palette = (struct palette){scope->palette->theme, allocate(threads, sizeof(rgb))};
    memcpy(asked->palette.colors, scope->palette->colors, threads * sizeof(rgb));
    struct text_list *directories = &scope->viewer->source_directories;
    asked->sources = (struct source_access){*directories, source_may_be_served, directories};
    asked->question = (struct question){
        .model = scope->model,
        .selection = &scope->selection,
        .arguments = &asked->options,
        .palette = &asked->palette,
        .after = asked->after.model ? &asked->after : NULL,
        .sources = &asked->sources,
        .most_rows = scope->viewer->most_rows,
        .kept_sums = scope->viewer->kept_sums[scope->request->trace],
    };
    return NULL;
}

void asked_view_close(struct asked_view *asked)
{
    arguments_free(&asked->options);
    scope_pair_close(&asked->pair);
    palette_free(&asked->palette);
}

struct ccviz_error *query_view(const struct scope *scope, struct result **result)
{
    AUTO_ASKED_VIEW struct asked_view asked = {0};
    TRY(asked_view_open(&asked, scope));
    return view_ask(asked.view, &asked.question, result);
}
