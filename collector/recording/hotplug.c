// Cores that go offline or come online during a recording.
#include "collector/recording/hotplug.h"

#include "base/units.h"
#include "collector/kernel_files.h"

struct hotplug hotplug_start(const struct trace_facts *facts, int64_t start_ns)
{
    return (struct hotplug){facts->online, start_ns, start_ns};
}

// A change came at some time between two looks. The core counts as online for all of that, so that none of
// its switches falls outside.
void hotplug_tell_changes(struct hotplug *hotplug, struct event_sink *sink)
{
    int64_t before_ns = monotonic_ns();
    struct core_set online = online_cores();
    core_set_each (core, &hotplug->online)
        if (!core_set_has(&online, core))
            sink_emit(sink, &(struct event){monotonic_ns(), EVENT_PAUSE, .core = core});
    core_set_each (core, &online) {
        if (core_set_has(&hotplug->online, core))
            continue;
        if (!core_set_has(&sink->facts->online, core)) {
            core_set_add(&sink->facts->online, core);
            hotplug->gained_cores = true;
            sink_emit(sink, &(struct event){hotplug->start_ns, EVENT_PAUSE, .core = core});
        }
        sink_emit(sink, &(struct event){hotplug->looked_ns, EVENT_RESUME, .core = core});
        if (sink->facts->sampling.event || sink->facts->targets_only)
            facts_warn(sink->facts, "core %u came online during the recording, and may lack its %s", core,
                       sink->facts->targets_only ? "switches and samples" : "samples");
        sink->facts->partial |= sink->facts->targets_only;
    }
    hotplug->online = online;
    hotplug->looked_ns = before_ns;
}

void hotplug_tell_offline(const struct hotplug *hotplug, struct event_sink *sink)
{
    core_set_each (core, &sink->facts->online)
        if (!core_set_has(&hotplug->online, core))
            sink_emit(sink, &(struct event){hotplug->looked_ns, EVENT_PAUSE, .core = core});
}
