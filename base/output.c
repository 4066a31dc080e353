// An output file that appears whole or not at all.
#include "base/output.h"

#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NO_DESCRIPTOR = -1
};

// The descriptor that a path stands for.
static int descriptor_named(const char *path)
{
    static const char *const standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t i = 0; i < COUNT_OF(standard); i++)
        if (strcmp(path, standard[i]) == 0)
            return (int)i;
    if (!starts_with(path, "/dev/fd/") && !starts_with(path, "/proc/self/fd/"))
        return strcmp(path, "-") == 0 ? STDOUT_FILENO : NO_DESCRIPTOR;
    char *end;
    const char *digits = strrchr(path, '/') + 1;
    long number = strtol(digits, &end, 10);
    return end > digits && !*end && number >= 0 && number <= INT_MAX ? (int)number : NO_DESCRIPTOR;
}

// Another user's link or pipe may have been planted there.
static bool is_trusted(const struct stat *file)
{
    return file->st_uid == 0 || file->st_uid == geteuid();
}

// NULL where it is no link to follow, or one of /proc's, whose text is no path.
static char *link_target(const char *path)
{
    struct stat file;
    char target[PATH_MAX] = "";
    if (descriptor_named(path) != NO_DESCRIPTOR || lstat(path, &file) < 0 || !is_trusted(&file) ||
        readlink(path, target, sizeof target - 1) < 0)
        return NULL;
    AUTO_FREE char *folder = string_copy(path);
    AUTO_FREE char *next =
        *target == '/' ? string_copy(target) : string_format("%s/%s", dirname(folder), target);
    return lstat(next, &file) < 0 && stat(path, &file) == 0 ? NULL : STEAL(next);
}

static char *follow_links(const char *path)
{
    char *place = string_copy(path), *next;
    for (int hops = 0; hops < MAXSYMLINKS && (next = link_target(place)); hops++) {
        free(place);
        place = next;
    }
    return place;
}

// Renaming over it would destroy it.
static bool is_device_or_pipe(const char *place)
{
    struct stat file;
    if (lstat(place, &file) < 0 || (S_ISLNK(file.st_mode) && (!is_trusted(&file) || stat(place, &file) < 0)))
        return false;
    return !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode) && (!S_ISFIFO(file.st_mode) || is_trusted(&file));
}

bool output_is_stream(const char *path)
{
    AUTO_FREE char *place = follow_links(path);
    return descriptor_named(place) != NO_DESCRIPTOR || is_device_or_pipe(place);
}

static char *temporary_name(const struct output *output)
{
    return string_format("%s.%d-%x.tmp", output->place, getpid(), (unsigned)monotonic_ns());
}

static char *_Atomic unfinished_path;

static void remove_unfinished_and_die(int number)
{
    const char *path = unfinished_path;
    if (path)
        unlink(path);
    raise(number);
}

// A program that handles one of these signals leaves by way of output_close.
static int create_named(struct output *output, mode_t mode)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction now;
        if (sigaction(fatal[i], NULL, &now) == 0 && now.sa_handler == SIG_DFL)
            sigaction(fatal[i],
                      &(struct sigaction){.sa_handler = remove_unfinished_and_die, .sa_flags = SA_RESETHAND},
                      NULL);
    }
    unfinished_path = output->temporary_path = temporary_name(output);
    return open(output->temporary_path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static void forget_temporary(struct output *output)
{
    char *expected = output->temporary_path;
    atomic_compare_exchange_strong(&unfinished_path, &expected, NULL);
    free(STEAL(output->temporary_path));
}

// A nameless file goes with the process, however that ends. It gets its name through /proc.
static int create(struct output *output, mode_t mode)
{
    struct stat file;
    if (lstat(output->place, &file) == 0 && S_ISDIR(file.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    AUTO_FREE char *folder = string_copy(output->place);
    int descriptor =
        access("/proc/self/fd", X_OK) ? -1 : open(dirname(folder), O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
    return descriptor < 0 ? create_named(output, mode) : descriptor;
}

static struct ccviz_error *start_stream(struct output *output, int descriptor)
{
    output->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (output->stream)
        return NULL;
    struct ccviz_error *error =
        error_new("cannot write %s: %s; choose another place with -o", output->path, strerror(errno));
    close_descriptor(&descriptor);
    return error;
}

struct ccviz_error *output_open_exactly(struct output *output, const char *path, mode_t mode)
{
    *output = (struct output){.path = string_copy(path), .place = string_copy(path)};
    return start_stream(output, create(output, mode));
}

struct ccviz_error *output_open(struct output *output, const char *path, mode_t mode)
{
    *output = (struct output){.path = string_copy(path)};
    AUTO_FREE char *place = follow_links(path);
    if (descriptor_named(place) != NO_DESCRIPTOR)
        return start_stream(output, fcntl(descriptor_named(place), F_DUPFD_CLOEXEC, 0));
    if (is_device_or_pipe(place))
        return start_stream(output, open(place, O_WRONLY | O_NOCTTY | O_CLOEXEC));
    output->place = STEAL(place);
    return start_stream(output, create(output, mode));
}

// A link cannot replace a file, so a nameless one takes a name for a moment, in which no signal may come.
static bool put_in_place(struct output *output, int descriptor)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    AUTO_FREE char *nameless = string_format("/proc/self/fd/%d", descriptor);
    AUTO_FREE char *name =
        output->temporary_path ? string_copy(output->temporary_path) : temporary_name(output);
    bool is_named =
        output->temporary_path || linkat(AT_FDCWD, nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    bool is_placed = is_named && rename(name, output->place) == 0;
    int cause = errno;
    if (is_named && !is_placed)
        unlink(name);
    forget_temporary(output);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return is_placed;
}

struct ccviz_error *output_commit(struct output *output)
{
    AUTO_CLOSE int descriptor = output->place ? fcntl(fileno(output->stream), F_DUPFD_CLOEXEC, 0) : -1;
    bool failed = ferror(output->stream);
    failed |= fclose(STEAL(output->stream)) != 0;
    if (failed && errno == EPIPE) // a reader that has had enough, as `head` does, is no failure
        return NULL;
    if (failed && descriptor_named(output->path) == STDOUT_FILENO)
        return error_errno("cannot write to standard output");
    if (failed || (output->place && !put_in_place(output, descriptor)))
        return error_new("cannot write %s: %s; make room, or choose another place with -o", output->path,
                         strerror(errno));
    return NULL;
}

void output_close(struct output *output)
{
    if (output->stream)
        fclose(output->stream);
    if (output->temporary_path)
        unlink(output->temporary_path);
    forget_temporary(output);
    free(output->place);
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
