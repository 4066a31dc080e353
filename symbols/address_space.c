// The executable mappings of processes.
#include "symbols/address_space.h"

enum {
    MOST_REGIONS_OF_A_PROCESS = 1 << 16, // the kernel's default limit, on mappings of all kinds
    MOST_REGIONS = 1 << 23,
};

const struct address_space *address_spaces_find(const struct address_spaces *all, int32_t pid)
{
    uint32_t index = map_get(&all->by_pid, (uint32_t)pid);
    return index == MAP_ABSENT ? NULL : &all->spaces.items[index];
}

static struct address_space *find_or_add(struct address_spaces *all, int32_t pid)
{
    uint32_t index = map_get(&all->by_pid, (uint32_t)pid);
    if (index == MAP_ABSENT) {
        index = all->vacant.count ? all->vacant.items[--all->vacant.count] : all->spaces.count;
        array_extend(&all->spaces, index == all->spaces.count);
        map_put(&all->by_pid, (uint32_t)pid, index);
    }
    return &all->spaces.items[index];
}

void address_spaces_map(struct address_spaces *all, int32_t pid, struct region region)
{
    struct address_space *space = find_or_add(all, pid);
    size_t count = space->regions.count;
    all->changes++;
    if (region.start >= region.end || count >= MOST_REGIONS_OF_A_PROCESS || all->region_count >= MOST_REGIONS)
        return;
    array_reserve(&space->regions, 2);
    struct region *old = space->regions.items, pieces[3];
    size_t first = first_at_least(old, count, end, region.start + 1);
    size_t after = first_at_least(old, count, start, region.end), piece_count = 0;
    if (first < after && old[first].start < region.start) {
        pieces[piece_count] = old[first];
        pieces[piece_count++].end = region.start;
    }
    pieces[piece_count++] = region;
    if (first < after && old[after - 1].end > region.end) {
        struct region rest = old[after - 1];
        rest.file_offset += region.end - rest.start;
        rest.start = region.end;
        pieces[piece_count++] = rest;
    }
    memmove(old + first + piece_count, old + after, (count - after) * sizeof *old);
    memcpy(old + first, pieces, piece_count * sizeof *old);
    space->regions.count = count - (after - first) + piece_count;
    all->region_count = all->region_count - count + space->regions.count;
}

void address_spaces_copy(struct address_spaces *all, int32_t from_pid, int32_t to_pid)
{
    address_spaces_forget(all, to_pid);
    struct address_space *to = find_or_add(all, to_pid);
    const struct address_space *from = address_spaces_find(all, from_pid);
    if (!from || !from->regions.count || all->region_count >= MOST_REGIONS)
        return;
    memcpy(array_extend(&to->regions, from->regions.count), from->regions.items,
           from->regions.count * sizeof *from->regions.items);
    all->region_count += from->regions.count;
}

void address_spaces_forget(struct address_spaces *all, int32_t pid)
{
    uint32_t index = map_get(&all->by_pid, (uint32_t)pid);
    all->changes++;
    if (index == MAP_ABSENT)
        return;
    all->region_count -= all->spaces.items[index].regions.count;
    array_free(&all->spaces.items[index].regions);
    array_push(&all->vacant, index);
    map_put(&all->by_pid, (uint32_t)pid, MAP_ABSENT);
}

void address_spaces_free(struct address_spaces *all)
{
    array_each (space, &all->spaces)
        array_free(&space->regions);
    array_free(&all->spaces);
    array_free(&all->vacant);
    map_free(&all->by_pid);
}

const struct region *address_space_region(const struct address_space *space, uint64_t address)
{
    if (!space)
        return NULL;
    size_t after = first_at_least(space->regions.items, space->regions.count, start, address + 1);
    return after && address < space->regions.items[after - 1].end ? &space->regions.items[after - 1] : NULL;
}
