// Pairs perf's record of a fork, which has the namespace's ids, with the task_newtask event that follows it.
#include "collector/ftrace/kernel_ids.h"

#include "base/units.h"
#include "collector/samples/attributes.h"
#include "formats/ftrace/tracepoints.h"

#include <sys/epoll.h>
#include <tracefs.h>
#include <unistd.h>

enum {
    RING_BYTES = 128 << 10
};

struct kernel_ids {
    struct streams streams;
    struct tracepoints *tracepoints;
    struct tracepoint_decoder *decoder;
    struct strings names;
    struct map newest_child, by_tid;
};

struct ccviz_error *kernel_ids_start(struct kernel_ids **started)
{
    struct kernel_ids *ids = *started = allocate(1, sizeof *ids);
    ids->streams.poller = epoll_create1(EPOLL_CLOEXEC);
    ids->tracepoints = tracepoints_new(false);
    ids->decoder = tracepoint_decoder_new(ids->tracepoints, &ids->names);
    AUTO_FREE char *format = tracefs_event_file_read(NULL, "task", "task_newtask", "format", NULL);
    AUTO_FREE char *id = tracefs_event_file_read(NULL, "task", "task_newtask", "id", NULL);
    if (!format || !id)
        return error_errno("cannot read the format of task_newtask");
    TRY(tracepoints_add(ids->tracepoints, format, strlen(format)));
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_TRACEPOINT,
        .config = strtoull(id, NULL, 10),
        .sample_period = 1,
        .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_RAW,
        .sample_id_all = true,
        .task = true,
    };
    ids->streams.of[STREAM_SAMPLES] = (struct stream){true, attributes, RING_BYTES};
    struct sampler_target self = {&(pid_t){gettid()}, 1, .program = "ccviz"};
    if (!streams_open(&ids->streams, &self, &(struct process_tree){0}))
        return error_errno("in a container, ftrace needs perf events to tell which threads are whose");
    return NULL;
}

void kernel_ids_free(struct kernel_ids **freed)
{
    struct kernel_ids *ids = STEAL(*freed);
    if (!ids)
        return;
    streams_close(&ids->streams);
    close_descriptor(&ids->streams.poller);
    tracepoint_decoder_free(ids->decoder);
    tracepoints_free(ids->tracepoints);
    strings_free(&ids->names);
    map_free(&ids->newest_child);
    map_free(&ids->by_tid);
    free(ids);
}

int kernel_ids_descriptor(const struct kernel_ids *ids)
{
    return ids->streams.poller;
}

static void take(void *context, const struct core_ring *from, const struct perf_event_header *record)
{
    (void)from;
    struct kernel_ids *ids = context;
    struct record_origin parent = record_origin(record);
    struct cursor in = cursor_over(record + 1, record->size - sizeof *record, false);
    if (record->type == PERF_RECORD_FORK) {
        cursor_skip(&in, 2 * sizeof(uint32_t)); // the two processes
        uint32_t child = cursor_u32(&in);
        map_put(&ids->newest_child, parent.tid, child);
        map_put(&ids->by_tid, child, MAP_ABSENT);
    } else if (record->type == PERF_RECORD_SAMPLE) {
        cursor_skip(&in, sizeof parent);
        struct cursor raw = cursor_take(&in, cursor_u32(&in));
        struct event fork;
        uint32_t child = map_get(&ids->newest_child, parent.tid);
        if (child != MAP_ABSENT &&
            tracepoint_decode(ids->decoder, raw.at, cursor_left(&raw), &fork) == DECODED_EVENT)
            map_put(&ids->by_tid, child, fork.tid);
        map_put(&ids->newest_child, parent.tid, MAP_ABSENT);
    } else if (record->type == PERF_RECORD_LOST) {
        map_free(&ids->newest_child);
    }
}

void kernel_ids_update(struct kernel_ids *ids)
{
    streams_read(&ids->streams, monotonic_ns(), take, ids);
}

pid_t kernel_id_of(const struct kernel_ids *ids, pid_t tid)
{
    uint32_t id = map_get(&ids->by_tid, tid);
    return id == MAP_ABSENT ? 0 : id;
}
