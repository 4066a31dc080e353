// Each thread's switches, migrations and running time within a range: the one place where they are counted.
#pragma once

#include "analyzer/model/selection.h"

struct tally {
    int64_t run_ns;
    int64_t slices; // that start in the range
    int64_t switches, preemptions;
    int64_t by_distance[DISTANCE_UNKNOWN + 1]; // the cross-core switches
    int64_t cross_node;
    int64_t migrations;
};

// One for each of model->threads, chosen or not, on the selection's cores. The entries below FIRST_THREAD
// give the time idle, in gaps and so on. The caller frees it.
NEVER_NULL struct tally *tally_threads(const struct model *model, const struct selection *selection);

void tally_add(struct tally *sum, const struct tally *more);
int64_t tally_cross_core(const struct tally *tally);
double tally_cross_core_percent(const struct tally *tally);
bool tally_ran(const struct tally *tally); // it has a slice or a switch

// Makes a chunk's PART_SUMS.
void store_put_sums(struct store *store, size_t chunk);
