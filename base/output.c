// An output file that appears whole or not at all.
#include "base/output.h"

#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int create_temporary(struct output *output, mode_t mode)
{
    char *path = string_format("%s.%d-%x.tmp", output->path, getpid(), (unsigned)monotonic_ns());
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        free(path);
    else
        output->temporary_path = path;
    return descriptor;
}

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

// Renaming over /dev/null or a pipe would destroy it. But another user's pipe may have been planted there.
static bool is_written_in_place(const char *path)
{
    struct stat existing;
    return lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode) && !S_ISLNK(existing.st_mode) &&
           (!S_ISFIFO(existing.st_mode) || existing.st_uid == 0 || existing.st_uid == geteuid());
}

static int open_destination(struct output *output, mode_t mode)
{
    if (is_standard_output(output->path))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    if (is_written_in_place(output->path))
        return open(output->path, O_WRONLY | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    return create_temporary(output, mode);
}

struct ccviz_error *output_open(struct output *output, const char *path, mode_t mode)
{
    *output = (struct output){.path = string_copy(path)};
    int descriptor = open_destination(output, mode);
    if (descriptor < 0)
        return error_new("cannot write %s: %s; choose another place with -o", path, strerror(errno));
    output->stream = fdopen(descriptor, "w");
    if (!output->stream)
        out_of_memory();
    return NULL;
}

struct ccviz_error *output_commit(struct output *output)
{
    bool failed = ferror(output->stream);
    failed |= fclose(STEAL(output->stream)) != 0;
    if (failed && errno == EPIPE) // a reader that has had enough, as `head` does, is no failure
        return NULL;
    if (failed && is_standard_output(output->path))
        return error_errno("cannot write to standard output");
    if (failed || (output->temporary_path && rename(output->temporary_path, output->path) < 0))
        return error_new("cannot write %s: %s; make room, or choose another place with -o", output->path,
                         strerror(errno));
    free(STEAL(output->temporary_path));
    return NULL;
}

void output_close(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary_path)
        unlink(output->temporary_path);
    free(output->temporary_path);
    free(output->path);
    *output = (struct output){0};
}

struct ccviz_error *output_save(const char *path, const struct buffer *contents)
{
    AUTO_OUTPUT struct output output = {0};
    TRY(output_open(&output, path, 0666));
    fwrite(buffer_string(contents), 1, contents->size, output.stream);
    return output_commit(&output);
}
