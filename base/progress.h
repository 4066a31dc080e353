// How long work tells its caller how far it is. The library only reports; the command line draws the bar.
#pragma once

#include <stdint.h>

struct progress {
    void (*report)(struct progress *progress, const char *doing, uint64_t done, uint64_t total);
};

// Cheap enough for every megabyte. Call it from one thread only. `progress` may be NULL.
static inline void progress_report(struct progress *progress, const char *doing, uint64_t done,
                                   uint64_t total)
{
    if (progress)
        progress->report(progress, doing, done, total);
}
