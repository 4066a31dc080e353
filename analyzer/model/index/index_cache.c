// The folder of indexes.
#include "analyzer/model/index/index_cache.h"

#include "base/array.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    USUAL_CACHE_MIB = 8192
};

bool index_cache_is_on(void)
{
    return strcmp(getenv("CCVIZ_CACHE") ?: "", "off") != 0;
}

// Opens a folder that is the user's own, so that nothing is left in another's home under sudo.
static int open_own_folder(int parent, const char *name, bool make)
{
    if (make)
        mkdirat(parent, name, S_IRWXU);
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder >= 0 && (fstat(folder, &status) < 0 || status.st_uid != geteuid()))
        close_descriptor(&folder);
    return folder;
}

static int open_cache_home(bool make)
{
    const char *asked = secure_getenv("XDG_CACHE_HOME");
    if (asked && *asked == '/')
        return open_own_folder(AT_FDCWD, asked, make);
    AUTO_CLOSE int home = open_own_folder(AT_FDCWD, secure_getenv("HOME") ?: "", false);
    return home < 0 ? -1 : open_own_folder(home, ".cache", make);
}

static int open_cache(bool make)
{
    AUTO_CLOSE int cache_home = open_cache_home(make);
    return cache_home < 0 ? -1 : open_own_folder(cache_home, "ccviz", make);
}

// A trace that changes keeps its name here, so its new index replaces the stale one.
static char *name_for(const struct stat *trace)
{
    return string_format("%llx-%llx.index", (unsigned long long)trace->st_dev,
                         (unsigned long long)trace->st_ino);
}

int index_cache_find(const struct stat *trace)
{
    AUTO_CLOSE int folder = open_cache(false);
    AUTO_FREE char *name = name_for(trace);
    int descriptor = folder < 0 ? -1 : openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor >= 0)
        futimens(descriptor, NULL);
    return descriptor;
}

int index_cache_create(void)
{
    AUTO_CLOSE int folder = open_cache(true);
    return folder < 0 ? -1 : openat(folder, ".", O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

struct entry {
    char *name;
    struct timespec used;
    uint64_t size;
};

static int latest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return COMPARE(b->used.tv_sec, a->used.tv_sec) ?: COMPARE(b->used.tv_nsec, a->used.tv_nsec);
}

// Leaves at most `room` bytes of indexes, and no more than the disk would then have free.
static void prune(int folder, uint64_t room)
{
    DIR *listing = fdopendir(open_own_folder(folder, ".", false));
    if (!listing)
        return;
    AUTO_ARRAY ARRAY(struct entry) entries = {0};
    uint64_t total = 0;
    struct stat status;
    for (const struct dirent *file; (file = readdir(listing));) {
        if (fnmatch("*.index", file->d_name, 0) == 0 &&
            fstatat(folder, file->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            array_push(&entries, {string_copy(file->d_name), status.st_mtim, status.st_size});
            total += status.st_size;
        }
    }
    closedir(listing);
    struct statvfs disk;
    if (fstatvfs(folder, &disk) == 0)
        room = MIN(room, (total + (uint64_t)disk.f_bavail * disk.f_frsize) / 2);
    array_sort(&entries, latest_first);
    total = 0;
    array_each (entry, &entries) {
        total += entry->size;
        if (total > room)
            unlinkat(folder, entry->name, 0);
        free(entry->name);
    }
}

void index_cache_keep(int descriptor, const struct stat *trace)
{
    uint64_t room = strtoul(getenv("CCVIZ_CACHE") ?: "", NULL, 10) ?: USUAL_CACHE_MIB;
    room = MIN(room, UINT32_MAX) << 20;
    AUTO_CLOSE int folder = open_cache(false);
    AUTO_FREE char *name = name_for(trace), *link = string_format("/proc/self/fd/%d", descriptor);
    struct stat status;
    if (folder < 0 || fstat(descriptor, &status) < 0)
        return;
    unlinkat(folder, name, 0);
    if ((uint64_t)status.st_size <= room && linkat(AT_FDCWD, link, folder, name, AT_SYMLINK_FOLLOW) == 0)
        prune(folder, room);
}
