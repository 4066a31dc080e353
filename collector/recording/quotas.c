// Reads cgroups' counts of throttling.
#include "collector/recording/quotas.h"

#include "base/file.h"
#include "base/units.h"
#include "collector/cgroup.h"
#include "collector/kernel_files.h"

#include <unistd.h>

#define STEP_NS NS_PER_MS
#define PATIENCE_NS (8 * STEP_NS) // for a period's end, which an idle cgroup does not count

struct quota {
    char *cgroup;
    struct throttling latest, total;
    int64_t period_ns;   // 0 where it has no limit
    int64_t read_ns;     // just before `latest` was
    int64_t expected_ns; // a little before the period ends; 0 until one has been seen to
    int64_t doubt_ns;    // how much later it may
    bool is_settling;    // a period has just ended, and other cores may have yet to be let go
};

// A cgroup without the CPU controller has no such counts.
static bool read_throttling(const char *cgroup, struct throttling *counts)
{
    AUTO_FREE char *stat = file_text("%s/cpu.stat", cgroup);
    *counts = (struct throttling){
        labelled_number(stat, "nr_periods "), labelled_number(stat, "nr_throttled "),
        labelled_number(stat, "throttled_usec ") * NS_PER_US + labelled_number(stat, "throttled_time ")};
    return stat && strstr(stat, "nr_periods ");
}

// Version 2 has "max 100000" or "50000 100000"; version 1 has two files, and -1 for no limit.
static int64_t read_period_ns(const char *cgroup)
{
    AUTO_FREE char *limit = file_text("%s/cpu.max", cgroup) ?: file_text("%s/cpu.cfs_quota_us", cgroup);
    char *rest = NULL;
    if (!limit || strtoll(limit, &rest, 10) <= 0)
        return 0;
    AUTO_FREE char *period = file_text("%s/cpu.cfs_period_us", cgroup);
    return strtoll(period ?: rest, NULL, 10) * NS_PER_US;
}

// The root has counts too, but can have no limit. To read them, the kernel adds up every cgroup's.
static bool can_be_limited(const char *cgroup)
{
    AUTO_FREE char *version_2 = string_format("%s/cpu.max", cgroup),
                   *version_1 = string_format("%s/cpu.cfs_quota_us", cgroup);
    return access(version_2, F_OK) == 0 || access(version_1, F_OK) == 0;
}

static bool is_watched(const struct quotas *quotas, const char *cgroup)
{
    array_each (quota, &quotas->watched)
        if (strcmp(quota->cgroup, cgroup) == 0)
            return true;
    return false;
}

void quotas_find(struct quotas *quotas, const struct record_target *target)
{
    AUTO_FREE char *cgroup =
        target->cgroup ? cgroup_limiting(target->cgroup) : cgroup_of_process(target->pid);
    for (char *slash; cgroup && cgroup_exists(cgroup) && (slash = strrchr(cgroup, '/')); *slash = '\0') {
        struct quota quota = {.read_ns = monotonic_ns()};
        if (is_watched(quotas, cgroup))
            break;
        if (!can_be_limited(cgroup) || !read_throttling(cgroup, &quota.latest))
            continue;
        quota.cgroup = string_copy(cgroup);
        array_push(&quotas->watched, quota);
    }
    array_each (quota, &quotas->watched)
        quota->period_ns = read_period_ns(quota->cgroup);
}

void quotas_begin(struct quotas *quotas, const struct record_target *target)
{
    array_each (quota, &quotas->watched) {
        quota->read_ns = monotonic_ns();
        read_throttling(quota->cgroup, &quota->latest);
    }
    quotas_find(quotas, target);
}

// Periods keep their phase, so most of each needs no reading.
static void expect_refill(struct quota *quota, bool period_ended, int64_t now_ns)
{
    quota->is_settling = period_ended;
    if (period_ended) {
        quota->expected_ns = quota->read_ns + quota->period_ns - STEP_NS;
        quota->doubt_ns = now_ns - quota->read_ns;
    } else if (quota->expected_ns && now_ns > quota->expected_ns + quota->doubt_ns + PATIENCE_NS) {
        quota->expected_ns += quota->period_ns;
    }
}

static void read_quota(struct quota *quota, struct event_sink *sink)
{
    int64_t before_ns = monotonic_ns();
    struct throttling now;
    if (!read_throttling(quota->cgroup, &now)) {
        quota->period_ns = 0;
        return;
    }
    int64_t after_ns = monotonic_ns(), throttled_ns = MAX(now.throttled_ns - quota->latest.throttled_ns, 0);
    if (throttled_ns)
        sink_emit(sink, &(struct event){after_ns, EVENT_REFILL, .core = NO_CORE, .amount = throttled_ns,
                                        .window_us =
                                            MIN(howmany(after_ns - quota->read_ns, NS_PER_US), INT32_MAX)});
    quota->total.periods += MAX(now.periods - quota->latest.periods, 0);
    quota->total.throttled_periods += MAX(now.throttled_periods - quota->latest.throttled_periods, 0);
    quota->total.throttled_ns += throttled_ns;
    expect_refill(quota, now.periods != quota->latest.periods, after_ns);
    quota->latest = now;
    quota->read_ns = before_ns;
}

void quotas_read(struct quotas *quotas, struct event_sink *sink)
{
    array_each (quota, &quotas->watched)
        read_quota(quota, sink);
}

int64_t quotas_next_reading_ns(const struct quotas *quotas)
{
    int64_t next_ns = INT64_MAX;
    array_each (quota, &quotas->watched)
        if (quota->period_ns)
            next_ns =
                MIN(next_ns, MAX(quota->read_ns + STEP_NS, quota->is_settling ? 0 : quota->expected_ns));
    return next_ns;
}

struct throttling quotas_worst(const struct quotas *quotas)
{
    struct throttling worst = {0};
    array_each (quota, &quotas->watched)
        if (!worst.periods || quota->total.throttled_ns > worst.throttled_ns)
            worst = quota->total;
    return worst;
}

void quotas_free(struct quotas *quotas)
{
    array_each (quota, &quotas->watched)
        free(quota->cgroup);
    array_free(&quotas->watched);
}
