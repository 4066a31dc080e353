// Opening the recording's perf events on their target, and merging what they write.
#include "collector/samples/streams.h"

#include "collector/kernel_files.h"
#include "collector/samples/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LEAST_RING_BYTES = 64 << 10,
    LEAST_STACKS_IN_A_RING = 16,
    MOST_THREAD_EVENTS = 16384, // beyond these, opening takes seconds, and watching whole cores is lighter
    SPARE_DESCRIPTORS = 128,    // for binaries, and the recorder's own files
    MOST_LOOKS_FOR_THREADS = 8,
};

static void close_rings(struct streams *streams)
{
    array_each (ring, &streams->rings)
        perf_ring_close(&ring->ring);
    array_free(&streams->rings);
}

static void close_events(struct streams *streams)
{
    int cause = errno;
    for (struct stream *stream = streams->of; stream < streams->of + STREAM_KINDS; stream++) {
        array_each (event, &stream->events)
            close(*event);
        array_free(&stream->events);
        stream->sees_strangers = false;
    }
    errno = cause;
}

void streams_close(struct streams *streams)
{
    close_events(streams);
    close_rings(streams);
    array_free(&streams->queue);
}

static bool map_rings(struct streams *streams, const struct core_set *cores)
{
    for (enum stream_kind kind = 0; kind < STREAM_KINDS; kind++)
        core_set_each (core, cores) {
            struct core_ring ring = {.kind = kind, .core = core};
            const struct stream *stream = &streams->of[kind];
            if (!stream->wanted)
                continue;
            if (!perf_ring_open(&ring.ring, core, stream->ring_bytes,
                                stream->waking_bytes ?: stream->ring_bytes / 4))
                return false;
            array_push(&streams->rings, ring);
        }
    return true;
}

static bool halve_rings(struct streams *streams)
{
    bool shrank = false;
    for (struct stream *stream = streams->of; stream < streams->of + STREAM_KINDS; stream++) {
        if (!stream->wanted || stream->ring_bytes <= LEAST_RING_BYTES)
            continue;
        shrank = true;
        stream->ring_bytes /= 2;
        stream->attributes.sample_stack_user =
            MIN(stream->attributes.sample_stack_user, stream->ring_bytes / LEAST_STACKS_IN_A_RING);
    }
    return shrank;
}

static bool open_rings(struct streams *streams)
{
    struct core_set cores = online_cores();
    while (!map_rings(streams, &cores)) {
        int cause = errno;
        close_rings(streams);
        errno = cause;
        if ((cause != EPERM && cause != ENOMEM) || !halve_rings(streams))
            return false;
    }
    array_each (ring, &streams->rings)
        if (epoll_ctl(streams->poller, EPOLL_CTL_ADD, ring->ring.descriptor,
                      &(struct epoll_event){EPOLLIN}) != 0)
            return false;
    return true;
}

// `who` is a thread, a cgroup's descriptor with PERF_FLAG_PID_CGROUP, or -1 for everyone.
static bool watch_on_core(struct stream *stream, const struct core_ring *ring, int who, unsigned long flags)
{
    struct perf_event_attr attributes = stream->attributes;
    attributes.inherit = who >= 0 && !flags;
    int event = perf_open(attributes, who, ring->core, flags);
    if (event < 0)
        return false;
    array_push(&stream->events, event);
    if (!perf_ring_attach(&ring->ring, event))
        return false;
    if (stream->filter)
        ioctl(event, PERF_EVENT_IOC_SET_FILTER, stream->filter);
    if (ring->kind == STREAM_MAPPINGS)
        ioctl(event, PERF_EVENT_IOC_ENABLE, 0);
    return true;
}

static bool watch(struct streams *streams, int who, unsigned long flags)
{
    array_each (ring, &streams->rings)
        if (!streams->of[ring->kind].sees_strangers &&
            !watch_on_core(&streams->of[ring->kind], ring, who, flags))
            return false;
    return true;
}

// For all streams, or those that prefer it. Where the kernel refuses, none is left open.
static bool watch_strangers_too(struct streams *streams, bool all)
{
    array_each (ring, &streams->rings) {
        struct stream *stream = &streams->of[ring->kind];
        if (!all && !stream->prefers_cores)
            continue;
        if (!watch_on_core(stream, ring, -1, 0)) {
            close_events(streams);
            return false;
        }
        stream->sees_strangers = true;
    }
    return true;
}

// How many threads can have events of their own.
static size_t thread_budget(const struct streams *streams)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    size_t used = array_last(&streams->rings)->ring.descriptor + MIN(SPARE_DESCRIPTORS, files.rlim_cur / 4);
    return files.rlim_cur > used ? (files.rlim_cur - used) / streams->rings.count : 0;
}

// Threads are born while this goes on, some of them to parents not yet watched. So it looks until none is
// new.
static bool watch_threads(struct streams *streams, struct process_tree *tree)
{
    AUTO(map_free) struct map seen = {0};
    size_t budget = thread_budget(streams), watched = 0;
    for (size_t look = 0, before = SIZE_MAX; look < MOST_LOOKS_FOR_THREADS && seen.count != before; look++) {
        before = seen.count;
        array_each (thread, &tree->threads) {
            if (map_get(&seen, live_thread_key(thread)) != MAP_ABSENT)
                continue;
            map_put(&seen, live_thread_key(thread), true);
            streams->may_repeat |= look > 0;
            if (watched < budget && watch(streams, thread->tid, 0))
                watched++;
            else if (watched == budget || errno != ESRCH)
                streams->threads_left_out++;
        }
        int cause = budget ? errno : EMFILE;
        if (!watched) {
            errno = cause;
            return false;
        }
        process_tree_refresh(tree);
    }
    return true;
}

static bool watch_processes(struct streams *streams, const struct sampler_target *target,
                            struct process_tree *tree)
{
    // A thread's own events add to the cost of its every switch, which marks alone are not worth.
    bool only_marks = !streams->of[STREAM_SAMPLES].wanted && !streams->of[STREAM_WAITS].wanted;
    bool too_many =
        tree->threads.count > MIN(thread_budget(streams), MOST_THREAD_EVENTS / streams->rings.count);
    if ((only_marks || too_many) && watch_strangers_too(streams, true))
        return true;
    watch_strangers_too(streams, false);
    errno = ESRCH;
    return target->program ? watch(streams, target->pids[0], 0) : watch_threads(streams, tree);
}

// A cgroup may lack the perf_event controller. Then all are sampled, and the views pick out its threads.
static bool watch_cgroup(struct streams *streams, const char *folder)
{
    AUTO_CLOSE int cgroup = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (cgroup < 0)
        return false;
    if (watch(streams, cgroup, PERF_FLAG_PID_CGROUP))
        return true;
    close_events(streams);
    return (errno == ENOENT || errno == EBADF) && watch(streams, -1, 0);
}

bool streams_open(struct streams *streams, const struct sampler_target *target, struct process_tree *tree)
{
    if (!open_rings(streams))
        return false;
    if (target->cgroup)
        return watch_cgroup(streams, target->cgroup);
    return target->pid_count ? watch_processes(streams, target, tree) : watch(streams, -1, 0);
}

void streams_enable(const struct streams *streams, enum stream_kind kind, bool enabled)
{
    array_each (event, &streams->of[kind].events)
        ioctl(*event, enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

uint64_t streams_lost(const struct streams *streams, enum stream_kind kind)
{
    uint64_t lost = 0;
    array_each (event, &streams->of[kind].events) {
        uint64_t count_and_lost[2];
        if (read(*event, count_and_lost, sizeof count_and_lost) == sizeof count_and_lost)
            lost += count_and_lost[1];
    }
    return lost;
}

static void sift_down(struct waiting_ring *heap, size_t count, size_t at)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].time_ns < heap[child].time_ns;
        if (heap[at].time_ns <= heap[child].time_ns)
            return;
        struct waiting_ring later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

static int64_t oldest_time_ns(struct core_ring *ring)
{
    const struct perf_event_header *record = perf_ring_peek(&ring->ring);
    return record ? record_origin(record).time_ns : INT64_MAX;
}

void streams_read(struct streams *streams, int64_t before_ns,
                  void (*take)(void *context, const struct core_ring *from,
                               const struct perf_event_header *record),
                  void *context)
{
    streams->queue.count = 0;
    array_each (ring, &streams->rings)
        array_push(&streams->queue, {oldest_time_ns(ring), ring});
    struct waiting_ring *heap = streams->queue.items;
    size_t count = streams->queue.count;
    for (size_t at = count / 2; at--;)
        sift_down(heap, count, at);
    while (count && heap->time_ns < before_ns) {
        take(context, heap->ring, perf_ring_peek(&heap->ring->ring));
        perf_ring_pop(&heap->ring->ring);
        heap->time_ns = oldest_time_ns(heap->ring);
        sift_down(heap, count, 0);
    }
}
