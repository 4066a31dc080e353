// The corrections that a trace.dat asks for, from a page's time stamps to nanoseconds.
#pragma once

#include "base/array.h"
#include "base/cursor.h"

// From `time` on, a guest's stamp becomes (stamp × scaling >> fraction_bits) + offset on its host's clock.
struct time_shift {
    int64_t time, offset;
    uint64_t scaling, fraction_bits;
};

typedef ARRAY(struct time_shift) time_shifts;

// All zeros corrects nothing.
struct dat_clock {
    ARRAY(time_shifts) shifts; // by core
    bool interpolates;
    uint32_t tsc_multiplier, tsc_shift;
    uint64_t offset_ns; // wraps, so it may be negative
};

void dat_clock_read_shifts(struct dat_clock *clock, struct cursor *option);
void dat_clock_free(struct dat_clock *clock);

uint64_t dat_clock_shift(const struct dat_clock *clock, unsigned core, uint64_t stamp);

static inline bool dat_clock_corrects(const struct dat_clock *clock)
{
    return clock->shifts.count || clock->tsc_multiplier || clock->offset_ns;
}

static inline int64_t dat_clock_ns(const struct dat_clock *clock, unsigned core, uint64_t stamp)
{
    if (core < clock->shifts.count)
        stamp = dat_clock_shift(clock, core, stamp);
    if (clock->tsc_multiplier)
        stamp = (__uint128_t)stamp * clock->tsc_multiplier >> clock->tsc_shift % 128;
    return (int64_t)(stamp + clock->offset_ns);
}
