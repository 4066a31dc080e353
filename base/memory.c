// Allocation that never returns NULL.
#include "base/memory.h"

#include <ccviz/error.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void (*out_of_memory_handler)(void);

void ccviz_on_out_of_memory(void (*handler)(void))
{
    out_of_memory_handler = handler;
}

void out_of_memory(void)
{
    if (out_of_memory_handler)
        out_of_memory_handler();
    abort();
}

static void *required(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void free_pointer(void *pointer_to_pointer)
{
    void *pointer;
    memcpy(&pointer, pointer_to_pointer, sizeof pointer);
    free(pointer);
}

void close_descriptor(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void *allocate(size_t count, size_t size)
{
    return required(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *old, size_t count, size_t size)
{
    return required(reallocarray(old, MAX(count, 1), MAX(size, 1)));
}

void memory_fault_in(uintptr_t address, size_t size)
{
#ifdef MADV_POPULATE_WRITE
    size_t page = sysconf(_SC_PAGESIZE);
    if (size > 4 * page)
        madvise((void *)(address / page * page), size, MADV_POPULATE_WRITE);
#else
    (void)address, (void)size;
#endif
}

char *string_copy(const char *text)
{
    return required(strdup(text));
}

char *string_copy_part(const char *text, size_t length)
{
    return required(strndup(text, length));
}

char *string_format_list(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        out_of_memory();
    return text;
}

char *string_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    return text;
}
