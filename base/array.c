// Growable arrays of any type.
#include "base/array.h"

void *array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size)
{
    size_t needed;
    if (__builtin_add_overflow(count, more, &needed))
        out_of_memory();
    *capacity = MAX(MAX(needed, 8), *capacity + *capacity / 2);
    return reallocate(items, *capacity, item_size);
}

void array_free(void *array)
{
    free_pointer(array);
    memset(array, 0, sizeof(ARRAY(void)));
}
