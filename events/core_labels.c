// How tables and pictures label a core.
#include "events/core_labels.h"

#include "base/text.h"

#include <stdio.h>

struct short_text core_kind(const struct trace_facts *facts, unsigned core)
{
    const struct core_place *place = topology_find(&facts->topology, core);
    struct short_text kind = {""};
    if (place && place->type)
        snprintf(kind.text, sizeof kind.text, "%s", strings_text(&facts->strings, place->type));
    else if (place && place->capacity)
        snprintf(kind.text, sizeof kind.text, "capacity %d", place->capacity);
    return kind;
}

unsigned core_of_column(const struct column *column)
{
    bool is_core = starts_with(column->key, "to.") || starts_with(column->key, "core.");
    return is_core ? strtoul(strchr(column->key, '.') + 1, NULL, 10) : NO_CORE;
}
