// Writes cards.
#include "viewer/server/answers/card.h"

#include "base/text.h"
#include "base/units.h"

cJSON *card_start(cJSON *card, const char *title)
{
    json_text(card, "title", title);
    return json_array(card, "lines");
}

void card_line(cJSON *lines, const char *label, const char *format, ...)
{
    AUTO_FREE char *text = FORMATTED(format);
    cJSON *line = json_array(lines, NULL);
    json_text(line, NULL, label);
    json_text(line, NULL, text);
}

void card_add_times(cJSON *lines, const char *label, int64_t start_ns, int64_t end_ns)
{
    card_line(lines, label, "%s", format_duration(end_ns - start_ns).text);
    card_line(lines, "Start", "%s", format_seconds(start_ns).text);
    card_line(lines, "End", "%s", format_seconds(end_ns).text);
}

void card_add_identity(cJSON *lines, const struct model *model, uint32_t thread)
{
    card_line(lines, "TID", "%d", model->threads.items[thread].tid);
    if (thread_pid(model, thread) >= 0)
        card_line(lines, "Process", "%s (%d)", process_name(model, thread) ?: "unknown",
                  thread_pid(model, thread));
}

void card_of_tooltip(cJSON *card, const char *tooltip)
{
    AUTO_FREE char *text = string_copy(tooltip);
    char *rest = text;
    cJSON *lines = card_start(card, strsep(&rest, "\n"));
    while (rest) {
        char *value = strsep(&rest, "\n"), *label = strsep(&value, "\t");
        card_line(lines, value ? label : "", "%s", value ?: label);
    }
}

void card_add_row(cJSON *lines, const struct table *table, const struct row *row, bool detailed)
{
    for (size_t i = 1; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i].is;
        struct cell cell = table_get(table, row, i);
        bool is_repeat = ends_with(column->key, "clusive_percent") || strcmp(column->key, "function") == 0;
        if (!cell.known || (column->flags & COLUMN_DETAIL && (!detailed || is_repeat)))
            continue;
        cJSON *line = json_array(lines, NULL);
        json_text(line, NULL, column->title);
        json_cell_text(line, NULL, column, cell);
    }
}
