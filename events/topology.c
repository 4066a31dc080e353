// What a machine's logical cores share.
#include "events/topology.h"

const char *const distance_names[] = {"smt", "cache", "socket", "remote", "unknown"};

struct core_place *topology_add(struct topology *topology, unsigned core)
{
    if (core >= topology->cores.count)
        array_extend(&topology->cores, core + 1 - topology->cores.count);
    struct core_place *place = &topology->cores.items[core];
    if (!place->known)
        *place =
            (struct core_place){.known = true, .physical_core = -1, .cache = -1, .socket = -1, .node = -1};
    return place;
}

const struct core_place *topology_find(const struct topology *topology, unsigned core)
{
    return core < topology->cores.count && topology->cores.items[core].known ? &topology->cores.items[core]
                                                                             : NULL;
}

static bool shared(int32_t a, int32_t b)
{
    return a >= 0 && a == b;
}

enum distance topology_distance(const struct topology *topology, unsigned from, unsigned to)
{
    const struct core_place *a = topology_find(topology, from), *b = topology_find(topology, to);
    if (!a || !b)
        return DISTANCE_UNKNOWN;
    if (shared(a->physical_core, b->physical_core))
        return DISTANCE_SMT;
    if (shared(a->cache, b->cache))
        return DISTANCE_CACHE;
    return shared(a->socket, b->socket) ? DISTANCE_SOCKET : DISTANCE_REMOTE;
}

bool topology_crosses_nodes(const struct topology *topology, unsigned from, unsigned to)
{
    const struct core_place *a = topology_find(topology, from), *b = topology_find(topology, to);
    return a && b && a->node >= 0 && b->node >= 0 && a->node != b->node;
}

void topology_free(struct topology *topology)
{
    array_free(&topology->cores);
    topology->path = NO_STRING;
}
