// Adds up time by occupant, and keeps as many shares as can be seen.
#include "analyzer/cores/shares.h"

void mixer_init(struct mixer *mixer, const struct model *model)
{
    size_t count = model->threads.count;
    *mixer = (struct mixer){allocate(count, sizeof(int64_t)), allocate(count, sizeof(bool)),
                            allocate(count + 1, sizeof(uint32_t))};
}

void mixer_free(struct mixer *mixer)
{
    free(mixer->ns);
    free(mixer->stands_for_many);
    free(mixer->present);
}

static void insert_sorted(struct share *shares, size_t count, struct share share)
{
    for (; count && shares[count - 1].occupant > share.occupant; count--)
        shares[count] = shares[count - 1];
    shares[count] = share;
}

void mixer_pour(struct mixer *mixer, const bool *chosen, unsigned parts, share_array *shares)
{
    int64_t total_ns = 0;
    for (size_t i = 0; i < mixer->present_count; i++)
        total_ns += mixer->ns[mixer->present[i]];
    int64_t part_ns = mixer->present_count > parts ? total_ns / MAX(parts, 1) + 1 : 0;
    array_reserve(shares, MIN(mixer->present_count, parts + FIRST_THREAD + 2));
    struct share *poured = shares->items + shares->count;
    struct share crowds[2] = {0}; // of the threads not chosen, and of the chosen
    size_t count = 0;
    for (size_t i = 0; i < mixer->present_count; i++) {
        uint32_t occupant = mixer->present[i];
        struct share share = {occupant, mixer->stands_for_many[occupant], mixer->ns[occupant]};
        mixer->ns[occupant] = 0;
        mixer->stands_for_many[occupant] = false;
        if (share.ns >= part_ns || occupant < FIRST_THREAD) {
            insert_sorted(poured, count++, share);
            continue;
        }
        // Whoever tips a crowd over one part stands for it: the longer a thread ran, the likelier that is.
        struct share *crowd = &crowds[chosen[occupant]];
        *crowd = (struct share){occupant, true, crowd->ns + share.ns};
        if (crowd->ns >= part_ns) {
            insert_sorted(poured, count++, *crowd);
            crowd->ns = 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(crowds); i++)
        if (crowds[i].ns)
            insert_sorted(poured, count++, crowds[i]);
    shares->count += count;
    mixer->present_count = 0;
}
