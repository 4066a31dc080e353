// The parts that views' pictures share.
#include "views/pictures/pictures.h"

#include "base/units.h"
#include "render/pictures/table_picture.h"
#include "render/terminal/print_chart.h"

enum {
    MOST_HOVERS = 1600 // which bounds an SVG's size
};

struct chart_request picture_chart(const struct question *question, enum chart_lanes lanes)
{
    return (struct chart_request){question->model,
                                  question->selection,
                                  question->palette,
                                  flag_text(question->arguments, "tracks"),
                                  .ignores_absent_tracks = true,
                                  .lanes = lanes,
                                  .most_lanes = SIZE_MAX,
                                  .columns = CHART_COLUMNS,
                                  .most_hovers = MOST_HOVERS,
                                  .wants_no_tooltips = question->wants_no_tooltips};
}

struct ccviz_error *tracks_check(const struct question *question, enum chart_lanes lanes)
{
    struct chart_request request = picture_chart(question, lanes);
    request.ignores_absent_tracks = false;
    AUTO_ARRAY track_offers offers = {0};
    return request.tracks ? chart_offers(&request, &offers) : NULL;
}

static void add_range(struct buffer *line, const struct model *model, const struct selection *selection)
{
    if (model->facts.sampling.untimed)
        return;
    if (selection->start_ns == 0 && selection->end_ns == model->end_ns + 1)
        buffer_printf(line, "  ·  %s", format_duration(model->end_ns).text);
    else
        buffer_printf(line, "  ·  %s–%s of %s", format_seconds(selection->start_ns).text,
                      format_seconds(MIN(selection->end_ns, model->end_ns)).text,
                      format_duration(model->end_ns).text);
}

double draw_view_heading(struct canvas *canvas, double y, const struct question *question,
                         struct heading heading, const struct result *result)
{
    const struct model *model = question->model;
    const char *slash = strrchr(model->name, '/');
    unsigned cores = core_set_count(&question->selection->cores);
    AUTO_BUFFER struct buffer line = {0};
    buffer_text(&line, slash ? slash + 1 : model->name);
    add_range(&line, model, question->selection);
    if (question->selection->by_core)
        buffer_printf(&line, "  ·  %u of %u logical cores", cores, core_set_count(&model->rows));
    else if (cores)
        buffer_printf(&line, "  ·  %u logical core%s", cores, plural(cores));
    AUTO_FREE char *command = facts_command(&model->facts);
    if (*command)
        buffer_printf(&line, "  ·  %s", command);
    heading.subtitle = buffer_string(&line);
    return draw_heading(canvas, y, &heading, result);
}

double draw_view_chart(struct canvas *canvas, double y, const struct chart_request *request)
{
    AUTO_CHART struct chart chart;
    AUTO_ERROR struct ccviz_error *error = chart_build(request, &chart);
    if (error)
        chart_add_note(&chart, "%s", error->message);
    if (chart.lanes.count < chart.lane_count)
        chart_add_note(&chart,
                       "The rows are the first %zu of %s threads, and the top chart counts them all. "
                       "--thread and --sort choose others.",
                       chart.lanes.count, format_count((int64_t)chart.lane_count).text);
    return draw_chart(canvas, y + 4, &chart);
}

void draw_view_tables(struct canvas *canvas, double y, const struct result *result, size_t rows,
                      size_t other_rows)
{
    array_each (table, &result->tables) {
        bool is_first = table == result->tables.items;
        if (is_first || (*table)->rows.count)
            y = draw_table(canvas, (struct box){PICTURE_MARGIN, y + (is_first ? 4 : 22), PICTURE_INNER_WIDTH},
                           *table, is_first ? rows : other_rows);
    }
    canvas->height = y + PICTURE_MARGIN;
}

void print_view_chart(struct buffer *out, const struct question *question, enum chart_lanes lanes)
{
    struct chart_request request = picture_chart(question, lanes);
    request.columns = terminal_chart_columns(question->terminal);
    request.most_hovers = 0;
    AUTO_CHART struct chart chart;
    AUTO_ERROR struct ccviz_error *error = chart_build(&request, &chart);
    if (!error)
        print_chart(out, &chart, question->terminal);
}
