// Tables, text, units and lists of cores.
#include "base/core_set.h"
#include "base/text.h"
#include "base/units.h"
#include "render/terminal/print.h"
#include "tests/unit/test.h"

static const struct column columns[] = {
    {"name", "Name", COLUMN_TEXT, .flags = COLUMN_TREE},
    {"cost.total", "Total Cost", COLUMN_COUNT},
};

static void expect_order(struct table *table, const char *order, const char *expected)
{
    AUTO_BUFFER struct buffer names = {0};
    EXPECT_OK(table_sort(table, order));
    array_each (row, &table->rows)
        buffer_printf(&names, "%s ", table_get(table, row, 0).text);
    EXPECT_TEXT(names.bytes, expected);
}

TEST(figures_sort_down_and_names_up_with_nulls_last)
{
    AUTO_TABLE struct table *table = table_new("rows", NULL, columns, COUNT_OF(columns));
    table_add(table, cell_text("w10"), cell_int(5));
    table_add(table, cell_text("none"));
    table_add(table, cell_text("w9"), cell_int(7));
    expect_order(table, "total-cost", "w9 w10 none ");
    expect_order(table, "cost:asc", "w10 w9 none ");
    expect_order(table, "name", "none w9 w10 ");
    EXPECT_ERROR(table_sort(table, "speed"), "the columns are name, cost.total");
}

TEST(a_tree_is_sorted_within_each_family)
{
    static const struct {
        const char *name;
        int depth, cost;
    } nodes[] = {{"a", 0, 1},   {"a1", 1, 1}, {"a2", 1, 3}, {"a2x", 2, 1},
                 {"a2y", 2, 2}, {"b", 0, 9},  {"b1", 1, 0}};
    AUTO_TABLE struct table *table = table_new("rows", NULL, columns, COUNT_OF(columns));
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        table_add(table, cell_text(nodes[i].name), cell_int(nodes[i].cost))->depth = nodes[i].depth;
    expect_order(table, "cost", "b b1 a a2 a2y a2x a1 ");
}

TEST(a_result_prints_the_same_in_each_form)
{
    AUTO_RESULT struct result *result = result_new();
    struct table *table = result_add_table(result, table_new("rows", NULL, columns, COUNT_OF(columns)));
    table_add(table, cell_text("=1+\"2\""), cell_int(9007199254740993));
    table_add(table, cell_text("中\033\xc2\x9b\xff"));
    AUTO_BUFFER struct buffer json = {0}, csv = {0}, eye = {0};
    print_json(&json, result);
    print_csv(&csv, table);
    print_result(&eye, result, &(struct terminal){0});
    EXPECT_TEXT(json.bytes, "{\"rows\":[{\"name\":\"=1+\\\"2\\\"\",\"cost\":{\"total\":9007199254740993}},"
                            "{\"name\":\"中\\u001b\\u009b�\",\"cost\":{\"total\":null}}],\"warnings\":[]}\n");
    EXPECT_TEXT(csv.bytes, "name,cost.total\n"
                           "\"'=1+\"\"2\"\"\",9007199254740993\n"
                           "中\\x1b\\x9b�,\n");
    EXPECT_TEXT(eye.bytes, "Name                    Total Cost\n"
                           "=1+\"2\"       9,007,199,254,740,993\n"
                           "中\\x1b\\x9b�                      –\n");
}

TEST(invalid_utf8_is_replaced_and_markup_escaped)
{
    AUTO_BUFFER struct buffer out = {0};
    text_add_markup(&out, "<a href='x'>&\n\xc0\x80\xed\xa0\x80\xe2\x80\xae\xe4\xb8");
    EXPECT_TEXT(out.bytes, "&lt;a href=&#39;x&#39;&gt;&amp;\\n��\\u202e�");
}

TEST(text_is_shortened_by_terminal_columns)
{
    AUTO_FREE char *wide = text_shorten("日本語です", 6), *fits = text_shorten("abcdef", 6);
    EXPECT_TEXT(wide, "日本…");
    EXPECT_TEXT(fits, "abcdef");
}

TEST(numbers_get_a_fitting_unit)
{
    EXPECT_TEXT(format_count(-123456).text, "-123,456");
    EXPECT_TEXT(format_duration(999).text, "999 ns");
    EXPECT_TEXT(format_duration(999999).text, "1.00 ms");
    EXPECT_TEXT(format_duration(1234567890).text, "1.235 s");
    EXPECT_TEXT(format_seconds(2500000000).text, "2.5s");
    EXPECT_TEXT(format_seconds(10000000000).text, "10s");
    EXPECT_TEXT(format_size(1500000).text, "1.5 MB");
    int64_t value;
    EXPECT_OK(parse_duration("1.5m", &value));
    EXPECT_INT(value, 90 * NS_PER_S);
    EXPECT_OK(parse_size("1.5MB", &value));
    EXPECT_INT(value, 1572864);
    EXPECT_ERROR(parse_size("-1", &value), "like 512K");
    EXPECT_ERROR(parse_duration("10 years", &value), "like 10s");
}

TEST(a_list_of_cores_reads_and_writes_as_the_kernels)
{
    struct core_set set = {0};
    EXPECT_OK(core_set_parse(&set, "8,0-3,63-64,8191\n"));
    AUTO_FREE char *list = core_set_format(&set);
    EXPECT_TEXT(list, "0-3,8,63-64,8191");
    EXPECT_INT(core_set_count(&set), 8);
    static const char *const wrong[] = {"", "3-1", "1,", "a", "8192", "-1", "1-"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        EXPECT_ERROR(core_set_parse(&set, wrong[i]), "like 0-3,8");
}
