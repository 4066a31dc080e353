// What stands above every picture: its title, the trace, and warnings.
#include "base/units.h"
#include "render/pictures/timeline.h"
#include "render/terminal/print.h"

static void add_range(struct buffer *line, const struct model *model, const struct selection *selection)
{
    if (model->facts.sampling.untimed)
        return;
    if (selection->start_ns == 0 && selection->end_ns == model->end_ns + 1)
        buffer_printf(line, "  ·  %s", format_duration(model->end_ns).text);
    else
        buffer_printf(
            line, "  ·  %s–%s of %s", format_seconds(selection->start_ns).text,
            format_seconds(selection->end_ns == model->end_ns + 1 ? model->end_ns : selection->end_ns).text,
            format_duration(model->end_ns).text);
}

double draw_heading(struct canvas *canvas, double y, const char *title, const struct model *model,
                    const struct selection *selection)
{
    return draw_heading_within(canvas, (struct box){PICTURE_MARGIN, y, canvas->width - 2 * PICTURE_MARGIN},
                               title, model, selection);
}

double draw_heading_within(struct canvas *canvas, struct box place, const char *title,
                           const struct model *model, const struct selection *selection)
{
    const struct theme *theme = canvas->theme;
    const char *slash = strrchr(model->name, '/');
    unsigned cores = core_set_count(&selection->cores);
    AUTO_BUFFER struct buffer line = {0};
    buffer_text(&line, slash ? slash + 1 : model->name);
    add_range(&line, model, selection);
    if (selection->by_core)
        buffer_printf(&line, "  ·  %u of %u logical cores", cores, core_set_count(&model->rows));
    else if (cores)
        buffer_printf(&line, "  ·  %u logical core%s", cores, plural(cores));
    if (model->facts.command_line)
        buffer_printf(&line, "  ·  %s", model_text(model, model->facts.command_line));
    canvas_text(canvas, (struct point){place.x, place.y + 10},
                (struct text_style){20, theme->text, .bold = true, .max_width = place.width}, title);
    canvas_text(canvas, (struct point){place.x, place.y + 34},
                (struct text_style){12, theme->muted_text, .max_width = place.width}, line.bytes);
    return place.y + 58;
}

double draw_figures(struct canvas *canvas, double y, const struct result *result,
                    const struct column *figures, size_t count)
{
    enum {
        FIGURE_WIDTH = 132
    };
    double x = canvas->width - PICTURE_MARGIN;
    for (size_t i = 0; i < count; i++) {
        struct cell value = result_get(result, figures[i].key);
        if (!value.known)
            continue;
        AUTO_BUFFER struct buffer text = {0};
        print_cell(&text, &figures[i], value);
        canvas_text(canvas, (struct point){x, y + 11},
                    (struct text_style){18, canvas->theme->text, ANCHOR_END, true}, text.bytes);
        canvas_text(canvas, (struct point){x, y + 34},
                    (struct text_style){11, canvas->theme->muted_text, ANCHOR_END}, figures[i].title);
        x -= FIGURE_WIDTH;
    }
    return x;
}

// The longest start of the text that fits, broken at a space where there is one.
static size_t fitting_length(const char *text, struct text_style style)
{
    size_t length = strcspn(text, " ");
    while (text[length]) {
        size_t longer = length + 1 + strcspn(text + length + 1, " ");
        AUTO_FREE char *line = string_copy_part(text, longer);
        if (text_width(line, style) > style.max_width)
            break;
        length = longer;
    }
    return length;
}

double draw_warnings(struct canvas *canvas, double y, const struct result *result)
{
    enum {
        LINE_HEIGHT = 17,
        MOST_LINES = 3,
    };
    const struct theme *theme = canvas->theme;
    double width = canvas->width - 2 * PICTURE_MARGIN;
    struct text_style style = {11.5, theme->text, .max_width = width - 24};
    array_each (warning, &result->warnings) {
        size_t backdrop = canvas->shapes.count;
        canvas_rect(canvas, (struct box){PICTURE_MARGIN, y, width},
                    rgb_mix(theme->background, theme->warning, 0.1));
        double height = 4;
        const char *rest = *warning;
        for (int lines = 1; *rest; lines++, height += LINE_HEIGHT) {
            size_t length = lines < MOST_LINES ? fitting_length(rest, style) : strlen(rest);
            AUTO_FREE char *line = string_copy_part(rest, length);
            canvas_text(canvas, (struct point){PICTURE_MARGIN + 12, y + height + LINE_HEIGHT / 2.0}, style,
                        line);
            rest += length + (rest[length] != '\0');
        }
        canvas->shapes.items[backdrop].box.height = height + 4;
        canvas_rect(canvas, (struct box){PICTURE_MARGIN, y, 3, height + 4}, theme->warning);
        y += height + 8;
    }
    return result->warnings.count ? y + 10 : y;
}
