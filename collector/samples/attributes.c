// The attributes of the recording's perf events.
#include "collector/samples/attributes.h"

#include "base/units.h"
#include "symbols/machine.h"

#include <tracefs.h>
#include <unistd.h>

enum {
    DEFAULT_HZ = 999, // not 1000, which would keep step with the kernel's tick and with programs' timers
    LEAST_DEFAULT_HZ = 99,
    MOST_DEFAULT_SAMPLES_A_SECOND = 16000, // on all cores
    DEFAULT_STACK_COPY_BYTES = 32 << 10,
    CALLCHAIN_BYTES = 1 << 10,
    MAPPINGS_RING_BYTES = 256 << 10,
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

static bool is_allowed(struct perf_event_attr attributes)
{
    int event = perf_open(attributes, 0, -1, 0);
    return event >= 0 && close(event) == 0;
}

static int64_t default_frequency_hz(int64_t cores)
{
    return CLAMP_TO(MOST_DEFAULT_SAMPLES_A_SECOND / cores - 1, LEAST_DEFAULT_HZ, DEFAULT_HZ);
}

static void ask_for_stacks(const struct sampler_options *options, int64_t per_second, int64_t cores,
                           struct stream *stream)
{
    struct perf_event_attr *attributes = &stream->attributes;
    const struct machine *machine = machine_named(NULL);
    attributes->sample_type |= PERF_SAMPLE_CALLCHAIN;
    if (options->stacks == STACKS_DWARF && machine) {
        attributes->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attributes->exclude_callchain_user = true;
        attributes->sample_regs_user = machine_perf_register_mask(machine);
        attributes->sample_stack_user = roundup(options->stack_copy_bytes ?: DEFAULT_STACK_COPY_BYTES, 8);
    }
    size_t wanted =
        per_second * MAX(attributes->sample_stack_user, CALLCHAIN_BYTES) / BUFFERED_SAMPLES_A_SECOND;
    size_t most = MIN(MOST_BYTES_OF_A_RING, MOST_BYTES_OF_A_STREAM / cores);
    for (stream->ring_bytes = MAPPINGS_RING_BYTES * 2;
         stream->ring_bytes < wanted && stream->ring_bytes * 2 <= most;)
        stream->ring_bytes *= 2;
}

// The tracepoint can leave out preemptions, and names its thread as ftrace does. Without tracefs there is the
// software event.
static void ask_for_waits(struct perf_event_attr *attributes)
{
    AUTO_FREE char *id = tracefs_event_file_read(NULL, "sched", "sched_switch", "id", NULL);
    attributes->sample_period = 1;
    attributes->config = PERF_COUNT_SW_CONTEXT_SWITCHES;
    struct perf_event_attr tracepoint = *attributes;
    tracepoint.type = PERF_TYPE_TRACEPOINT;
    tracepoint.config = strtoull(id ?: "0", NULL, 10);
    tracepoint.sample_type |= PERF_SAMPLE_RAW;
    if (id && is_allowed(tracepoint))
        *attributes = tracepoint;
}

bool attributes_choose(const struct sampler_options *options, const struct sampler_target *target,
                       struct stream streams[static STREAM_KINDS])
{
    struct perf_event_attr common = perf_idle_attributes();
    common.exclude_kernel = false;
    common.exclude_kernel = !is_allowed(common);
    if (!is_allowed(common))
        return false;
    common.read_format = READ_FORMAT_LOST;
    if (!is_allowed(common))
        common.read_format = 0;
    int64_t cores = MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
    int64_t frequency_hz = options->frequency_hz ?: default_frequency_hz(cores);

    struct stream *mappings = &streams[STREAM_MAPPINGS];
    *mappings = (struct stream){true, common, MAPPINGS_RING_BYTES};
    mappings->attributes.mmap = mappings->attributes.mmap2 = true;
    mappings->attributes.task = mappings->attributes.comm = mappings->attributes.comm_exec = true;

    common.enable_on_exec = !target->paused && target->program;
    struct stream *samples = &streams[STREAM_SAMPLES];
    *samples = (struct stream){!options->no_samples, common};
    samples->attributes.config = PERF_COUNT_SW_CPU_CLOCK;
    samples->attributes.sample_period = NS_PER_S / frequency_hz;
    ask_for_stacks(options, frequency_hz, cores, samples);

    struct stream *waits = &streams[STREAM_WAITS];
    *waits = (struct stream){options->waits, common};
    if (options->waits)
        ask_for_waits(&waits->attributes);
    ask_for_stacks(options, MAX_SAMPLE_HZ, cores, waits);
    return true;
}
