// The table of views, from which the page makes its tabs and their controls.
#include "views/views.h"

#include "viewer/server/answers/answers.h"

static void add_needs(cJSON *list, unsigned needs)
{
    static const struct {
        enum view_needs need;
        const char *word;
    } words[] = {
        {NEEDS_SWITCHES, "switches"},
        {NEEDS_SAMPLES, "samples"},
        {NEEDS_TWO_TRACES, "two_traces"},
        {NEEDS_WHOLE_TRACE, "whole_trace"},
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (needs & words[i].need)
            json_text(list, NULL, words[i].word);
}

static void add_flags(cJSON *list, const struct view *view)
{
    const struct flag *flag;
    for (size_t i = 0; (flag = view_flag(view, i)); i++) {
        cJSON *item = json_object(list, NULL);
        json_text(item, "name", flag->name);
        json_text(item, "value", flag->value);
        json_text(item, "help", flag->help);
    }
}

struct ccviz_error *answer_views(const struct scope *scope, cJSON *answer)
{
    (void)scope;
    cJSON *list = json_array(answer, "views");
    const struct view *view;
    for (size_t i = 0; (view = view_at(i)); i++) {
        cJSON *item = json_object(list, NULL);
        json_text(item, "name", view->name);
        json_text(item, "title", view->title);
        json_text(item, "group", view->group);
        json_text(item, "summary", view->summary);
        json_text(item, "operand", view->operand.name);
        add_needs(json_array(item, "needs"), view->needs);
        add_flags(json_array(item, "flags"), view);
    }
    return NULL;
}
