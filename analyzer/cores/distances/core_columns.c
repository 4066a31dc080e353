// Tables with a column for each core, and what the topology can tell of those cores.
#include "analyzer/cores/distances.h"

void warn_of_missing_topology(const struct model *model, struct result *result, const char *effect)
{
    struct core_set missing = {0};
    core_set_each (core, &model->rows)
        if (!topology_find(&model->facts.topology, core))
            core_set_add(&missing, core);
    if (!core_set_count(&missing))
        return;
    AUTO_FREE char *list = core_set_format(&missing);
    AUTO_FREE char *cause =
        model->facts.topology.cores.count
            ? string_format("the topology lacks core%s %s", plural(core_set_count(&missing)), list)
            : string_copy("the trace has no topology");
    result_warn(result, "%s, as %s; save `lscpu -p` on the traced machine and give it with --topology FILE",
                effect, cause);
}

size_t add_core_columns(struct table *table, const char *prefix, enum column_type type,
                        const struct core_set *cores)
{
    size_t first = table->columns.count;
    core_set_each (core, cores) {
        AUTO_FREE char *key = string_format("%s.%u", prefix, core);
        AUTO_FREE char *title = string_format("%c%s %u", *prefix - 'a' + 'A', prefix + 1, core);
        table_add_sparse_column(table, &(struct column){key, title, type});
    }
    return first;
}
