// Tables with a column for each core, and what tells the cores of a hybrid machine apart.
#include "analyzer/distances.h"
#include "base/text.h"

#include <stdio.h>

struct short_text core_kind(const struct model *model, unsigned core)
{
    const struct core_place *place = topology_find(&model->facts.topology, core);
    struct short_text kind = {""};
    if (place && place->type)
        snprintf(kind.text, sizeof kind.text, "%s", model_text(model, place->type));
    else if (place && place->capacity)
        snprintf(kind.text, sizeof kind.text, "capacity %d", place->capacity);
    return kind;
}

size_t add_core_columns(struct table *table, const char *prefix, enum column_type type,
                        const struct core_set *cores)
{
    size_t first = table->columns.count;
    core_set_each (core, cores) {
        AUTO_FREE char *key = string_format("%s.%u", prefix, core);
        AUTO_FREE char *title = string_format("%c%s %u", *prefix - 'a' + 'A', prefix + 1, core);
        table_insert_column(table, table->columns.count, &(struct column){key, title, type});
    }
    return first;
}

unsigned core_of_column(const struct column *column)
{
    bool is_core = starts_with(column->key, "to.") || starts_with(column->key, "core.");
    return is_core ? strtoul(strchr(column->key, '.') + 1, NULL, 10) : NO_CORE;
}
