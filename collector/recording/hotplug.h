// Cores that go offline or come online during a recording. The facts list each that ever was online.
#pragma once

#include "events/sink.h"

struct hotplug {
    struct core_set online;
    int64_t start_ns, looked_ns;
    bool gained_cores;
};

struct hotplug hotplug_start(const struct trace_facts *facts, int64_t start_ns);
void hotplug_tell_changes(struct hotplug *hotplug, struct event_sink *sink);
void hotplug_tell_offline(const struct hotplug *hotplug, struct event_sink *sink); // once more
