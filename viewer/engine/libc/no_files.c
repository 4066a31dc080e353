// The engine has no files, so what would be spilled stays in its memory.
#include "base/file.h"

#include <errno.h>

int temporary_file_open(void)
{
    errno = ENOENT;
    return -1;
}

bool write_fully(int descriptor, const void *bytes, size_t size)
{
    (void)descriptor, (void)bytes, (void)size;
    errno = EBADF;
    return false;
}

bool read_fully_at(int descriptor, void *bytes, size_t size, uint64_t offset)
{
    (void)descriptor, (void)bytes, (void)size, (void)offset;
    errno = EBADF;
    return false;
}
