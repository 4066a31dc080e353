// Names a file's debug package and its distribution's debuginfod server.
#include "symbols/debug_package.h"

#include "base/cursor.h"
#include "base/file.h"
#include "base/text.h"

#include <cJSON.h>
#include <glob.h>

static const struct distribution {
    const char *id; // in os-release
    const char *server;
} distributions[] = {
    {"debian", "https://debuginfod.debian.net"},        {"ubuntu", "https://debuginfod.ubuntu.com"},
    {"fedora", "https://debuginfod.fedoraproject.org"}, {"centos", "https://debuginfod.centos.org"},
    {"arch", "https://debuginfod.archlinux.org"},       {"opensuse", "https://debuginfod.opensuse.org"},
};

static const char *server_here(void)
{
    AUTO_FREE char *release = file_text("/etc/os-release");
    for (char *rest = release, *line; (line = strsep(&rest, "\n"));)
        for (size_t i = 0; starts_with(line, "ID=") && i < COUNT_OF(distributions); i++)
            if (starts_with(line + strspn(line, "ID=\""), distributions[i].id))
                return distributions[i].server;
    return NULL;
}

#define LIST_MARK '\t'

static void read_lists(struct package_lists *lists)
{
    AUTO(globfree) glob_t found = {0};
    glob("/var/lib/dpkg/info/*.list", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        buffer_printf(&lists->text, "%c%s\n", LIST_MARK, basename(found.gl_pathv[i]));
        AUTO_ERROR struct ccviz_error *unreadable = file_read(found.gl_pathv[i], &lists->text);
    }
    lists->sought = true;
}

static char *debian_package(struct package_lists *lists, const char *path)
{
    if (!lists->sought)
        read_lists(lists);
    const char *text = buffer_string(&lists->text);
    AUTO_FREE char *line = string_format("\n%s\n", path);
    AUTO_FREE char *outside_usr =
        string_format("\n%s\n", starts_with(path, "/usr/") ? path + strlen("/usr") : path);
    const char *listed =
        strstr(text, line) ?: strstr(text, outside_usr); // dpkg may know /usr/lib/x as /lib/x
    if (!listed)
        return NULL;
    const char *list = (const char *)memrchr(text, LIST_MARK, listed - text) + 1; // "libc6:amd64.list"
    int length = MIN(strcspn(list, ":\n"), strcspn(list, "\n") - strlen(".list"));
    return string_format("%.*s-%s", length, list, starts_with(list, "libc6:") ? "dbg" : "dbgsym");
}

// An RPM's binaries name their source package in a note of JSON.
static char *rpm_package(const struct elf_file *file)
{
    Elf_Data *note = elf_getdata(elf_file_section(file, ".note.package", &(GElf_Shdr){0}), NULL);
    struct cursor in = cursor_over(note ? note->d_buf : NULL, note && note->d_buf ? note->d_size : 0, false);
    cursor_skip(&in, sizeof(GElf_Nhdr) + sizeof "FDO");
    cJSON *package = cJSON_Parse(cursor_string(&in));
    const char *type = cJSON_GetStringValue(cJSON_GetObjectItem(package, "type"));
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(package, "name"));
    char *debug_package =
        type && name && strcmp(type, "rpm") == 0 ? string_format("%.200s-debuginfo", name) : NULL;
    cJSON_Delete(package);
    return debug_package;
}

char *debug_source_of(struct package_lists *lists, const char *path, const struct elf_file *file)
{
    // A container's file of the same path is from another package.
    struct elf_file *here = elf_file_if_built_as(elf_file_open("%s", path), &file->build_id);
    bool is_installed = here && (starts_with(path, "/lib") || starts_with(path, "/usr/")) &&
                        !starts_with(path, "/usr/local/");
    elf_file_close(here);
    AUTO_FREE char *package = rpm_package(file) ?: is_installed ? debian_package(lists, path) : NULL;
    const char *server = is_installed ? server_here() : NULL;
    if (package && server)
        return string_format("the package %s, or DEBUGINFOD_URLS=%s", package, server);
    if (package)
        return string_format("the package %s", package);
    return server ? string_format("DEBUGINFOD_URLS=%s", server) : NULL;
}
