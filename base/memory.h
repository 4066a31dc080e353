// Allocation that never returns NULL (see ccviz_on_out_of_memory), scope guards and small arithmetic.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h> // MIN, MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CLAMP_TO(value, low, high) MAX(low, MIN(value, high))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define MUST_CHECK __attribute__((warn_unused_result))
#define NEVER_NULL __attribute__((returns_nonnull))

// For hot paths; also for a function that only prefetches, whose calls gcc would drop.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Calls release(&variable) on every way out of the scope: AUTO(map_free) struct map seen = {0};
#define AUTO(release) __attribute__((cleanup(release), unused))
#define AUTO_FREE AUTO(free_pointer)
#define AUTO_CLOSE AUTO(close_descriptor)

// Takes a pointer away from its guard.
#define STEAL(pointer)                   \
    ({                                   \
        __auto_type stolen_ = (pointer); \
        (pointer) = NULL;                \
        stolen_;                         \
    })

void free_pointer(void *pointer_to_pointer);
void close_descriptor(int *descriptor); // and sets it to -1

_Noreturn void out_of_memory(void);

NEVER_NULL void *allocate(size_t count, size_t size); // zeroed
NEVER_NULL void *reallocate(void *old, size_t count, size_t size);
// Spares whoever will fill this memory its page faults. It is only advice, so the memory may be gone by now.
void memory_fault_in(uintptr_t address, size_t size);

NEVER_NULL char *string_copy(const char *text);
NEVER_NULL char *string_copy_part(const char *text, size_t length);
NEVER_NULL char *string_format(const char *format, ...) PRINTF_LIKE(1, 2);
NEVER_NULL char *string_format_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

// The caller's own `format, ...` as a new string.
#define FORMATTED(format)                                     \
    ({                                                        \
        va_list arguments_;                                   \
        va_start(arguments_, format);                         \
        char *text_ = string_format_list(format, arguments_); \
        va_end(arguments_);                                   \
        text_;                                                \
    })
