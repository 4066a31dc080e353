// What a chart's pixels and lines show.
#include "analyzer/cores/hops.h"
#include "base/buffer.h"
#include "render/bands.h"
#include "render/core_rows.h"
#include "tests/unit/story.h"
#include "views/tracks/tracks.h"

static void paint_one_column(const struct model *model, const struct palette *palette,
                             struct selection_request request, rgb *pixels, size_t rows)
{
    AUTO_SELECTION struct selection selection = select_from(model, request);
    AUTO_CHART struct chart chart;
    EXPECT_OK(chart_build(&(struct chart_request){model, &selection, palette, .lanes = LANES_OF_CORES,
                                                  .most_lanes = 1, .columns = 1},
                          &chart));
    bands_paint(chart.lanes.items, palette->theme, pixels, rows);
}

TEST(a_column_is_stacked_by_its_slices_shares)
{
    AUTO_MODEL struct model *model = model_from("core 0: A B . A A B . A\n");
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, model, theme_get(false));
    rgb a = palette.colors[thread_with_tid(model, TID('A'))],
        b = palette.colors[thread_with_tid(model, TID('B'))];
    rgb idle = palette.theme->panel, grey = palette.theme->other_threads, pixels[4];
    paint_one_column(model, &palette, (struct selection_request){0}, pixels, 4);
    CU_ASSERT(memcmp(pixels, (rgb[]){idle, b, a, a}, sizeof pixels) == 0);
    paint_one_column(model, &palette, (struct selection_request){.threads = {(const char *[]){"B"}, 1}},
                     pixels, 4);
    CU_ASSERT(memcmp(pixels, (rgb[]){idle, grey, grey, b}, sizeof pixels) == 0);
}

TEST(a_pixel_that_two_share_is_their_blend)
{
    AUTO_MODEL struct model *model = model_from("core 0: A B B B\n");
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, model, theme_get(false));
    palette.colors[thread_with_tid(model, TID('A'))] = 0x800000;
    palette.colors[thread_with_tid(model, TID('B'))] = 0x000080;
    rgb pixel;
    paint_one_column(model, &palette, (struct selection_request){0}, &pixel, 1);
    EXPECT_INT(pixel, 0x200060);
}

TEST(hops_join_a_named_threads_slices_on_different_cores)
{
    AUTO_MODEL struct model *model = model_from("core 0: A . A . . B\n"
                                                "core 1: B . . . A .\n");
    AUTO_SELECTION struct selection all = select_from(model, (struct selection_request){0}),
                                    one = select_from(model, (struct selection_request){
                                                                 .threads = {(const char *[]){"A"}, 1}});
    AUTO(hops_free) struct hops none, hops;
    hops_query(model, &all, 100, false, &none);
    hops_query(model, &one, 100, false, &hops);
    EXPECT_INT(none.all.count, 0);
    CU_ASSERT_EQUAL_FATAL(hops.all.count, 1);
    EXPECT_INT(hops.all.items[0].left_ns, MS(3));
    EXPECT_INT(hops.all.items[0].arrived_ns, MS(4));
    EXPECT_INT(hops.all.items[0].to_core, 1);
}

TEST(rows_keep_siblings_and_sockets_together)
{
    AUTO_MODEL struct model *model = model_from("0: A\n1: .\n2: .\n3: .\n4: .\n5: .\n6: .\n7: .\n");
    for (int core = 0; core < 8; core++) { // numbered as many Intel servers are
        topology_add(&model->facts.topology, core)->socket = core % 2;
        topology_add(&model->facts.topology, core)->physical_core = core % 4;
    }
    AUTO_ARRAY core_rows rows = core_rows_of(&model->facts.topology, &model->rows);
    AUTO_BUFFER struct buffer order = {0};
    array_each (row, &rows)
        buffer_printf(&order, "%s%u",
                      row->starts_socket          ? "|"
                      : row->starts_physical_core ? " "
                                                  : "",
                      row->core);
    EXPECT_TEXT(order.bytes, "|04 26|15 37");
}
