// What the commands that show samples share.
#include "cli/profiles.h"

#include <unistd.h>

struct ccviz_error *profile_view_open(struct profile_view *opened, const struct arguments *arguments,
                                      const char *path)
{
    TRY(view_open(&opened->view, arguments, path));
    return profile_open(&opened->profile, opened->view.model, &opened->view.selection,
                        flag_given(arguments, "off-cpu") ? PROFILE_OFF_CPU : PROFILE_CPU);
}

struct ccviz_error *profile_view_open_function(struct profile_view *opened, const struct arguments *arguments,
                                               uint32_t *function)
{
    const char *const *words = arguments->operands.items;
    size_t count = arguments->operands.count;
    // A lone word is the function, even where a program of that name is at hand.
    if (!count || (count == 1 && access(words[0], F_OK) == 0 && access(words[0], X_OK) != 0))
        return error_usage("name a function after the trace; `ccviz functions` lists them");
    TRY(profile_view_open(opened, arguments, count == 2 ? words[0] : "trace.dat"));
    return function_find(&opened->profile, words[count - 1], function, &opened->ambiguity);
}

void profile_view_close(struct profile_view *opened)
{
    free(STEAL(opened->ambiguity));
    array_free(&opened->my_code);
    profile_close(&opened->profile);
    view_close(&opened->view);
}

struct ccviz_error *tree_shape_asked(struct profile_view *opened, const struct arguments *arguments,
                                     struct tree_shape *shape)
{
    const char *root = flag_text(arguments, "root");
    opened->my_code = flag_texts(arguments, "my-code");
    *shape = (struct tree_shape){
        .external = flag_given(arguments, "external"),
        .my_code = {opened->my_code.items, opened->my_code.count},
        .rooted = root,
        .inverted = flag_given(arguments, "invert"),
    };
    return root ? error_within(function_find(&opened->profile, root, &shape->root, &opened->ambiguity),
                               "--root")
                : NULL;
}

// Each of these words starts the names of several columns, all in one order.
static const char *order_meant(const char *order)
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

struct ccviz_error *profile_arrange(struct profile_view *opened, struct arguments *arguments,
                                    struct result *result)
{
    if (opened->ambiguity)
        result_warn(result, "%s", opened->ambiguity);
    array_each (flag, &arguments->flags)
        if (strcmp(flag->name, "sort") == 0)
            flag->value = order_meant(flag->value);
    return result_arrange(arguments, result);
}

struct ccviz_error *profile_show(struct profile_view *opened, struct arguments *arguments,
                                 struct result *result)
{
    TRY(profile_arrange(opened, arguments, result));
    return result_print(arguments, result);
}
