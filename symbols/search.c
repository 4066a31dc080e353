// Finding binaries and debug files by build id and by debug link.
#include "symbols/search.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_FOLDER "/usr/lib/debug"

enum {
    LONGEST_THREAD_NAME = 15
};

char *perf_cache_path(const struct build_id *id, const char *kind)
{
    const char *chosen = getenv("PERF_BUILDID_DIR");
    AUTO_FREE char *cache = chosen ? string_copy(chosen) : string_format("%s/.debug", getenv("HOME") ?: "");
    struct build_id_text hex = build_id_format(id);
    return string_format("%s/.build-id/%.2s/%s/%s", cache, hex.text, hex.text + 2, kind);
}

struct elf_file *search_perf_cache(const struct build_id *id, const char *kind)
{
    AUTO_FREE char *path = perf_cache_path(id, kind);
    return elf_file_if_built_as(elf_file_open("%s", path), id);
}

struct elf_file *search_debug_by_build_id(const char *root, const struct build_id *id)
{
    struct build_id_text hex = build_id_format(id);
    return elf_file_if_built_as(
        elf_file_open("%s" DEBUG_FOLDER "/.build-id/%.2s/%s.debug", root, hex.text, hex.text + 2), id);
}

static uint32_t checksum(const struct elf_file *file)
{
    uint8_t block[16 << 10];
    uLong sum = 0;
    ssize_t got;
    for (off_t at = 0; (got = pread(file->descriptor, block, sizeof block, at)) > 0; at += got)
        sum = crc32(sum, block, got);
    return sum;
}

static struct elf_file *search_debug_link(const char *root, const char *path, const struct elf_file *binary)
{
    GElf_Word sum;
    const char *name = dwelf_elf_gnu_debuglink(binary->elf, &sum);
    const char *slash = strrchr(path, '/');
    if (!name || !slash)
        return NULL;
    static const struct {
        const char *before, *after;
    } folders[] = {{"", ""}, {"", "/.debug"}, {DEBUG_FOLDER, ""}};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct elf_file *file = elf_file_open("%s%s%.*s%s/%s", root, folders[i].before, (int)(slash - path),
                                              path, folders[i].after, name);
        if (file && file->status.st_ino != binary->status.st_ino &&
            (binary->build_id.size ? build_id_equal(&file->build_id, &binary->build_id)
                                   : checksum(file) == sum))
            return file;
        elf_file_close(file);
    }
    return NULL;
}

struct elf_file *search_debug_file(const char *root, const char *path, const struct elf_file *binary)
{
    struct elf_file *file =
        search_debug_by_build_id(root, &binary->build_id) ?: search_debug_link(root, path, binary);
    if (!file && *root)
        file = search_debug_by_build_id("", &binary->build_id) ?: search_debug_link("", path, binary);
    return file ?: search_perf_cache(&binary->build_id, "debug");
}

static bool leads_to(const char *folder, const char *name, const struct stat *program)
{
    AUTO_FREE char *path = string_format("%s/%s", folder, name);
    struct stat status;
    return stat(path, &status) == 0 && status.st_ino == program->st_ino && status.st_dev == program->st_dev;
}

static char *link_in(const char *folder, const char *thread_name, const struct stat *program)
{
    if (leads_to(folder, thread_name, program))
        return string_copy(thread_name);
    DIR *entries = strlen(thread_name) == LONGEST_THREAD_NAME ? opendir(folder) : NULL;
    char *link = NULL;
    for (struct dirent *entry; entries && !link && (entry = readdir(entries));)
        if (strncmp(entry->d_name, thread_name, LONGEST_THREAD_NAME) == 0 &&
            leads_to(folder, entry->d_name, program))
            link = string_copy(entry->d_name);
    if (entries)
        closedir(entries);
    return link;
}

char *search_link(const char *root, const char *path, const char *thread_name)
{
    if (strncmp(basename(path), thread_name, LONGEST_THREAD_NAME) == 0)
        return string_copy(basename(path));
    AUTO_FREE char *rooted = string_format("%s%s", root, path);
    struct stat program;
    if (stat(rooted, &program) != 0) { // its process has ended
        root = "";
        if (stat(path, &program) != 0)
            return NULL;
    }
    AUTO_FREE char *folders =
        string_format("%.*s:%s:.", (int)(basename(path) - path), path, getenv("PATH") ?: "");
    char *link = NULL;
    for (char *rest = folders, *folder;
         !link && !strchr(thread_name, '/') && (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *place = string_format("%s%s", folder[0] == '/' ? root : "", folder);
        link = link_in(place, thread_name, &program);
    }
    return link;
}
