// Prints what a simulation's threads did.
#include "bench/generate/counts.h"

#include <inttypes.h>
#include <stdio.h>

void print_counts(const struct simulation *simulation)
{
    array_each (thread, &simulation->threads)
        if (thread->switches)
            printf("%d %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", thread->tid, thread->cross_core_switches,
                   thread->switches, thread->migrations);
}
