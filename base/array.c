// Growable arrays of any type.
#include "base/array.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    LARGE_ARRAY_BYTES = 2 * HUGE_PAGE_BYTES,
    ALLOCATOR_HEADER_BYTES = 64,
};

// Faulting a large array in 4 kB at a time would cost as much as filling it. The kernel keeps huge pages
// whole when it moves a block whose size is a multiple of theirs.
static void *grow_in_huge_pages(void *items, size_t *capacity, size_t item_size)
{
    size_t size = (*capacity * item_size + ALLOCATOR_HEADER_BYTES) | (HUGE_PAGE_BYTES - 1);
    size -= ALLOCATOR_HEADER_BYTES - 1;
    *capacity = size / item_size;
    items = reallocate(items, size, 1);
    uintptr_t page = sysconf(_SC_PAGESIZE), start = (uintptr_t)items / page * page;
    madvise((void *)start, (uintptr_t)items + size - start, MADV_HUGEPAGE);
    return items;
}

void *array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size)
{
    size_t needed;
    if (__builtin_add_overflow(count, more, &needed) || needed > PTRDIFF_MAX / 2 / item_size)
        out_of_memory();
    *capacity = MAX(MAX(needed, 8), *capacity + *capacity / 2);
    if (*capacity * item_size >= LARGE_ARRAY_BYTES)
        return grow_in_huge_pages(items, capacity, item_size);
    return reallocate(items, *capacity, item_size);
}

void array_free(void *array)
{
    free_pointer(array);
    memset(array, 0, sizeof(ARRAY(void)));
}
