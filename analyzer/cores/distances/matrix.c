// How many cross-core switches went from each core to each other.
#include "analyzer/cores/distances.h"
#include "analyzer/model/cursors.h"

enum {
    BUSIEST_ROUTES = 10
};

struct route {
    uint16_t from, to;
    uint64_t switches;
};

typedef ARRAY(struct route) routes;

static const struct column from_columns[] = {
    {"from", "From Core", COLUMN_ID, "the core that was left"},
    {"kind", "Kind", COLUMN_TEXT, "its type or capacity, on a hybrid machine", COLUMN_DETAIL},
};

static const struct column distance_columns[] = {
    {"distance", "Distance", COLUMN_TEXT},
    {"meaning", "The Two Cores", COLUMN_TEXT},
    {"cross_core_switches", "Switches", COLUMN_COUNT},
    {"percent", "Share", COLUMN_PERCENT},
};

static const struct column route_columns[] = {
    {"from", "From", COLUMN_ID},           {"to", "To", COLUMN_ID},
    {"distance", "Distance", COLUMN_TEXT}, {"cross_core_switches", "Switches", COLUMN_COUNT},
    {"percent", "Share", COLUMN_PERCENT},
};

static const char *const meanings[] = {
    [DISTANCE_SMT] = "are one physical core",       [DISTANCE_CACHE] = "share the last-level cache",
    [DISTANCE_SOCKET] = "share only the socket",    [DISTANCE_REMOTE] = "are in different sockets",
    [DISTANCE_UNKNOWN] = "are not in the topology",
};

// In the order of the cores left, then of the cores reached.
static routes count_routes(const struct model *model, const struct selection *selection)
{
    routes found = {0};
    AUTO_FREE uint64_t *counts = allocate(MAX_CORES, sizeof *counts);
    core_set_each (from, &selection->cores) {
        each_row (slice, core_slices(model, from, selection_range(selection)))
            if (slice->end_ns < selection->end_ns && slice->occupant >= FIRST_THREAD &&
                selection->threads[slice->occupant] && slice_ends_in_switch(slice) &&
                slice_ends_cross_core(slice, from))
                counts[slice->next_core]++;
        for (unsigned to = 0; to < model->cores.count; to++) {
            if (counts[to])
                array_push(&found, (struct route){from, to, counts[to]});
            counts[to] = 0;
        }
    }
    return found;
}

static struct table *matrix_table(const struct model *model, const struct selection *selection,
                                  const routes *found)
{
    struct core_set shown =
        core_set_count(&model->rows) <= MOST_CORES_IN_FULL ? model->rows : (struct core_set){0};
    array_each (route, found) {
        core_set_add(&shown, route->from);
        core_set_add(&shown, route->to);
    }
    struct table *table = table_new("matrix", NULL, from_columns, COUNT_OF(from_columns));
    table->never_trimmed = true;
    size_t first_column = add_core_columns(table, "to", COLUMN_COUNT, &shown), next = 0;
    core_set_each (from, &shown) {
        if (!core_set_has(&selection->cores, from))
            continue;
        struct short_text kind = core_kind(&model->facts, from);
        if (*kind.text)
            table_show_columns(table, "kind");
        struct row *row = table_add(table, cell_int(from), cell_text(*kind.text ? kind.text : NULL));
        row->id = from;
        for (; next < found->count && found->items[next].from == from; next++)
            table_set(table, row, first_column + core_set_rank(&shown, found->items[next].to),
                      cell_int(found->items[next].switches));
    }
    return table;
}

static struct cell share_cell(uint64_t part, uint64_t whole)
{
    return cell_real(whole ? 100.0 * part / whole : 0);
}

static struct table *distance_table(const uint64_t *by_distance, uint64_t total)
{
    struct table *table = table_new("distances", "By distance", distance_columns, COUNT_OF(distance_columns));
    for (enum distance distance = 0; distance <= DISTANCE_UNKNOWN; distance++)
        if (distance < DISTANCE_UNKNOWN || by_distance[distance])
            table_add(table, cell_text(distance_names[distance]), cell_text(meanings[distance]),
                      cell_int(by_distance[distance]), share_cell(by_distance[distance], total));
    return table;
}

static int by_switches(const void *left, const void *right)
{
    const struct route *a = left, *b = right;
    return COMPARE(b->switches, a->switches) ?: COMPARE(a->from, b->from) ?: COMPARE(a->to, b->to);
}

static struct table *route_table(const struct topology *topology, routes *found, uint64_t total)
{
    struct table *table = table_new("routes", "Busiest routes", route_columns, COUNT_OF(route_columns));
    array_sort(found, by_switches);
    for (size_t i = 0; i < MIN(found->count, BUSIEST_ROUTES); i++) {
        const struct route *route = &found->items[i];
        table_add(table, cell_int(route->from), cell_int(route->to),
                  cell_text(distance_names[topology_distance(topology, route->from, route->to)]),
                  cell_int(route->switches), share_cell(route->switches, total));
    }
    return table;
}

struct result *matrix_query(const struct model *model, const struct selection *selection)
{
    const struct topology *topology = &model->facts.topology;
    AUTO_ARRAY routes found = count_routes(model, selection);
    uint64_t total = 0, cross_node = 0, by_distance[DISTANCE_UNKNOWN + 1] = {0};
    array_each (route, &found) {
        total += route->switches;
        by_distance[topology_distance(topology, route->from, route->to)] += route->switches;
        cross_node += topology_crosses_nodes(topology, route->from, route->to) ? route->switches : 0;
    }
    bool placed = topology->cores.count;
    struct result *result = selection_result(model, selection);
    result_set(result, "cross_core_switches", "Cross-core switches", COLUMN_COUNT, cell_int(total));
    result_set(result, "cross_node_switches", placed ? "  between NUMA nodes" : NULL, COLUMN_COUNT,
               cell_int_if(placed, cross_node));
    result_add_table(result, matrix_table(model, selection, &found));
    if (placed)
        result_add_table(result, distance_table(by_distance, total));
    warn_of_missing_topology(model, result, "distances are unknown");
    result_add_table(result, route_table(topology, &found, total));
    return result;
}
