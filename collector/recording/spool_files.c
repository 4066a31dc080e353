// The names and locks of spools on disk.
#include "collector/recording/spool_files.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define SPOOL_SUFFIX ".spool-"

int spool_file_create(const char *trace_path, char **path)
{
    *path = string_format("%s" SPOOL_SUFFIX "XXXXXX", trace_path);
    int descriptor = mkostemp(*path, O_CLOEXEC);
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX);
    return descriptor;
}

int spool_file_open(const char *path)
{
    struct stat file;
    int descriptor = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return -1;
    errno = EINVAL;
    if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 1 &&
        (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK))
        return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

static int by_age(const void *left, const void *right)
{
    struct stat a = {0}, b = {0};
    lstat(*(char *const *)left, &a);
    lstat(*(char *const *)right, &b);
    return COMPARE(a.st_mtim.tv_sec, b.st_mtim.tv_sec) ?: COMPARE(a.st_mtim.tv_nsec, b.st_mtim.tv_nsec);
}

// In a shared folder, anyone could put one there to take the place of the trace.
static bool is_ours(DIR *folder, const char *name)
{
    struct stat file;
    return fstatat(dirfd(folder), name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
           (file.st_uid == 0 || file.st_uid == geteuid() ||
            file.st_uid == strtoul(getenv("SUDO_UID") ?: "0", NULL, 10));
}

path_array spool_find_abandoned(const char *trace_path)
{
    path_array paths = {0};
    const char *slash = strrchr(trace_path, '/'), *name = slash ? slash + 1 : trace_path;
    AUTO_FREE char *folder = string_copy_part(trace_path, name - trace_path);
    AUTO_FREE char *prefix = string_format("%s" SPOOL_SUFFIX, name);
    DIR *entries = opendir(*folder ? folder : ".");
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        if (!starts_with(entry->d_name, prefix) || !is_ours(entries, entry->d_name))
            continue;
        AUTO_FREE char *path = string_format("%s%s", folder, entry->d_name);
        AUTO_CLOSE int descriptor = spool_file_open(path);
        if (descriptor >= 0 || errno == EACCES)
            array_push(&paths, STEAL(path));
    }
    if (entries)
        closedir(entries);
    array_sort(&paths, by_age);
    return paths;
}

void path_array_free(path_array *paths)
{
    array_each (path, paths)
        free(*path);
    array_free(paths);
}
