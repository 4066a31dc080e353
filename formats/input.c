// A trace's bytes, mapped from its file.
#include "formats/input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct ccviz_error *input_open(struct input *input, const char *path)
{
    *input = (struct input){.name = path};
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) < 0)
        return error_errno("cannot open %s", path);
    void *bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return error_errno("cannot read %s", path);
    input->bytes = bytes;
    input->size = status.st_size;
    return NULL;
}

void input_release(const struct input *input, const uint8_t *from, size_t size)
{
    size_t page = sysconf(_SC_PAGESIZE), start = (from - input->bytes) / page * page;
    madvise((void *)(input->bytes + start), from - input->bytes + size - start, MADV_DONTNEED);
}

void input_close(struct input *input)
{
    if (input->bytes)
        munmap((void *)input->bytes, input->size);
    *input = (struct input){0};
}
