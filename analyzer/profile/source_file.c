// Finds, on this machine, a source file that a trace names.
#include "analyzer/profile/source_file.h"

#include "base/file.h"

#include <sys/stat.h>

enum {
    LARGEST_SOURCE_BYTES = 64 << 20
};

// The path is the trace's word, so it may name anything: a pipe, a device, or a file of /proc, whose size is
// 0.
static char *try_path(const char *path, const struct source_access *access, struct buffer *contents)
{
    AUTO_FREE char *real_path = realpath(path, NULL);
    struct stat status;
    if (!real_path || stat(real_path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size ||
        status.st_size > LARGEST_SOURCE_BYTES)
        return NULL;
    if (access->may_read && !access->may_read(access->context, real_path))
        return NULL;
    buffer_clear(contents);
    AUTO_ERROR struct ccviz_error *error = file_read(real_path, contents);
    return error || memchr(contents->bytes, '\0', contents->size) ? NULL : STEAL(real_path);
}

static char *try_directory(const char *directory, const char *recorded_path,
                           const struct source_access *access, struct buffer *contents)
{
    for (const char *end = recorded_path; end; end = strchr(end, '/')) {
        end += strspn(end, "/");
        AUTO_FREE char *path = string_format("%s/%s", directory, end);
        char *found = try_path(path, access, contents);
        if (found)
            return found;
    }
    return NULL;
}

char *source_file_read(const char *recorded_path, const struct source_access *access, struct buffer *contents)
{
    char *found = NULL;
    for (size_t i = 0; !found && i < access->directories.count; i++)
        found = try_directory(access->directories.items[i], recorded_path, access, contents);
    return found ?: try_path(recorded_path, access, contents) ?: try_directory(".", recorded_path, access, contents);
}
