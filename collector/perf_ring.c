// Opening perf events, and reading their ring buffers.
#include "collector/perf_ring.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

int perf_open(struct perf_event_attr attributes, int pid, int core, unsigned long flags)
{
    attributes.size = sizeof attributes;
    attributes.use_clockid = true;
    attributes.clockid = CLOCK_MONOTONIC;
    return syscall(SYS_perf_event_open, &attributes, pid, core, -1, flags | PERF_FLAG_FD_CLOEXEC);
}

struct perf_event_attr perf_idle_attributes(void)
{
    return (struct perf_event_attr){
        .type = PERF_TYPE_SOFTWARE,
        .config = PERF_COUNT_SW_DUMMY,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID, // see record_origin
        .sample_id_all = true,
        .disabled = true,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
}

bool perf_ring_open(struct perf_ring *ring, int core, size_t size_bytes, size_t waking_bytes)
{
    struct perf_event_attr owner = perf_idle_attributes();
    owner.watermark = true;
    owner.wakeup_watermark = waking_bytes;
    int descriptor = perf_open(owner, 0, core, 0);
    if (descriptor < 0)
        return false;
    void *pages = mmap(NULL, getpagesize() + size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (pages == MAP_FAILED) {
        int cause = errno;
        close(descriptor);
        errno = cause;
        return false;
    }
    *ring = (struct perf_ring){.descriptor = descriptor, .control = pages, .size_bytes = size_bytes};
    return true;
}

bool perf_ring_attach(const struct perf_ring *ring, int event)
{
    return ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, ring->descriptor) == 0;
}

void perf_ring_close(struct perf_ring *ring)
{
    if (ring->control) {
        munmap(ring->control, getpagesize() + ring->size_bytes);
        close(ring->descriptor);
    }
    buffer_free(&ring->joined);
    *ring = (struct perf_ring){0};
}

size_t perf_ring_room(const struct perf_ring *ring)
{
    return ring->size_bytes - (__atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE) - ring->tail);
}

static const char *ring_data(const struct perf_ring *ring)
{
    return (const char *)ring->control + ring->control->data_offset;
}

// Records are multiples of 8 bytes, so a header never wraps.
static const struct perf_event_header *oldest_header(const struct perf_ring *ring)
{
    return (const void *)(ring_data(ring) + (ring->tail & (ring->size_bytes - 1)));
}

const struct perf_event_header *perf_ring_peek(struct perf_ring *ring)
{
    if (ring->tail == ring->head)
        ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
    if (ring->tail == ring->head)
        return NULL;
    const struct perf_event_header *header = oldest_header(ring);
    size_t before_end = ring_data(ring) + ring->size_bytes - (const char *)header;
    if (header->size <= before_end)
        return header;
    if (!ring->joined.size) {
        buffer_add(&ring->joined, header, before_end);
        buffer_add(&ring->joined, ring_data(ring), header->size - before_end);
    }
    return (const void *)ring->joined.bytes;
}

void perf_ring_pop(struct perf_ring *ring)
{
    ring->tail += oldest_header(ring)->size;
    buffer_clear(&ring->joined);
    __atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
