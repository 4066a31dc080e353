// Insights for the eye.
#include "render/terminal/print_insights.h"

#include "base/text.h"
#include "base/units.h"

enum {
    LABEL_INDENT = 3,
    TEXT_INDENT = LABEL_INDENT + 6,
    WIDEST_PROSE = 100,
};

static struct cell cell_under(const struct table *table, const struct row *row, const char *key)
{
    int column = table_find_column(table, key);
    return column < 0 ? CELL_NULL : table_get(table, row, column);
}

// A name's own newline must not pass for one of the layout's.
static void print_prose(struct buffer *out, const char *text, size_t indent, size_t columns)
{
    AUTO_FREE char *printable = text_printable(text);
    print_wrapped(out, printable, indent, columns);
}

static void print_part(struct buffer *out, const char *label, struct cell text, size_t columns, bool color)
{
    if (!text.known)
        return;
    buffer_printf(out, "%*s%s%-*s%s", LABEL_INDENT, "", color ? "\033[2m" : "", TEXT_INDENT - LABEL_INDENT,
                  label, color ? "\033[0m" : "");
    print_prose(out, text.text, TEXT_INDENT, columns);
}

static void print_insight(struct buffer *out, const struct table *table, size_t index,
                          const struct terminal *terminal)
{
    const struct row *row = &table->rows.items[index];
    size_t columns = MIN(terminal->columns ?: WIDEST_PROSE, WIDEST_PROSE);
    struct cell title = cell_under(table, row, "title");
    buffer_printf(out, "%s%s%zu. ", index ? "\n" : "", terminal->color ? "\033[1m" : "", index + 1);
    print_prose(out, title.known ? title.text : "", LABEL_INDENT, columns);
    buffer_text(out, terminal->color ? "\033[0m" : "");
    print_part(out, "Why", cell_under(table, row, "evidence"), columns, terminal->color);
    struct cell start = cell_under(table, row, "start_ns"), end = cell_under(table, row, "end_ns");
    if (start.known && end.known) {
        AUTO_FREE char *when =
            string_format("%s to %s", format_duration(start.integer).text, format_duration(end.integer).text);
        print_part(out, "When", cell_text(when), columns, terminal->color);
    }
    print_part(out, "Try", cell_under(table, row, "advice"), columns, terminal->color);
    print_part(out, "See", cell_under(table, row, "command"), SIZE_MAX,
               terminal->color); // one line, to be copied
}

void print_insights(struct buffer *out, const struct table *insights, const struct terminal *terminal)
{
    buffer_printf(out, terminal->color ? "\033[1;4m%s\033[0m\n" : "%s\n", insights->title);
    for (size_t i = 0; i < insights->rows.count; i++)
        print_insight(out, insights, i, terminal);
    if (insights->rows_left_out)
        buffer_printf(out, "… and %s more; narrow the selection with --thread or --core to see them\n",
                      format_count(insights->rows_left_out).text);
    else if (!insights->rows.count)
        buffer_text(out, "Nothing stands out.\n");
}
