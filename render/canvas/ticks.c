// Round times for an axis.
#include "render/canvas/ticks.h"
#include "base/memory.h"
#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    LEAST_TICK_SPACE = 80,
    LABEL_LETTER_WIDTH = 7,
};

// In the largest unit that the range reaches, with as many decimals as the step needs.
static int label_tick(struct tick *tick, int64_t end_ns, int64_t step_ns)
{
    static const char *const names[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    int64_t unit_ns = 1;
    for (; unit + 1 < COUNT_OF(names) && end_ns >= unit_ns * 1000; unit++)
        unit_ns *= 1000;
    int decimals = 0;
    int64_t place_ns = unit_ns;
    for (; step_ns % place_ns; place_ns /= 10)
        decimals++;
    if (!tick->time_ns)
        return snprintf(tick->label, sizeof tick->label, "0");
    return snprintf(tick->label, sizeof tick->label, "%" PRId64 "%s%.*" PRId64 " %s", tick->time_ns / unit_ns,
                    decimals ? "." : "", decimals, tick->time_ns % unit_ns / place_ns, names[unit]);
}

size_t timeline_ticks(int64_t start_ns, int64_t end_ns, double width, struct tick *ticks, size_t capacity)
{
    int64_t span_ns = end_ns - start_ns, step_ns = 1;
    for (int turn = 0; step_ns < span_ns && step_ns < INT64_MAX / 8; turn++) { // 1, 2, 5, 10, …
        double space = width * (double)step_ns / (double)span_ns;
        if (space >= LEAST_TICK_SPACE &&
            space >= LABEL_LETTER_WIDTH * (3 + label_tick(&(struct tick){end_ns}, end_ns, step_ns)))
            break;
        step_ns = turn % 3 == 1 ? step_ns / 2 * 5 : step_ns * 2;
    }
    size_t count = 0;
    for (int64_t time_ns = (start_ns + step_ns - 1) / step_ns * step_ns;
         time_ns <= end_ns && count < capacity; time_ns += step_ns) {
        ticks[count].time_ns = time_ns;
        label_tick(&ticks[count++], end_ns, step_ns);
    }
    return count;
}
