// Anonymous shared mappings.
#include "base/shared_memory.h"

#include <sys/mman.h>

void *shared_memory_new(size_t size_bytes)
{
    void *memory =
        mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void shared_memory_free(void *memory, size_t size_bytes)
{
    munmap(memory, size_bytes);
}
