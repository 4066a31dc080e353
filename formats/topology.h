// A machine's topology: of this machine, or from a description of another.
#pragma once

#include "base/error.h"
#include "events/topology.h"

// Each replaces *topology, or fails and leaves it as it was. Core types are interned in `strings`.

// Every online core, whatever this process's cpuset. It forks and reaps a short-lived child.
MUST_CHECK struct ccviz_error *topology_of_machine(struct topology *topology, struct strings *strings);

// hwloc XML, or what `lscpu -p` or `lscpu -e` prints. An error from the first names the file.
MUST_CHECK struct ccviz_error *topology_read(const char *path, struct topology *topology,
                                             struct strings *strings);
MUST_CHECK struct ccviz_error *topology_parse(const void *bytes, size_t size, struct topology *topology,
                                              struct strings *strings);
