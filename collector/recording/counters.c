// The kernel's own counts over a recording.
#include "collector/recording/counters.h"

#include "base/file.h"
#include "base/units.h"
#include "collector/cgroup.h"
#include "collector/kernel_files.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

struct throttling {
    int64_t periods, throttled_periods, throttled_ns;
};

struct quota {
    char *cgroup;
    struct throttling latest, total;
};

struct machine_reading machine_read(void)
{
    enum {
        USER,
        NICE,
        SYSTEM,
        IDLE,
        IOWAIT,
        IRQ,
        SOFTIRQ,
        STEAL_TIME,
        COLUMNS
    };
    struct machine_reading reading = {0};
    AUTO_FREE char *stat = file_text("/proc/stat");
    char *at = stat ? strchr(stat, ' ') : NULL;
    for (int column = 0; at && column < COLUMNS; column++) {
        int64_t ticks = strtoll(at, &at, 10);
        reading.of[TICKS_ALL] += ticks;
        reading.of[TICKS_IDLE] += column == IDLE || column == IOWAIT ? ticks : 0;
        reading.of[TICKS_INTERRUPT] += column == IRQ || column == SOFTIRQ ? ticks : 0;
        reading.of[TICKS_STEAL] += column == STEAL_TIME ? ticks : 0;
    }
    reading.of[SWITCHES_ALL] = labelled_number(stat, "ctxt ");
    struct rusage own = {0};
    getrusage(RUSAGE_SELF, &own);
    reading.of[SWITCHES_OWN] = own.ru_nvcsw + own.ru_nivcsw;
    return reading;
}

double machine_busy_percent(const struct machine_reading *before, const struct machine_reading *after)
{
    double all = after->of[TICKS_ALL] - before->of[TICKS_ALL];
    double idle = after->of[TICKS_IDLE] - before->of[TICKS_IDLE];
    return all > 0 ? CLAMP_TO(100 * (all - idle) / all, 0, 100) : NAN;
}

// A cgroup without the CPU controller has no such counts.
static bool read_throttling(const char *cgroup, struct throttling *counts)
{
    AUTO_FREE char *stat = file_text("%s/cpu.stat", cgroup);
    *counts = (struct throttling){
        labelled_number(stat, "nr_periods "), labelled_number(stat, "nr_throttled "),
        labelled_number(stat, "throttled_usec ") * NS_PER_US + labelled_number(stat, "throttled_time ")};
    return stat && strstr(stat, "nr_periods ");
}

static bool is_watched(const struct counters *counters, const char *cgroup)
{
    array_each (quota, &counters->quotas)
        if (strcmp(quota->cgroup, cgroup) == 0)
            return true;
    return false;
}

static void watch_quotas(struct counters *counters, const struct record_target *target)
{
    AUTO_FREE char *cgroup = target->cgroup ? string_copy(target->cgroup) : cgroup_of_process(target->pid);
    for (char *slash; cgroup && cgroup_exists(cgroup) && (slash = strrchr(cgroup, '/')); *slash = '\0') {
        struct throttling counts;
        if (is_watched(counters, cgroup))
            return;
        if (read_throttling(cgroup, &counts))
            array_push(&counters->quotas, {string_copy(cgroup), counts});
    }
}

void counters_begin(struct counters *counters, const struct record_target *target)
{
    counters->begun = machine_read();
    array_each (quota, &counters->quotas)
        read_throttling(quota->cgroup, &quota->latest);
    watch_quotas(counters, target);
}

void counters_update(struct counters *counters, const struct record_target *target)
{
    array_each (quota, &counters->quotas) {
        struct throttling now;
        if (!read_throttling(quota->cgroup, &now))
            continue;
        quota->total.periods += MAX(now.periods - quota->latest.periods, 0);
        quota->total.throttled_periods += MAX(now.throttled_periods - quota->latest.throttled_periods, 0);
        quota->total.throttled_ns += MAX(now.throttled_ns - quota->latest.throttled_ns, 0);
        quota->latest = now;
    }
    watch_quotas(counters, target);
}

void counters_end(struct counters *counters, const struct record_target *target)
{
    struct machine_reading now = machine_read();
    for (int count = 0; count < MACHINE_COUNTS; count++)
        counters->total.of[count] += MAX(now.of[count] - counters->begun.of[count], 0);
    counters_update(counters, target);
}

struct machine_counters counters_total(const struct counters *counters)
{
    const int64_t *total = counters->total.of, tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);
    struct throttling worst = {0};
    array_each (quota, &counters->quotas)
        if (!worst.periods || quota->total.throttled_ns > worst.throttled_ns)
            worst = quota->total;
    bool has_quota = worst.periods, has_ticks = total[TICKS_ALL];
    return (struct machine_counters){
        .quota_periods = {has_quota, worst.periods},
        .throttled_periods = {has_quota, worst.throttled_periods},
        .throttled_ns = {has_quota, worst.throttled_ns},
        .steal_ns = {has_ticks, total[TICKS_STEAL] * tick_ns},
        .interrupt_ns = {has_ticks, total[TICKS_INTERRUPT] * tick_ns},
    };
}

void counters_free(struct counters *counters)
{
    array_each (quota, &counters->quotas)
        free(quota->cgroup);
    array_free(&counters->quotas);
}
