// Adds up time by occupant, and keeps as many shares as can be seen.
#include "analyzer/model/shares.h"

struct share_sums share_sums_new(const struct model *model)
{
    size_t count = model->threads.count;
    return (struct share_sums){allocate(count, sizeof(int64_t)), allocate(count, sizeof(bool)),
                               allocate(count + 1, sizeof(uint32_t))};
}

void share_sums_clear(struct share_sums *sums)
{
    for (size_t i = 0; i < sums->present_count; i++) {
        sums->ns[sums->present[i]] = 0;
        sums->stands_for_many[sums->present[i]] = false;
    }
    sums->present_count = 0;
}

void share_sums_free(struct share_sums *sums)
{
    free(sums->ns);
    free(sums->stands_for_many);
    free(sums->present);
}

void shares_sort(struct share *shares, size_t count)
{
    for (size_t sorted = 1; sorted < count; sorted++) {
        struct share share = shares[sorted];
        size_t place = sorted;
        for (; place && shares[place - 1].occupant > share.occupant; place--)
            shares[place] = shares[place - 1];
        shares[place] = share;
    }
}

void share_sums_take(struct share_sums *sums, const bool *chosen, unsigned parts, share_array *shares)
{
    int64_t total_ns = 0;
    for (size_t i = 0; i < sums->present_count; i++)
        total_ns += sums->ns[sums->present[i]];
    int64_t part_ns = sums->present_count > parts ? total_ns / MAX(parts, 1) + 1 : 0;
    array_reserve(shares, MIN(sums->present_count, parts + FIRST_THREAD + 2));
    struct share *taken = shares->items + shares->count;
    struct share crowds[2] = {0}; // of the threads not chosen, and of the chosen
    size_t count = 0;
    for (size_t i = 0; i < sums->present_count; i++) {
        uint32_t occupant = sums->present[i];
        struct share share = {occupant, sums->stands_for_many[occupant], .ns = sums->ns[occupant]};
        sums->ns[occupant] = 0;
        sums->stands_for_many[occupant] = false;
        if (share.ns >= part_ns || occupant < FIRST_THREAD) {
            taken[count++] = share;
            continue;
        }
        // Whoever tips a crowd over one part stands for it: the longer a thread ran, the likelier that is.
        struct share *crowd = &crowds[chosen[occupant]];
        *crowd = (struct share){occupant, true, .ns = crowd->ns + share.ns};
        if (crowd->ns >= part_ns) {
            taken[count++] = *crowd;
            crowd->ns = 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(crowds); i++)
        if (crowds[i].ns)
            taken[count++] = crowds[i];
    shares->count += count;
    sums->present_count = 0;
}
