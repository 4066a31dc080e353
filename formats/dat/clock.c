// A guest's time stamps on its host's clock.
#include "formats/dat/clock.h"

#include "base/bounds.h"

static int compare_shifts(const void *a, const void *b)
{
    return COMPARE(((const struct time_shift *)a)->time, ((const struct time_shift *)b)->time);
}

void dat_clock_read_shifts(struct dat_clock *clock, struct cursor *option)
{
    dat_clock_free(clock);
    cursor_skip(option, sizeof(uint64_t)); // the host trace's id
    clock->interpolates = cursor_u32(option) & 1;
    for (uint32_t cores = cursor_u32(option);
         clock->shifts.count < MIN(cores, MAX_CORES) && !option->overran;) {
        uint64_t size = cursor_u32(option) * (uint64_t)sizeof(uint64_t);
        struct cursor times = cursor_take(option, size), offsets = cursor_take(option, size),
                      scalings = cursor_take(option, size);
        time_shifts *shifts = array_extend(&clock->shifts, 1);
        while (cursor_left(&scalings) && !option->overran)
            array_push(shifts,
                       {(int64_t)cursor_u64(&times), (int64_t)cursor_u64(&offsets), cursor_u64(&scalings)});
    }
    array_each (shifts, &clock->shifts) {
        array_each (shift, shifts)
            shift->fraction_bits = cursor_left(option) ? cursor_u64(option) % 128 : 0;
        array_sort(shifts, compare_shifts);
    }
}

uint64_t dat_clock_shift(const struct dat_clock *clock, unsigned core, uint64_t stamp)
{
    const time_shifts *shifts = &clock->shifts.items[core];
    if (shifts->count < 2)
        return stamp + (shifts->count ? shifts->items[0].offset : 0);
    // The pair around the stamp, or the nearest pair where it is beyond them all.
    size_t after = first_at_least(shifts->items, shifts->count, time, (__int128)(int64_t)stamp + 1);
    const struct time_shift *from = &shifts->items[CLAMP_TO(after, 1, shifts->count - 1) - 1], *to = from + 1;
    __int128 offset = from->offset, span = (__int128)to->time - from->time;
    if (clock->interpolates && span) {
        __int128 elapsed = (int64_t)(stamp - from->time),
                 drift = (int64_t)((uint64_t)to->offset - from->offset);
        offset += (elapsed * drift + span / 2) / span;
    }
    return (uint64_t)((__uint128_t)stamp * from->scaling >> from->fraction_bits) + (uint64_t)offset;
}

void dat_clock_free(struct dat_clock *clock)
{
    array_each (shifts, &clock->shifts)
        array_free(shifts);
    array_free(&clock->shifts);
}
