// What every picture starts with: its title, its figures, warnings and a conclusion.
#include "render/pictures/page.h"

#include "render/terminal/print.h"

enum {
    PANEL_PADDING = 16
};

// Returns the x that they reach.
static double draw_figures(struct canvas *canvas, double y, const struct result *result,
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

double draw_heading(struct canvas *canvas, double y, const struct heading *heading,
                    const struct result *result)
{
    const struct theme *theme = canvas->theme;
    canvas->width = PICTURE_WIDTH;
    double width = draw_figures(canvas, y, result, heading->figures, heading->figure_count) - PICTURE_MARGIN;
    canvas_text(canvas, (struct point){PICTURE_MARGIN, y + 10},
                (struct text_style){20, theme->text, .bold = true, .max_width = width}, heading->title);
    canvas_text(canvas, (struct point){PICTURE_MARGIN, y + 34},
                (struct text_style){12, theme->muted_text, .max_width = width}, heading->subtitle);
    return result ? draw_warnings(canvas, y + 58, result) : y + 58;
}

static double draw_paragraph(struct canvas *canvas, double y, struct text_style style, const char *rest)
{
    double line_height = style.size * 1.5;
    style.max_width = PICTURE_INNER_WIDTH - 2 * PANEL_PADDING;
    while (*rest) {
        size_t length = fitting_length(rest, style);
        AUTO_FREE char *line = string_copy_part(rest, length);
        canvas_text(canvas, (struct point){PICTURE_MARGIN + PANEL_PADDING, y + line_height / 2}, style, line);
        rest += length + (rest[length] != '\0');
        y += line_height;
    }
    return y;
}

double draw_conclusion(struct canvas *canvas, double y, const char *text, rgb color)
{
    const struct theme *theme = canvas->theme;
    size_t panel = canvas->shapes.count;
    canvas_rect(canvas, (struct box){PICTURE_MARGIN, y, PICTURE_INNER_WIDTH},
                rgb_mix(theme->background, color, 0.08));
    AUTO_FREE char *lines = string_copy(text);
    char *rest = lines;
    double bottom = draw_paragraph(canvas, y + PANEL_PADDING - 4,
                                   (struct text_style){16, color, .bold = true}, strsep(&rest, "\n"));
    while (rest)
        bottom =
            draw_paragraph(canvas, bottom + 3, (struct text_style){13, theme->text}, strsep(&rest, "\n"));
    bottom += PANEL_PADDING - 4;
    canvas->shapes.items[panel].box.height = bottom - y;
    canvas_rect(canvas, (struct box){PICTURE_MARGIN, y, 4, bottom - y}, color);
    return bottom;
}
