// Opening perf events, and reading the ring buffer that the events of one core write to.
#pragma once

#include "base/buffer.h"

#include <linux/perf_event.h>

// Fills in what all of ccviz's events share: the size and the monotonic clock. -1, with errno, on failure.
int perf_open(struct perf_event_attr attributes, int pid, int core, unsigned long flags);

// An event that counts nothing, starts disabled and needs no privilege: the base of all of ccviz's events.
struct perf_event_attr perf_idle_attributes(void);

// The ring belongs to an idle event of the recorder's own, so it outlives every thread that writes to it, and
// polling `descriptor` never reports a hang-up. All zeros is a closed ring.
struct perf_ring {
    int descriptor; // readable each time that `waking_bytes` more were written
    struct perf_event_mmap_page *control;
    size_t size_bytes;
    uint64_t head, tail;
    struct buffer joined; // a record that wraps around the end
};

// `size_bytes` is a power of two, at least a page. False, with errno, on failure: EPERM where the user may
// not lock that much memory.
MUST_CHECK bool perf_ring_open(struct perf_ring *ring, int core, size_t size_bytes, size_t waking_bytes);
MUST_CHECK bool perf_ring_attach(const struct perf_ring *ring, int event); // one opened on the same core
void perf_ring_close(struct perf_ring *ring);

size_t perf_ring_room(const struct perf_ring *ring);

// The oldest record, or NULL. It is whole, aligned to 8 bytes, and stays until perf_ring_pop.
const struct perf_event_header *perf_ring_peek(struct perf_ring *ring);
void perf_ring_pop(struct perf_ring *ring);
