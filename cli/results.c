// Prints a result as the flags ask.
#include "cli/results.h"

enum {
    TERMINAL_ROWS = 40
};

const struct flag result_flags[] = {
    {"format", "table|csv|json", "how to print the result"},
    {"sort", "COLUMN", "order the rows; add :asc or :desc to choose the direction"},
    {"top", "N", "keep the first N rows"},
    {"columns", "A,B,…", "show just these columns"},
    {"table", "NAME", "show just this table of the result, as CSV needs"},
    {0},
};

struct ccviz_error *result_format_asked(const struct arguments *arguments, enum result_format *format)
{
    int choice = FORMAT_TABLE;
    int64_t top;
    TRY(flag_choice(arguments, "format", result_flags[0].value, &choice));
    *format = choice;
    return flag_integer(arguments, "top", 1, INT32_MAX, &top);
}

static struct ccviz_error *keep_only(struct result *result, const char *key)
{
    struct table *kept = result_table(result, key);
    if (!kept) {
        AUTO_BUFFER struct buffer keys = {0};
        array_each (table, &result->tables)
            buffer_printf(&keys, "%s%s", keys.size ? ", " : "", (*table)->key);
        return error_usage("--table: there is no '%s'; the tables are %s", key, buffer_string(&keys));
    }
    result_lead_with(result, kept);
    while (result->tables.count > 1)
        result_remove_table(result, result->tables.items[1]);
    return NULL;
}

struct ccviz_error *result_arrange(const struct arguments *arguments, struct result *result)
{
    const char *key = flag_text(arguments, "table"), *order = flag_text(arguments, "sort");
    const char *columns = flag_text(arguments, "columns");
    int64_t top = INT32_MAX;
    TRY(flag_integer(arguments, "top", 1, INT32_MAX, &top));
    if (key)
        TRY(keep_only(result, key));
    if (!result->tables.count)
        return NULL;
    struct table *table = result->tables.items[0];
    if (order)
        TRY(error_within(table_sort(table, order), "--sort"));
    if (columns)
        TRY(error_within(table_choose_columns(table, columns), "--columns"));
    if (!table->never_trimmed || result->tables.count == 1)
        table_keep_rows(table, 0, top);
    else // its rows are fixed, so the lists after it are meant
        array_each (list, &result->tables)
            if (!(*list)->never_trimmed)
                table_keep_rows(*list, 0, top);
    return NULL;
}

struct console_drain {
    struct drain drain;
    struct ccviz_error *error; // the first
};

static void write_to_console(struct drain *drain, struct buffer *text)
{
    struct console_drain *console = (struct console_drain *)drain;
    console->error = console->error ?: console_write(text);
    buffer_clear(text);
}

// Standard output gets the file alone, so that it can be saved.
static void print_emitted(struct buffer *out, const struct result *result)
{
    AUTO_FREE char *paragraphs = string_copy(result->closing ?: "");
    for (char *rest = paragraphs; rest && *rest;)
        console_note("%s", strsep(&rest, "\n"));
    buffer_text(out, result_get(result, "emitted").text);
}

struct ccviz_error *result_print(const struct arguments *arguments, struct result *result)
{
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    AUTO_BUFFER struct buffer text = {0};
    struct console_drain console = {{write_to_console}};
    if (format == FORMAT_JSON) {
        print_json_drained(&text, result, &console.drain);
    } else if (format == FORMAT_CSV) {
        print_csv_drained(&text, result->tables.count ? result->tables.items[0] : result->fields,
                          &console.drain);
    } else if (flag_given(arguments, "emit")) {
        print_emitted(&text, result);
    } else {
        struct terminal terminal = console_terminal();
        if (terminal.columns && !flag_given(arguments, "top"))
            array_each (table, &result->tables)
                if (!(*table)->never_trimmed)
                    table_keep_rows(*table, 0, TERMINAL_ROWS);
        print_result(&text, result, &terminal);
    }
    TRY(console.error ?: console_write(&text));
    array_each (warning, &result->warnings)
        console_warning("%s", *warning);
    return NULL;
}

struct ccviz_error *result_show(const struct arguments *arguments, struct result *result)
{
    TRY(result_arrange(arguments, result));
    return result_print(arguments, result);
}
