// The lanes of a chart: those of the request's window, with "total", "hops", "key" and "note".
#pragma once

#include "analyzer/cores/occupancy.h"
#include "viewer/server/answers/answers.h"

// The selected cores in the request's window.
struct core_set cores_in_sight(const struct scope *scope);

void add_core_lanes(cJSON *chart, const struct scope *scope, const struct occupancy *occupancy);
MUST_CHECK struct ccviz_error *add_thread_lanes(cJSON *chart, const struct scope *scope);

void add_key_entry(cJSON *chart, const char *label, rgb color, bool hatched);

const char *empty_label(uint32_t occupant); // of one that is no thread
