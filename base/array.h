// Growable arrays of any type. All zeros is an empty array; growing one moves its items.
#pragma once

#include "base/memory.h"

#include <string.h>

#define ARRAY(type)      \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define AUTO_ARRAY AUTO(array_free)

// Makes room for `more` items beyond the count.
#define array_reserve(array, more)                                                                        \
    ((array)->capacity - (array)->count >= (size_t)(more) && (array)->items                               \
         ? (void)0                                                                                        \
         : (void)((array)->items = array_grow((array)->items, &(array)->capacity, (array)->count, (more), \
                                              sizeof *(array)->items)))

#define array_push(array, ...)                             \
    do {                                                   \
        __typeof__(*(array)->items) pushed_ = __VA_ARGS__; \
        array_reserve(array, 1);                           \
        (array)->items[(array)->count++] = pushed_;        \
    } while (0)

// Adds `more` zeroed items and gives the first.
#define array_extend(array, more)                             \
    ({                                                        \
        size_t more_ = (more);                                \
        array_reserve(array, more_);                          \
        __auto_type added_ = (array)->items + (array)->count; \
        memset(added_, 0, more_ * sizeof *added_);            \
        (array)->count += more_;                              \
        added_;                                               \
    })

#define array_append(array, added, more)                                                        \
    do {                                                                                        \
        size_t appended_ = (more);                                                              \
        array_reserve(array, appended_);                                                        \
        if (appended_)                                                                          \
            memcpy((array)->items + (array)->count, added, appended_ * sizeof *(array)->items); \
        (array)->count += appended_;                                                            \
    } while (0)

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_each(item, array)                                                                              \
    for (__typeof__(*(array)->items) *item = (array)->items; item && item < (array)->items + (array)->count; \
         item++)

#define array_sort(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

// The index of the first of `count` sorted items whose `field` is at least `key`; `count` if none is.
#define first_at_least(items, count, field, key)        \
    ({                                                  \
        size_t low_ = 0, high_ = (count);               \
        while (low_ < high_) {                          \
            size_t middle_ = low_ + (high_ - low_) / 2; \
            if ((items)[middle_].field < (key))         \
                low_ = middle_ + 1;                     \
            else                                        \
                high_ = middle_;                        \
        }                                               \
        low_;                                           \
    })

NEVER_NULL void *array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size);
void array_free(void *array); // takes any ARRAY, and leaves it empty
