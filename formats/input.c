// A trace's bytes, from a file or a stream.
#include "formats/input.h"

#include "base/file.h"
#include "formats/guarded_map.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_BYTES = 256 << 10,
    IN_MEMORY_BYTES = 8 << 20,
};

static struct ccviz_error *map_file(struct input *input, const char *name, int descriptor, size_t size)
{
    const uint8_t *bytes = guarded_map(descriptor, size);
    if (!bytes)
        return error_errno("cannot map %s into memory", name);
    *input = (struct input){name, bytes, size, .mapped = true, fcntl(descriptor, F_DUPFD_CLOEXEC, 0)};
    return NULL;
}

static struct ccviz_error *read_stream(struct input *input, const char *name, int descriptor)
{
    AUTO_INPUT_MAKER struct input_maker maker = {0};
    for (ssize_t got; (got = read(descriptor, buffer_room(&maker.pending, READ_BYTES), READ_BYTES));) {
        if (got < 0 && errno != EINTR)
            return error_errno("cannot read %s", name);
        buffer_advance(&maker.pending, MAX(got, 0));
        TRY(error_within(input_maker_drain(&maker), "%s", name));
    }
    return input_maker_finish(&maker, name, input);
}

static struct ccviz_error *cannot_open(const char *path)
{
    int cause = errno;
    if (cause == ENOENT)
        return error_new("cannot open %s: there is no such file; name a trace, or record one with "
                         "`ccviz record -- COMMAND`",
                         path);
    if (cause == EACCES)
        return error_new("cannot open %s: permission denied; a trace recorded with sudo is private to root "
                         "until `sudo chown $USER %s`",
                         path, path);
    return error_errno("cannot open %s", path);
}

struct ccviz_error *input_open(struct input *input, const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "standard input" : path;
    *input = (struct input){0};
    AUTO_CLOSE int descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) < 0)
        return cannot_open(name);
    if (S_ISDIR(status.st_mode))
        return error_new("%s is a directory; name the trace file in it", name);
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        return error_new("%s is a %s; name a trace file, or pipe one in", name,
                         isatty(descriptor) ? "terminal" : "device");
    // The kernel's own files claim a size of zero, and a shell may have read some of standard input.
    if (S_ISREG(status.st_mode) && status.st_size && lseek(descriptor, 0, SEEK_CUR) == 0) {
        AUTO_ERROR struct ccviz_error *error = map_file(input, name, descriptor, status.st_size);
        if (!error || errno != ENODEV)
            return STEAL(error);
    }
    return read_stream(input, name, descriptor);
}

const uint8_t *input_fetch(const struct input *input, const uint8_t *from, size_t size, struct buffer *room)
{
    buffer_clear(room);
    uint8_t *copy = input->mapped ? (uint8_t *)buffer_room(room, size) : NULL;
    return copy && read_fully_at(input->descriptor, copy, size, from - input->bytes) ? copy : from;
}

void input_release(const struct input *input, const uint8_t *from, size_t size)
{
    if (!input->mapped)
        return;
    size_t page = sysconf(_SC_PAGESIZE), start = (from - input->bytes) / page * page;
    madvise((void *)(input->bytes + start), from - input->bytes + size - start, MADV_DONTNEED);
}

struct ccviz_error *input_check(const struct input *input)
{
    if (input->mapped && guarded_map_failed(input->bytes))
        return error_new("it shrank or became unreadable while it was being read; wait until it is written, "
                         "or read a copy");
    return NULL;
}

void input_close(struct input *input)
{
    if (input->mapped) {
        guarded_unmap(input->bytes, input->size);
        close_descriptor(&input->descriptor);
    } else {
        free((void *)input->bytes);
    }
    *input = (struct input){0};
}

static struct ccviz_error *write_pending(struct input_maker *maker)
{
    if (!maker->has_file) {
        maker->descriptor = temporary_file_open();
        maker->has_file = maker->descriptor >= 0;
    }
    if (!maker->has_file || !write_fully(maker->descriptor, maker->pending.bytes, maker->pending.size))
        return error_errno("it needs a temporary file in %s (TMPDIR names another place)",
                           temporary_folder());
    buffer_clear(&maker->pending);
    return NULL;
}

struct ccviz_error *input_maker_drain(struct input_maker *maker)
{
    return maker->pending.size < (maker->has_file ? READ_BYTES : IN_MEMORY_BYTES) ? NULL
                                                                                  : write_pending(maker);
}

struct ccviz_error *input_maker_finish(struct input_maker *maker, const char *name, struct input *input)
{
    if (!maker->has_file) {
        size_t size = maker->pending.size;
        *input = (struct input){name, reallocate(buffer_steal(&maker->pending), MAX(size, 1), 1), size};
        return NULL;
    }
    TRY(write_pending(maker));
    buffer_free(&maker->pending);
    return map_file(input, name, maker->descriptor, lseek(maker->descriptor, 0, SEEK_CUR));
}

void input_maker_free(struct input_maker *maker)
{
    buffer_free(&maker->pending);
    if (maker->has_file)
        close(maker->descriptor);
    maker->has_file = false;
}
