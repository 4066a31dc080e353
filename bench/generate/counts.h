// The answers that a benchmark's trace must give.
#pragma once

#include "bench/generate/simulation.h"

// A line for each thread that ran: its tid, cross-core switches, total switches and migrations.
void print_counts(const struct simulation *simulation);
