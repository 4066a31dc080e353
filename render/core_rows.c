// The order of a chart's rows.
#include "render/core_rows.h"

#include "base/map.h"

struct placed_row {
    struct core_row row;
    unsigned socket_leader, sibling_leader; // the lowest core that shares each
};

static unsigned leader_of(struct map *leaders, int32_t id, unsigned core)
{
    if (map_get(leaders, id) == MAP_ABSENT)
        map_put(leaders, id, core);
    return map_get(leaders, id);
}

static int compare_rows(const void *left, const void *right)
{
    const struct placed_row *a = left, *b = right;
    return COMPARE(a->socket_leader, b->socket_leader) ?: COMPARE(a->sibling_leader, b->sibling_leader) ?: COMPARE(a->row.core, b->row.core);
}

core_rows core_rows_of(const struct topology *topology, const struct core_set *cores)
{
    AUTO(map_free) struct map sockets = {0}, siblings = {0};
    AUTO_ARRAY ARRAY(struct placed_row) placed = {0};
    core_set_each (core, cores) {
        const struct core_place *place = topology_find(topology, core);
        int32_t socket = place ? place->socket : -1;
        array_push(
            &placed,
            {{core, socket},
             leader_of(&sockets, socket, core),
             place && place->physical_core >= 0 ? leader_of(&siblings, place->physical_core, core) : core});
    }
    array_sort(&placed, compare_rows);
    core_rows rows = {0};
    array_each (each, &placed) {
        each->row.starts_socket = !rows.count || each[-1].socket_leader != each->socket_leader;
        each->row.starts_physical_core = !rows.count || each[-1].sibling_leader != each->sibling_leader;
        array_push(&rows, each->row);
    }
    return rows;
}
