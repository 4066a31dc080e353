// Finds a view, and asks it.
#include "views/views.h"

#include "analyzer/model/lifecycle.h"

#define DECLARE(name) extern const struct view name##_view;
#define ENTRY(name) &name##_view,

EACH_VIEW(DECLARE)

static const struct view *const views[] = {EACH_VIEW(ENTRY) NULL};

const struct view *view_at(size_t index)
{
    return views[index];
}

const struct view *view_named(const char *name)
{
    size_t i = 0;
    while (views[i] && strcmp(views[i]->name, name) != 0)
        i++;
    return views[i];
}

const struct flag *view_flag(const struct view *view, size_t index)
{
    return flag_at(view->flags, COUNT_OF(view->flags), index);
}

static struct ccviz_error *check_flag_known(const struct view *view, const char *name)
{
    if (view->operand.name && strcmp(name, view->operand.name) == 0)
        return NULL;
    AUTO_BUFFER struct buffer known = {0};
    const struct flag *flag;
    for (size_t i = 0; (flag = view_flag(view, i)); i++) {
        if (strcmp(flag->name, name) == 0)
            return NULL;
        buffer_printf(&known, "%s%s", i ? ", " : "", flag->name);
    }
    return error_usage("%s has no option '%s'; it takes %s", view->name, name,
                       known.size ? buffer_string(&known) : "none");
}

struct ccviz_error *view_check_options(const struct view *view, const struct arguments *options)
{
    array_each (flag, &options->flags)
        TRY(check_flag_known(view, flag->name));
    if (view->operand.name && !flag_given(options, view->operand.name))
        return error_usage("%s needs the option '%s'", view->name, view->operand.name);
    return view->check ? view->check(options) : NULL;
}

static struct ccviz_error *check_needs(const struct view *view, const struct question *question)
{
    if (view->needs & NEEDS_TWO_TRACES && !question->after)
        return error_usage("%s needs a second trace", view->name);
    for (const struct question *side = question; side && view->needs & NEEDS_SWITCHES; side = side->after)
        TRY(model_require_switches(side->model));
    return NULL;
}

static void forget_durations(struct table *table)
{
    array_each (column, &table->columns)
        if (column->is.type == COLUMN_DURATION)
            array_each (cell, &column->cells)
                cell->known = false;
}

struct ccviz_error *view_ask(const struct view *view, const struct question *question, struct result **result)
{
    TRY(check_needs(view, question));
    AUTO_RESULT struct result *answer = NULL;
    TRY(view->run(question, &answer));
    if (question->model->facts.counts_ticks ||
        (question->after && question->after->model->facts.counts_ticks)) {
        forget_durations(answer->fields);
        array_each (table, &answer->tables)
            forget_durations(*table);
    }
    *result = STEAL(answer);
    return NULL;
}
