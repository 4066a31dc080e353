// ccviz flame: the call tree as a flame graph.
#include "cli/profiles.h"
#include "render/pictures/flame_picture.h"

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *path;
    TRY(picture_path_asked(arguments, "flame.svg", &path));
    AUTO_PROFILE_VIEW struct profile_view opened = {0};
    TRY(profile_view_open(&opened, arguments, NULL));
    struct tree_shape shape;
    TRY(tree_shape_asked(&opened, arguments, &shape));
    struct weight drawn = shape.rooted ? opened.profile.functions[shape.root].total : opened.profile.total;
    shape.least_percent = profile_percent(&opened.profile, drawn) / FLAME_WIDTH;
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &opened.profile, &shape);
    AUTO_RESULT struct result *result =
        flame_query(&calls, &(struct flame_request){TREE_TOP, FLAME_WIDTH, flag_text(arguments, "search")});

    AUTO_CANVAS struct canvas canvas = {picture_theme_asked(arguments)};
    if (path)
        draw_flame_view(&canvas, &opened.profile, result);
    if (opened.view.format == FORMAT_TABLE) { // the picture has the boxes, so the eye gets just the hot path
        table_free(result->tables.items[0]);
        result->tables.items[0] = hot_path_table(&calls, TREE_TOP);
    }
    TRY(profile_show(&opened, arguments, result));
    return path ? picture_save(&canvas, path) : NULL;
}

static const struct flag flags[] = {
    ROOT_FLAGS,    {"search", "TEXT|GLOB", "highlight the functions, or modules, whose name has this"},
    MY_CODE_FLAGS, OFF_CPU_FLAG,
    {0},
};

const struct command flame_command = {
    .name = "flame",
    .usage = "[TRACE] [-o flame.svg] [OPTIONS]",
    .summary = "draw a flame graph",
    .details = "Draws the call tree as a flame graph, with the hot path marked. CSV and JSON give its boxes.",
    .flags = {picture_flags, flags, selection_flags, result_flags},
    .examples = {"ccviz flame trace.dat --thread 'worker-*' -o workers.png",
                 "ccviz flame trace.dat --off-cpu"},
    .most_operands = 1,
    .run = run,
};
