// Whole small files, and writes that finish.
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    LARGEST_FILE_BYTES = 256 << 20,
    READ_BYTES = 16 << 10,
};

struct ccviz_error *file_read(const char *path, struct buffer *contents)
{
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return error_errno("cannot open %s", path);
    for (size_t start = contents->size; contents->size - start <= LARGEST_FILE_BYTES;) {
        ssize_t got = read(descriptor, buffer_room(contents, READ_BYTES), READ_BYTES);
        if (got < 0 && errno != EINTR)
            return error_errno("cannot read %s", path);
        buffer_advance(contents, MAX(got, 0));
        if (got == 0)
            return NULL;
    }
    return error_new("%s is larger than %d MiB: is it the right file?", path, LARGEST_FILE_BYTES >> 20);
}

char *file_text(const char *path_format, ...)
{
    AUTO_FREE char *path = FORMATTED(path_format);
    AUTO_BUFFER struct buffer contents = {0};
    AUTO_ERROR struct ccviz_error *error = file_read(path, &contents);
    if (error)
        return NULL;
    if (contents.size && contents.bytes[contents.size - 1] == '\n')
        contents.size--;
    return buffer_steal(&contents);
}

bool write_fully(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(descriptor, (const char *)bytes + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += MAX(wrote, 0);
    }
    return true;
}

// /tmp is often held in memory, which is what the file is there to spare.
const char *temporary_folder(void)
{
    const char *asked = secure_getenv("TMPDIR");
    return asked && *asked ? asked : access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

int temporary_file_open(void)
{
    AUTO_FREE char *path = string_format("%s/ccviz-XXXXXX", temporary_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

bool read_fully_at(int descriptor, void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (!got || (got < 0 && errno != EINTR))
            return false;
        done += MAX(got, 0);
    }
    return true;
}
