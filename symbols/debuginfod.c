// Asks debuginfod servers. Their client library is loaded only when wanted, as libdw does it: it brings in
// curl and all that curl needs.
#include "symbols/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <time.h>
#include <unistd.h>

enum {
    LEAST_PROGRESS_BYTES = 1024 // until a server answers, the library counts its own polls as bytes
};

struct download {
    struct debuginfod *servers;
    time_t started, last_heard;
    long bytes;
};

static _Thread_local struct download *current;

// The library calls it about once a second, and gives up where it returns true.
static int is_overdue(void *client, long bytes, long total_bytes)
{
    (void)client, (void)total_bytes;
    time_t now = time(NULL);
    if (bytes >= current->bytes + LEAST_PROGRESS_BYTES)
        *current = (struct download){current->servers, current->started, now, bytes};
    current->servers->stalled |=
        now - current->last_heard > DEBUGINFOD_SILENCE_S || now - current->started > DEBUGINFOD_DOWNLOAD_S;
    return current->servers->stalled;
}

// Up to elfutils 0.188, giving up leaves an empty file in the cache, which for ten minutes means "not there".
static void forget_miss(const struct build_id *id)
{
    const char *chosen = getenv("DEBUGINFOD_CACHE_PATH");
    AUTO_FREE char *cache =
        chosen ? string_copy(chosen) : string_format("%s/debuginfod_client", g_get_user_cache_dir());
    AUTO_FREE char *path = string_format("%s/%s/debuginfo", cache, build_id_format(id).text);
    struct stat status;
    if (lstat(path, &status) == 0 && !status.st_size)
        unlink(path);
}

struct elf_file *debuginfod_fetch(struct debuginfod *servers, const struct build_id *id)
{
    const char *urls = getenv("DEBUGINFOD_URLS");
    void *library =
        id->size && urls && *urls && !servers->stalled ? dlopen("libdebuginfod.so.1", RTLD_NOW) : NULL;
    if (!library)
        return NULL;
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    void (*watch)(void *, int (*)(void *, long, long)) = dlsym(library, "debuginfod_set_progressfn");
    int (*find)(void *, const uint8_t *, int, char **) = dlsym(library, "debuginfod_find_debuginfo");
    void (*end)(void *) = dlsym(library, "debuginfod_end");
    void *client = begin && watch && find && end ? begin() : NULL;
    if (!client)
        return NULL;
    struct download download = {servers, time(NULL), time(NULL)};
    current = &download;
    if (!servers->patient && !getenv("DEBUGINFOD_TIMEOUT"))
        watch(client, is_overdue);
    AUTO_FREE char *path = NULL;
    AUTO_CLOSE int descriptor = find(client, id->bytes, id->size, &path);
    end(client);
    current = NULL;
    if (servers->stalled)
        forget_miss(id);
    servers->stalled |= descriptor == -ETIME;
    return descriptor < 0 ? NULL : elf_file_if_built_as(elf_file_open("%s", path), id);
}
