// ccviz flame: the call tree as a flame graph.
#include "analyzer/profile/flame.h"
#include "render/pictures/flame_picture.h"
#include "views/pictures/pictures.h"
#include "views/profiles.h"

static struct ccviz_error *run(const struct question *question, struct result **result)
{
    AUTO_ASKED_PROFILE struct asked_profile asked = {0};
    TRY(asked_profile_open(&asked, question));
    struct tree_shape shape;
    TRY(tree_shape_asked(&asked, question, &shape));
    struct weight drawn = shape.rooted ? asked.profile.functions[shape.root].total : asked.profile.total;
    shape.least_percent = profile_percent(&asked.profile, drawn) / FLAME_WIDTH;
    AUTO_CALL_TREE struct call_tree calls = {0};
    call_tree_build(&calls, &asked.profile, &shape);
    *result = flame_query(
        &calls, &(struct flame_request){TREE_TOP, FLAME_WIDTH, flag_text(question->arguments, "search")});
    if (question->terminal) // the picture has the boxes, so a person gets the hot path
        result_lead_with(*result, result_add_table(*result, hot_path_table(&calls)));
    warn_of_ambiguity(&asked, *result);
    return NULL;
}

static void draw(const struct question *question, struct result *result, struct canvas *canvas)
{
    struct heading heading = {flame_title(result)};
    draw_flame(canvas, draw_view_heading(canvas, PICTURE_MARGIN, question, heading, result), result);
}

static void lay_out(const struct question *question, struct result *result, struct buffer *above)
{
    (void)question, (void)above;
    if (result->tables.count > 1)
        result_remove_table(result, result_table(result, "frames"));
}

static const struct flag flags[] = {
    ROOT_FLAGS,    {"search", "TEXT|GLOB", "highlight the functions, or modules, whose name has this"},
    MY_CODE_FLAGS, OFF_CPU_FLAG,
    ON_PATH_FLAG,  {0},
};

const struct view flame_view = {
    .name = "flame",
    .title = "Flame Graph",
    .group = "CPU",
    .summary = "draw a flame graph",
    .details = "Draws the call tree as a flame graph, with the hot path marked. CSV and JSON give its boxes.",
    .examples = {"ccviz flame trace.dat --thread 'worker-*' -o workers.png",
                 "ccviz flame trace.dat --off-cpu"},
    .needs = NEEDS_SAMPLES,
    .flags = {flags},
    .run = run,
    .draw = draw,
    .draws_every_row = true,
    .lay_out = lay_out,
    .order_meant = cost_order_meant,
};
