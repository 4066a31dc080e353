// Growable arrays of any type.
#include "base/array.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LARGE_ARRAY_BYTES = 4 << 20
};

void *array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size)
{
    size_t needed;
    if (__builtin_add_overflow(count, more, &needed))
        out_of_memory();
    *capacity = MAX(MAX(needed, 8), *capacity + *capacity / 2);
    items = reallocate(items, *capacity, item_size);
    if (*capacity * item_size >=
        LARGE_ARRAY_BYTES) { // faulting it in 4 kB at a time would cost as much as filling it
        uintptr_t page = sysconf(_SC_PAGESIZE), start = (uintptr_t)items / page * page;
        madvise((void *)start, (uintptr_t)items + *capacity * item_size - start, MADV_HUGEPAGE);
    }
    return items;
}

void array_free(void *array)
{
    free_pointer(array);
    memset(array, 0, sizeof(ARRAY(void)));
}
