// The columns that the views of a profile share.
#pragma once

#include "analyzer/profile/names.h"

// Adds the costs' columns at the end, and returns the first one's index.
size_t cost_columns_add(struct table *table, const struct profile *profile);
void cost_cells_set(struct table *table, const struct row *row, size_t first_column,
                    const struct profile *profile, struct cost cost);

// A table of a name, the costs, and where the function is from. More columns may follow these.
NEVER_NULL struct table *function_table_new(const char *key, const char *title, const struct profile *profile,
                                            unsigned name_flags);

// `facts` describes `function`, or stands in where that is NO_FUNCTION. The row's id is the function.
NEVER_NULL struct row *function_table_add(struct table *table, const struct profile *profile,
                                          uint32_t function, struct function_facts facts, struct cost cost);

// Adds columns at the end, and returns the first one's index.
size_t columns_append(struct table *table, const struct column *columns, size_t count);

// Fills a row from `first_column` on.
#define cells_set(table, row, first_column, ...)                           \
    cells_set_from(table, row, first_column, (struct cell[]){__VA_ARGS__}, \
                   sizeof((struct cell[]){__VA_ARGS__}) / sizeof(struct cell))
void cells_set_from(struct table *table, const struct row *row, size_t first_column, const struct cell *cells,
                    size_t count);

// The keys that have any samples, by total (or self) and then the other, heaviest first.
typedef ARRAY(uint32_t) key_array;
key_array keys_by_cost(const struct cost *costs, size_t count, bool by_self);
