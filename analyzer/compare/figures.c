// The figures by which runs are compared.
#include "analyzer/compare/figures.h"

#include <math.h>
#include <stdio.h>

#define BLOCKED_ON(reason, word) \
    [FIGURE_BLOCKED_ON + (reason)] = {"blocked_" word "_ms_per_s", word, "ms/s", true}

const struct figure_name figure_names[FIGURE_COUNT] = {
    [FIGURE_METRIC] = {"metric", "Your metric", ""},
    [FIGURE_WALL] = {"wall_s", "Wall time", "s"},
    [FIGURE_COST] = {"cost_ms_per_run_s", "Scheduler cost", "ms/s run"},
    [FIGURE_WAIT_COST] = {"wait_cost_ms_per_run_s", "waiting for a core", "ms/s run", true},
    [FIGURE_CROSSING_COST] = {"crossing_cost_ms_per_run_s", "crossing, estimated", "ms/s run", true},
    [FIGURE_CROSSINGS] = {"cross_core_switches_per_s", "Cross-core switches", "/s"},
    [FIGURE_SMT] = {"smt_per_s", "to an SMT sibling", "/s", true},
    [FIGURE_CACHE] = {"cache_per_s", "within a cache", "/s", true},
    [FIGURE_SOCKET] = {"socket_per_s", "within a socket", "/s", true},
    [FIGURE_REMOTE] = {"remote_per_s", "to another socket", "/s", true},
    [FIGURE_CROSS_NODE] = {"cross_node_per_s", "Switches across nodes", "/s"},
    [FIGURE_SWITCHES] = {"total_switches_per_s", "Total switches", "/s"},
    [FIGURE_CROSS_CORE_PERCENT] = {"cross_core_percent", "that cross cores", "%", true},
    [FIGURE_MIGRATIONS] = {"migrations_per_s", "Migrations", "/s"},
    [FIGURE_WAIT] = {"waited_ms_per_s", "Waiting for a core", "ms/s"},
    [FIGURE_WAIT_BESIDE_IDLE] = {"beside_idle_ms_per_s", "beside an idle core", "ms/s", true},
    [FIGURE_WAIT_MEDIAN] = {"wait_median_us", "median wait", "µs", true},
    [FIGURE_WAIT_P99] = {"wait_p99_us", "p99 wait", "µs", true},
    [FIGURE_WAIT_MAX] = {"wait_max_us", "longest wait", "µs", true},
    [FIGURE_RUNNING] = {"run_ms_per_s", "Running time", "ms/s"},
    [FIGURE_IMBALANCE] = {"core_imbalance_percent", "Core imbalance", "%"},
    [FIGURE_BLOCKED] = {"blocked_ms_per_s", "Blocked", "ms/s"},
    BLOCKED_ON(REASON_LOCK, "lock"),
    BLOCKED_ON(REASON_DISK, "disk"),
    BLOCKED_ON(REASON_NETWORK, "network"),
    BLOCKED_ON(REASON_POLL, "poll"),
    BLOCKED_ON(REASON_PIPE, "pipe"),
    BLOCKED_ON(REASON_TIMER, "timer"),
    BLOCKED_ON(REASON_MEMORY, "memory"),
    BLOCKED_ON(REASON_CHILD, "child"),
    BLOCKED_ON(REASON_STOPPED, "stopped"),
    BLOCKED_ON(REASON_OTHER, "other"),
    BLOCKED_ON(REASON_UNKNOWN, "unknown"),
    [FIGURE_THROTTLED] = {"throttled_ms_per_s", "Throttled", "ms/s"},
};

struct short_text format_figure(double value)
{
    if (fabs(value) >= 999.5 && fabs(value) < 1e18)
        return format_count(llround(value));
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.3g", value);
    return out;
}
