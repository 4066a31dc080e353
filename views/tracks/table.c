// The table of tracks.
#include "analyzer/events/interrupts.h"
#include "analyzer/events/spans.h"
#include "views/tracks/kinds.h"

enum {
    CORES = LANES_OF_CORES,
    THREADS = LANES_OF_THREADS | LANES_OF_ACCOUNT | LANES_OF_PATH,
    ANY = LANES_NONE | CORES | THREADS,
};

static bool has_switches(const struct model *model)
{
    return model->switch_count;
}

static bool has_timed_samples(const struct model *model)
{
    return model->sample_count && !model->facts.sampling.untimed;
}

static bool has_marks(const struct model *model)
{
    return model->mark_count;
}

static double gigahertz(int64_t kilohertz)
{
    return (double)kilohertz / 1e6;
}

static double idle_depth(int64_t state)
{
    return (uint32_t)state == IDLE_STATE_NONE ? 0 : (double)state + 1;
}

// In the order in which they are drawn, from the top down.
const struct track_kind track_kinds[] = {
    {"utilization", "CPU utilization", IN_HEADER, ANY, LANES_NONE | CORES, add_utilization, has_switches},
    {"runnable", "Runnable threads", IN_HEADER, ANY, LANES_OF_THREADS | LANES_OF_PATH, add_runnable,
     has_switches},
    {"samples", "Samples", IN_HEADER, ANY, 0, add_samples, has_timed_samples},
    {"marks", "Marks", IN_HEADER, ANY, ANY, add_marks, has_marks},
    {"disk", "Disk requests", IN_HEADER, ANY, 0, add_device_spans, .rule = &disk_spans, .recorded_by = "disk",
     .color = 0x1fa08a, .describe_value = describe_sectors},
    {"async", "Async spans", IN_HEADER, ANY, 0, add_all_spans, .rule = &atrace_async_spans,
     .color = 0x2fa866},
    {"counters", "Counters from atrace", IN_HEADER, ANY, 0, add_named_steps, .rule = &atrace_counter_steps,
     .color = 0x27a5b8},
    {"reasons", "Blocks by reason, and throttling", AT_LANES, THREADS, THREADS, NULL, has_switches},
    {"interrupts", "Interrupts", AT_LANES, CORES | THREADS, CORES | THREADS, add_interrupts,
     model_has_interrupts, .recorded_by = "irq"},
    {"hops", "Hops of the named threads", AT_LANES, CORES, CORES, add_hops, has_switches},
    {"path", "Critical path", AT_LANES, CORES | LANES_OF_THREADS | LANES_OF_PATH, LANES_OF_PATH, add_path,
     has_switches},
    {"account", "Where the thread's time went", AT_LANES, LANES_OF_ACCOUNT, LANES_OF_ACCOUNT, add_path,
     has_switches},
    {"queue", "Run queue of each core", AT_LANES, CORES, 0, add_run_queues, has_switches},
    {"frequency", "Frequency of each core", AT_LANES, CORES, 0, add_core_steps, .rule = &frequency_steps,
     .recorded_by = "power", .color = 0xe0922f, .value_of = gigahertz, .unit = " GHz", .scale_unit = " GHz"},
    {"idle", "Idle state of each core", AT_LANES, CORES, 0, add_core_steps, .rule = &idle_steps,
     .recorded_by = "power", .color = 0x6f8fb8, .value_of = idle_depth,
     .unit = " deep (awake is 0, state 0 is 1)"},
    {"spans", "Each thread's own marks", AT_LANES, THREADS, 0, add_thread_marks, has_marks},
    {"syscalls", "System calls", AT_LANES, THREADS, 0, add_thread_spans, .rule = &system_call_spans,
     .recorded_by = "syscalls", .color = 0x8e62d0},
    {"faults", "Page faults", AT_LANES, THREADS, 0, add_thread_spans, .rule = &fault_moments,
     .recorded_by = "faults", .color = 0xd4568c, .describe_value = describe_address},
    {0},
};
