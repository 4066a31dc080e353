// The attributes of the recording's perf events.
#include "collector/samples/attributes.h"

#include "base/units.h"
#include "collector/samples/futexes.h"
#include "symbols/machine.h"

#include <tracefs.h>
#include <unistd.h>

#define BLOCKING_SWITCH "prev_state & 255"        // any higher bit is a preemption's
#define WAKE_BY_A_THREAD "!(common_flags & 0x18)" // not in a hard or soft interrupt

enum {
    DEFAULT_HZ = 999, // not 1000, which would keep step with the kernel's tick and with programs' timers
    LEAST_DEFAULT_HZ = 99,
    MOST_DEFAULT_SAMPLES_A_SECOND = 16000, // on all cores
    DEFAULT_STACK_COPY_BYTES = 32 << 10,
    WAIT_STACK_COPY_BYTES = 4 << 10, // for --why, which must keep up with a busy server
    WAKE_STACK_COPY_BYTES = 2 << 10,
    CALLCHAIN_BYTES = 1 << 10,
    MAPPINGS_RING_BYTES = 256 << 10,
    MAPPINGS_WAKING_BYTES = 4 << 10, // <ccviz/marks.h> counts on it
    MOST_BYTES_OF_A_RING = 16 << 20,
    MOST_BYTES_OF_A_STREAM = 256 << 20,
    BUFFERED_SAMPLES_A_SECOND = 4, // a ring holds a quarter of a second
};

struct record_origin record_origin(const struct perf_event_header *record)
{
    struct record_origin origin;
    size_t at = record->type == PERF_RECORD_SAMPLE ? sizeof *record : record->size - sizeof origin;
    memcpy(&origin, (const char *)record + at, sizeof origin);
    return origin;
}

bool attributes_are_allowed(struct perf_event_attr attributes)
{
    int event = perf_open(attributes, 0, -1, 0);
    return event >= 0 && close(event) == 0;
}

static int64_t core_count(void)
{
    return MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

static int64_t default_frequency_hz(void)
{
    return CLAMP_TO(MOST_DEFAULT_SAMPLES_A_SECOND / core_count() - 1, LEAST_DEFAULT_HZ, DEFAULT_HZ);
}

static void ask_for_stacks(const struct sampler_options *options, int64_t usual_copy_bytes,
                           int64_t per_second, struct stream *stream)
{
    struct perf_event_attr *attributes = &stream->attributes;
    const struct machine *machine = machine_named(NULL);
    attributes->sample_type |= PERF_SAMPLE_CALLCHAIN;
    attributes->exclude_callchain_kernel = attributes->exclude_kernel; // newer kernels insist
    if (options->stacks == STACKS_DWARF && machine) {
        attributes->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attributes->exclude_callchain_user = true;
        attributes->sample_regs_user = machine_perf_register_mask(machine);
        attributes->sample_stack_user = roundup(options->stack_copy_bytes ?: usual_copy_bytes, 8);
    }
    size_t wanted =
        per_second * MAX(attributes->sample_stack_user, CALLCHAIN_BYTES) / BUFFERED_SAMPLES_A_SECOND;
    size_t most = MIN(MOST_BYTES_OF_A_RING, MOST_BYTES_OF_A_STREAM / core_count());
    for (stream->ring_bytes = MAPPINGS_RING_BYTES * 2;
         stream->ring_bytes < wanted && stream->ring_bytes * 2 <= most;)
        stream->ring_bytes *= 2;
}

static bool ask_for_tracepoint(const char *name, const char *filter, struct stream *stream)
{
    AUTO_FREE char *id = tracefs_event_file_read(NULL, "sched", name, "id", NULL);
    struct perf_event_attr tracepoint = stream->attributes;
    tracepoint.type = PERF_TYPE_TRACEPOINT;
    tracepoint.config = strtoull(id ?: "0", NULL, 10);
    tracepoint.sample_period = 1;
    tracepoint.sample_type |= PERF_SAMPLE_RAW;
    if (!id || !attributes_are_allowed(tracepoint))
        return false;
    stream->attributes = tracepoint;
    stream->filter = filter;
    return true;
}

// The tracepoint can leave out preemptions, and names its thread as ftrace does. Without tracefs there is the
// software event.
static void ask_for_waits(const struct sampler_options *options, struct stream *stream)
{
    struct perf_event_attr *attributes = &stream->attributes;
    attributes->config = PERF_COUNT_SW_CONTEXT_SWITCHES;
    attributes->sample_period = 1;
    ask_for_tracepoint("sched_switch", BLOCKING_SWITCH, stream);
    ask_for_stacks(options, options->waits ? DEFAULT_STACK_COPY_BYTES : WAIT_STACK_COPY_BYTES, MAX_SAMPLE_HZ,
                   stream);
    if (FUTEX_REGISTERS) {
        attributes->sample_type |= PERF_SAMPLE_REGS_USER;
        attributes->sample_regs_user |= FUTEX_REGISTERS;
    }
}

// Walking the kernel's stack would be most of the cost, and says little of a waker. Events on threads would
// report a wake-up twice: for the waker, and for the thread that it wakes.
static void ask_for_wakes(const struct sampler_options *options, struct stream *stream)
{
    stream->wanted = ask_for_tracepoint("sched_waking", WAKE_BY_A_THREAD, stream);
    stream->prefers_cores = true;
    ask_for_stacks(options, options->waits ? DEFAULT_STACK_COPY_BYTES : WAKE_STACK_COPY_BYTES, MAX_SAMPLE_HZ,
                   stream);
    stream->attributes.exclude_callchain_kernel = true;
}

bool attributes_choose(const struct sampler_options *options, struct stream streams[static STREAM_KINDS])
{
    struct perf_event_attr common = perf_idle_attributes();
    common.exclude_kernel = false;
    common.exclude_kernel = !attributes_are_allowed(common);
    if (!attributes_are_allowed(common))
        return false;
    common.read_format = READ_FORMAT_LOST;
    if (!attributes_are_allowed(common))
        common.read_format = 0;
    for (enum stream_kind kind = 0; kind < STREAM_KINDS; kind++)
        streams[kind] = (struct stream){.attributes = common};

    struct stream *mappings = &streams[STREAM_MAPPINGS];
    *mappings = (struct stream){true, common, MAPPINGS_RING_BYTES, MAPPINGS_WAKING_BYTES};
    mappings->attributes.mmap = mappings->attributes.mmap2 = true;
    mappings->attributes.task = mappings->attributes.comm = mappings->attributes.comm_exec = true;

    struct stream *samples = &streams[STREAM_SAMPLES];
    int64_t frequency_hz = options->frequency_hz ?: default_frequency_hz();
    samples->wanted = !options->no_samples;
    samples->attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    samples->attributes.sample_period = NS_PER_S / frequency_hz;
    ask_for_stacks(options, DEFAULT_STACK_COPY_BYTES, frequency_hz, samples);

    streams[STREAM_WAITS].wanted = options->waits || options->why;
    if (streams[STREAM_WAITS].wanted)
        ask_for_waits(options, &streams[STREAM_WAITS]);
    if (options->why)
        ask_for_wakes(options, &streams[STREAM_WAKES]);
    return true;
}
