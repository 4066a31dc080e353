// The columns that the views of a profile share, for use with PUT (base/table.h).
#pragma once

#include "analyzer/profile/names.h"

void put_costs(struct row_writer *out, const struct profile *profile, struct cost cost);

// `facts` describes `function`, or stands in where that is NO_FUNCTION.
struct function_row {
    uint32_t function;
    struct function_facts facts;
    struct cost cost;
};

struct function_row function_row_of(const struct profile *profile, uint32_t function, struct cost cost);

// A name, the costs, and where the function is from. `row` is NULL for the heading.
void put_function(struct row_writer *out, const struct profile *profile, const struct function_row *row,
                  unsigned name_flags);

// The keys that have any samples, by total (or self) and then the other, heaviest first.
typedef ARRAY(uint32_t) key_array;
key_array keys_by_cost(const struct cost *costs, size_t count, bool by_self);
