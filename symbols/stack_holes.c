// Fills the holes in a live thread's stack.
#include "symbols/stack_holes.h"

#include <sys/uio.h>
#include <unistd.h>

enum {
    MOST_PAGES = 16, // no copy is larger
    MOST_HOLES = 1 << 16,
};

void stack_hole_fill(struct map *filled, int32_t pid, uint64_t start, uint64_t end)
{
    uint64_t page_bytes = sysconf(_SC_PAGESIZE), key = hash_mix(start, pid);
    if (start % page_bytes || filled->count >= MOST_HOLES || map_get(filled, key) != MAP_ABSENT)
        return;
    map_put(filled, key, true);
    struct iovec pages[MOST_PAGES];
    size_t count = 0;
    for (uint64_t page = start; page < end && count < MOST_PAGES; page += page_bytes)
        pages[count++] = (struct iovec){(void *)(uintptr_t)page, 1};
    char ignored[MOST_PAGES];
    // Where that is not permitted, the stacks stay truncated and are counted as such.
    process_vm_readv(pid, &(struct iovec){ignored, count}, 1, pages, count, 0);
}
