// Tables and results as text: for the eye, as CSV and as JSON.
#pragma once

#include "base/buffer.h"
#include "base/result.h"

struct terminal {
    bool color;
    size_t columns; // 0: no limit
};

// A cell as the eye should get it: "1,234", "12.3 ms", "–" for null. Text is made printable.
void print_cell(struct buffer *out, const struct column *column, struct cell cell);

void print_color(struct buffer *out, uint32_t rgb, bool background); // the escape that sets it

// Prose, from a cursor that stands `indent` columns in. Its newlines stay; other control characters are spelt
// out.
void print_wrapped(struct buffer *out, const char *text, size_t indent, size_t columns);

void print_table(struct buffer *out, const struct table *table, const struct terminal *terminal);
void print_result(struct buffer *out, const struct result *result,
                  const struct terminal *terminal); // not its warnings

void print_csv(struct buffer *out, const struct table *table);
void print_csv_text(struct buffer *out, const char *text); // one field: quoted as needed, and never a formula

// {field: …, table: [{column: …}], "warnings": […]}. A trimmed table adds "<table>_left_out".
void print_json(struct buffer *out, const struct result *result);

// Takes long output away as it grows: `empty` is called between rows, and clears the buffer.
struct drain {
    void (*empty)(struct drain *drain, struct buffer *out);
};

void print_csv_drained(struct buffer *out, const struct table *table, struct drain *drain);
void print_json_drained(struct buffer *out, const struct result *result, struct drain *drain);

// For a table too long to hold, whose rows come in batches. The last batch brings the rest of the result.
void print_csv_batch(struct buffer *out, const struct table *table, bool is_first);
void print_json_batch(struct buffer *out, const struct table *table, bool is_first,
                      const struct result *rest);

// The same as cJSON values, to build on.
struct cJSON *json_of_result(const struct result *result);
struct cJSON *json_of_cell(const struct column *column, struct cell cell);
void print_json_value(struct buffer *out, struct cJSON *value); // and frees it
