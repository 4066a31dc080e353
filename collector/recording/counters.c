// The kernel's own counts over a recording.
#include "collector/recording/counters.h"

#include "base/file.h"
#include "base/units.h"
#include "collector/kernel_files.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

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

void counters_begin(struct counters *counters, const struct record_target *target)
{
    counters->begun = machine_read();
    quotas_begin(&counters->quotas, target);
}

void counters_end(struct counters *counters, struct event_sink *sink)
{
    struct machine_reading now = machine_read();
    for (int count = 0; count < MACHINE_COUNTS; count++)
        counters->total.of[count] += MAX(now.of[count] - counters->begun.of[count], 0);
    quotas_read(&counters->quotas, sink);
}

struct machine_counters counters_total(const struct counters *counters)
{
    const int64_t *total = counters->total.of, tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);
    struct throttling worst = quotas_worst(&counters->quotas);
    bool has_quota = worst.periods, has_ticks = total[TICKS_ALL];
    return (struct machine_counters){
        .quota_periods = {has_quota, worst.periods},
        .throttled_periods = {has_quota, worst.throttled_periods},
        .throttled_ns = {has_quota, worst.throttled_ns},
        .steal_ns = {has_ticks, total[TICKS_STEAL] * tick_ns},
        .interrupt_ns = {has_ticks, total[TICKS_INTERRUPT] * tick_ns},
    };
}
