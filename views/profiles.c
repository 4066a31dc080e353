// Reads the flags that the views of samples share.
#include "views/profiles.h"

#include "analyzer/model/lifecycle.h"
#include "analyzer/waits/path.h"

struct ccviz_error *asked_profile_open(struct asked_profile *asked, const struct question *question)
{
    bool off_cpu = flag_given(question->arguments, "off-cpu");
    const struct selection *selection = question->selection;
    if (flag_given(question->arguments, "on-path")) {
        if (off_cpu)
            return error_usage(
                "--on-path takes CPU samples, so not --off-cpu; `ccviz path` lists the path's blocks");
        TRY(model_require_switches(question->model));
        TRY(path_selection(question->model, selection, &asked->on_path));
        selection = &asked->on_path;
    }
    return profile_open(&asked->profile, question->model, selection, off_cpu ? PROFILE_OFF_CPU : PROFILE_CPU);
}

void asked_profile_close(struct asked_profile *asked)
{
    free(STEAL(asked->ambiguity));
    array_free(&asked->my_code);
    profile_close(&asked->profile);
    selection_free(&asked->on_path);
}

struct ccviz_error *function_asked(struct asked_profile *asked, const struct question *question,
                                   uint32_t *function)
{
    return function_find(&asked->profile, flag_text(question->arguments, "function"), function,
                         &asked->ambiguity);
}

struct ccviz_error *tree_shape_asked(struct asked_profile *asked, const struct question *question,
                                     struct tree_shape *shape)
{
    const struct arguments *arguments = question->arguments;
    const char *root = flag_text(arguments, "root");
    asked->my_code = flag_texts(arguments, "my-code");
    *shape = (struct tree_shape){
        .external = flag_given(arguments, "external"),
        .my_code = {asked->my_code.items, asked->my_code.count},
        .rooted = root,
        .inverted = flag_given(arguments, "invert"),
    };
    return root
               ? error_within(function_find(&asked->profile, root, &shape->root, &asked->ambiguity), "--root")
               : NULL;
}

void warn_of_ambiguity(const struct asked_profile *asked, struct result *result)
{
    if (asked->ambiguity)
        result_warn(result, "%s", asked->ambiguity);
}

// Each of these words starts the names of several columns, all in one order.
const char *cost_order_meant(const char *order)
{
    static const struct {
        const char *words[3], *order;
    } meanings[] = {
        {{"total", "total cpu", "inclusive"}, "inclusive_percent"},
        {{"self", "self cpu", "exclusive"}, "exclusive_percent"},
        {{"total:asc", "total cpu:asc", "inclusive:asc"}, "inclusive_percent:asc"},
        {{"self:asc", "self cpu:asc", "exclusive:asc"}, "exclusive_percent:asc"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        for (size_t word = 0; word < COUNT_OF(meanings[i].words); word++)
            if (strcasecmp(order, meanings[i].words[word]) == 0)
                return meanings[i].order;
    return order;
}
