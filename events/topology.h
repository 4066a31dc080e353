// What a machine's logical cores share, and so how far apart two of them are.
#pragma once

#include "base/intern.h"

// Two cores share a level where their ids for it are equal and not negative. Ids are machine-wide.
struct core_place {
    bool known;
    int32_t physical_core, cache, socket, node; // cache: the last level
    int32_t capacity;                           // relative speed on a hybrid machine, else 0
    string_id type;                             // "P-core", on a hybrid machine
};

struct topology {
    ARRAY(struct core_place) cores; // by logical core; empty where the topology is unknown
    string_id path;                 // of the file that described it, where one did
};

enum distance {
    DISTANCE_SMT,
    DISTANCE_CACHE,
    DISTANCE_SOCKET,
    DISTANCE_REMOTE,
    DISTANCE_UNKNOWN,
};

extern const char *const distance_names[DISTANCE_UNKNOWN + 1];

// The place of a core below MAX_CORES, to fill in: a new one shares nothing.
struct core_place *topology_add(struct topology *topology, unsigned core);
const struct core_place *topology_find(const struct topology *topology, unsigned core); // NULL where unknown

enum distance topology_distance(const struct topology *topology, unsigned from, unsigned to);
bool topology_crosses_nodes(const struct topology *topology, unsigned from, unsigned to);

void topology_free(struct topology *topology);
