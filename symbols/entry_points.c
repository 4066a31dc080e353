// Finding functions by name in a program and its libraries. Nothing is run to find them, as ldd would.
#include "symbols/entry_points.h"

#include "base/text.h"
#include "symbols/demangle.h"
#include "symbols/search.h"
#include "symbols/symbol_table.h"

#include <dlfcn.h>
#include <fnmatch.h>

enum {
    MOST_FILES = 1024
};

typedef ARRAY(size_t) file_list; // indexes into the searched files

static bool add_file(struct entry_points *entries, file_list *list, const char *path)
{
    AUTO_FREE char *real_path = realpath(path, NULL);
    if (!real_path || entries->files.count == MOST_FILES)
        return false;
    size_t index = 0;
    while (index < entries->files.count && strcmp(entries->files.items[index].path, real_path) != 0)
        index++;
    struct elf_file *file = index < entries->files.count ? NULL : elf_file_open("%s", real_path);
    if (file)
        array_push(&entries->files, {STEAL(real_path), file});
    if (index == entries->files.count)
        return false;
    array_each (listed, list)
        if (*listed == index)
            return true;
    array_push(list, index);
    return true;
}

// `folders` has colons between them. $ORIGIN in one stands for the folder of `user`.
static bool add_file_among(struct entry_points *entries, file_list *list, const char *name,
                           const char *folders, const char *user)
{
    if (strchr(name, '/'))
        return add_file(entries, list, name);
    AUTO_FREE char *copy = string_copy(folders);
    for (char *rest = copy, *folder; (folder = strsep(&rest, ":"));) {
        size_t origin = starts_with(folder, "$ORIGIN")     ? strlen("$ORIGIN")
                        : starts_with(folder, "${ORIGIN}") ? strlen("${ORIGIN}")
                                                           : 0;
        AUTO_FREE char *path = string_format("%.*s%s/%s", origin ? (int)(basename(user) - user) : 0, user,
                                             folder + origin, name);
        if (*folder && add_file(entries, list, path))
            return true;
    }
    return false;
}

// The loader tells the folders that it searches for this program: LD_LIBRARY_PATH's and the system's.
static void add_loader_folders(struct buffer *folders)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    if (dlinfo(self, RTLD_DI_SERINFOSIZE, &size) == 0) {
        AUTO_FREE Dl_serinfo *list = allocate(1, MAX(size.dls_size, sizeof size));
        *list = size;
        for (unsigned i = 0, found = dlinfo(self, RTLD_DI_SERINFO, list) == 0; found && i < list->dls_cnt;
             i++)
            buffer_printf(folders, "%s:", (list->dls_serpath + i)->dls_name);
    }
    buffer_text(folders, "/usr/local/lib");
    dlclose(self);
}

static void add_libraries_of(struct entry_points *entries, file_list *list, struct searched_file user)
{
    GElf_Shdr header = {0};
    Elf_Data *data = elf_getdata(elf_file_section(user.file, ".dynamic", &header), NULL);
    AUTO_BUFFER struct buffer folders = {0};
    GElf_Dyn item;
    for (int at = 0; gelf_getdyn(data, at, &item); at++)
        if (item.d_tag == DT_RPATH || item.d_tag == DT_RUNPATH)
            buffer_printf(&folders, "%s:%s:", item.d_tag == DT_RUNPATH ? getenv("LD_LIBRARY_PATH") ?: "" : "",
                          elf_strptr(user.file->elf, header.sh_link, item.d_un.d_val) ?: "");
    add_loader_folders(&folders);
    for (int at = 0; gelf_getdyn(data, at, &item); at++)
        if (item.d_tag == DT_NEEDED)
            add_file_among(entries, list, elf_strptr(user.file->elf, header.sh_link, item.d_un.d_val) ?: "",
                           folders.bytes, user.path);
}

// Such a part is jumped to from the middle of its function.
static bool is_part_of_a_function(const char *symbol)
{
    return strstr(symbol, ".cold") || strstr(symbol, ".part.");
}

static void add_point(struct entry_points *entries, const struct searched_file *in, uint64_t file_offset,
                      const char *symbol)
{
    uint64_t key = hash_mix(file_offset, in->file->descriptor);
    if (map_get(&entries->added, key) != MAP_ABSENT)
        return;
    map_put(&entries->added, key, true);
    array_push(&entries->points,
               {function_name_of(symbol), basename(in->path), in->file->descriptor, file_offset});
}

static size_t add_matches(struct entry_points *entries, const struct searched_file *in, const char *glob)
{
    struct elf_file *debug_file = search_debug_file("", in->path, in->file);
    AUTO(symbol_table_free) struct symbol_table table = {0};
    symbol_table_add_elf(&table, in->file);
    symbol_table_add_elf(&table, debug_file);
    AUTO_ARRAY ARRAY(uint64_t) starts = {0};
    array_each (symbol, &table.symbols) {
        AUTO_FREE char *name = function_name_of(symbol->name);
        if (symbol->sized && !is_part_of_a_function(symbol->name) &&
            (strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0))
            array_push(&starts, symbol->start);
    }
    symbol_table_sort(&table);
    array_each (start, &starts) {
        const struct symbol *shown = symbol_table_find(&table, *start);
        uint64_t file_offset;
        if (shown && elf_file_offset_of(in->file, *start, &file_offset))
            add_point(entries, in, file_offset, shown->name);
    }
    elf_file_close(debug_file);
    return starts.count;
}

struct ccviz_error *entry_points_add(struct entry_points *entries, const char *program, const char *pattern)
{
    const char *colon = strchr(pattern, ':');
    bool names_file = colon && memchr(pattern, '/', colon - pattern);
    AUTO_FREE char *first = names_file ? string_copy_part(pattern, colon - pattern) : string_copy(program);
    const char *glob = names_file ? colon + 1 : pattern;
    AUTO_ARRAY file_list list = {0};
    if (!add_file_among(entries, &list, first, getenv("PATH") ?: "/usr/bin:/bin", ""))
        return error_new(
            "%s is not a compiled program or library; name the file that has the function, as in "
            "./server:%s",
            first, glob);
    size_t matches = add_matches(entries, &entries->files.items[list.items[0]], glob);
    bool tries_libraries = !matches && !names_file;
    for (size_t i = 0; tries_libraries && i < list.count; i++) {
        add_libraries_of(entries, &list, entries->files.items[list.items[i]]);
        matches += i ? add_matches(entries, &entries->files.items[list.items[i]], glob) : 0;
    }
    if (!matches)
        return error_new(
            "no function of %s%s matches. It may be inlined or stripped; if it is in another file, "
            "name that, as in ./plugin.so:%s",
            first, names_file ? "" : " or its libraries", glob);
    return NULL;
}

void entry_points_free(struct entry_points *entries)
{
    array_each (point, &entries->points)
        free(point->function);
    array_each (searched, &entries->files) {
        free(searched->path);
        elf_file_close(searched->file);
    }
    array_free(&entries->points);
    array_free(&entries->files);
    map_free(&entries->added);
}
