// Opening a binary, and naming the addresses in it.
#include "symbols/binary.h"

#include "base/file.h"
#include "symbols/demangle.h"
#include "symbols/search.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum {
    LARGEST_JIT_MAP_BYTES = 256 << 20
};

struct binary *binary_new(enum binary_kind kind, const char *path, bool live)
{
    struct binary *binary = allocate(1, sizeof *binary);
    *binary = (struct binary){.kind = kind, .path = string_copy(path), .live = live, .jit.folder = -1};
    return binary;
}

void binary_free(struct binary *binary)
{
    debug_info_close(binary->debug_info);
    if (binary->unwind_tables)
        dwarf_cfi_end(binary->unwind_tables);
    symbol_table_free(&binary->symbols);
    elf_file_close(binary->debug_file);
    elf_file_close(binary->file);
    close_descriptor(&binary->jit.folder);
    free(binary->kernel.anchor);
    free(binary->path);
    free(binary);
}

// A file of the same path may be another build, or belong to another machine or container.
static bool is_expected(const struct binary *binary, const struct elf_file *file)
{
    if (binary->expected_id.size)
        return build_id_equal(&binary->expected_id, &file->build_id);
    if (binary->kind == BINARY_VDSO)
        return binary->live;
    return binary->expected_inode ? binary->expected_inode == file->status.st_ino : !file->build_id.size;
}

static struct elf_file *if_expected(struct binary *binary, struct elf_file *file)
{
    if (!file || is_expected(binary, file))
        return file;
    binary->state = binary->expected_id.size || binary->expected_inode ? BINARY_DIFFERENT : BINARY_UNCHECKED;
    elf_file_close(file);
    return NULL;
}

static struct elf_file *find_live_file(struct binary *binary, int32_t pid, const struct region *region,
                                       const char *root)
{
    struct elf_file *file = elf_file_open("%s%s", root, binary->path);
    if (file && file->status.st_ctime < binary->in_place_since)
        return file; // whatever its inode, of which an overlay file system tells two
    return if_expected(binary, file)
               ?: if_expected(binary, elf_file_open("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, region->start, region->end))
               ?: if_expected(binary, elf_file_open("%s", binary->path));
}

// Without privilege, this is the one way to a program that has been deleted.
static struct elf_file *find_executable(const struct binary *binary, int32_t pid)
{
    struct elf_file *file = elf_file_open("/proc/%d/exe", pid);
    if (file && file->status.st_ino == binary->expected_inode)
        return file;
    elf_file_close(file);
    return NULL;
}

static struct elf_file *find_file(struct binary *binary, int32_t pid, const struct region *region,
                                  const char *root)
{
    if (binary->kind == BINARY_VDSO)
        return if_expected(binary, region->end > UINT32_MAX ? elf_file_own_vdso() : NULL)
                   ?: search_perf_cache(&binary->expected_id, "vdso");
    if (binary->live)
        return find_live_file(binary, pid, region, root) ?: find_executable(binary, pid);
    return if_expected(binary, elf_file_open("%s", binary->path))
               ?: search_perf_cache(&binary->expected_id, "elf");
}

// The last number on a line of /proc/PID/status.
static int64_t status_number(const char *status, const char *label, int64_t otherwise)
{
    const char *line = status ? strstr(status, label) : NULL;
    const char *tab = line ? memrchr(line, '\t', strcspn(line + 1, "\n") + 1) : NULL;
    return tab ? strtoll(tab, NULL, 10) : otherwise;
}

static void find_jit_folder(struct binary *binary, int32_t pid, const char *root)
{
    AUTO_FREE char *status = binary->live ? file_text("/proc/%d/status", pid) : NULL;
    AUTO_FREE char *folder = string_format("%s/tmp", status ? root : "");
    binary->jit.folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    binary->jit.pid = status_number(status, "\nNSpid:", binary->jit.pid); // as the process knows itself
    binary->jit.owner = status_number(status, "\nUid:", -1);
}

static void read_symbols(struct binary *binary)
{
    symbol_table_free(&binary->symbols);
    symbol_table_add_elf(&binary->symbols, binary->file);
    symbol_table_add_elf(&binary->symbols, binary->debug_file);
    symbol_table_add_plt(&binary->symbols, binary->file);
    symbol_table_sort(&binary->symbols);
}

static bool has_section(const struct elf_file *file, const char *name)
{
    return file && elf_file_section(file, name, &(GElf_Shdr){0});
}

void binary_open(struct binary *binary, int32_t pid, const struct region *region)
{
    AUTO_FREE char *root = binary->live ? string_format("/proc/%d/root", pid) : string_copy("");
    binary->state = BINARY_ABSENT;
    if (binary->kind == BINARY_JIT)
        find_jit_folder(binary, pid, root);
    if (binary->kind == BINARY_FILE || binary->kind == BINARY_VDSO)
        binary->file = find_file(binary, pid, region, root);
    if (!binary->file)
        return;
    binary->state = BINARY_FOUND;
    binary->unwind_tables = dwarf_getcfi_elf(binary->file->elf);
    if (!has_section(binary->file, ".debug_info"))
        binary->debug_file = search_debug_file(root, binary->path, binary->file);
    read_symbols(binary);
}

static void read_jit_map(struct binary *binary)
{
    AUTO_FREE char *name = string_format("perf-%d.map", binary->jit.pid);
    struct stat status;
    AUTO_CLOSE int descriptor = open_regular_file(binary->jit.folder, name, O_NOFOLLOW, &status);
    bool owner_known = binary->jit.owner != (uid_t)-1;
    if (descriptor < 0 || (owner_known && status.st_uid && status.st_uid != binary->jit.owner))
        return;
    struct buffer text = {0};
    read_regular_file(descriptor, &status, LARGEST_JIT_MAP_BYTES, &text);
    symbol_table_add_perf_map(&binary->symbols, buffer_steal(&text));
    symbol_table_sort(&binary->symbols);
    binary->state = BINARY_FOUND;
}

static bool is_running_kernel(const struct build_id *id)
{
    AUTO_BUFFER struct buffer notes = {0};
    AUTO_ERROR struct ccviz_error *error = id->size ? file_read("/sys/kernel/notes", &notes) : NULL;
    struct build_id running = build_id_in_notes(notes.bytes, notes.size);
    return !error && build_id_equal(id, &running);
}

static void read_kernel_symbols(struct binary *binary)
{
    AUTO_FREE char *cached = perf_cache_path(&binary->expected_id, "kallsyms");
    char *text = binary->expected_id.size ? file_text("%s", cached) : NULL;
    if (!text && (binary->live || is_running_kernel(&binary->expected_id)))
        text = file_text("/proc/kallsyms");
    symbol_table_add_kallsyms(&binary->symbols, text, binary->kernel.anchor, binary->kernel.anchor_address);
    symbol_table_sort(&binary->symbols);
    if (binary->symbols.symbols.count)
        binary->state = BINARY_FOUND;
}

static void open_debug_info(struct binary *binary, struct strings *strings)
{
    const struct elf_file *file = binary->debug_file ?: binary->file;
    if (!binary->debug_info_sought && !elf_file_was_overwritten(file))
        binary->debug_info = debug_info_open(file, strings);
    binary->debug_info_sought = true;
}

void binary_read_details(struct binary *binary, struct strings *strings)
{
    if (binary->detailed || binary->state == BINARY_UNOPENED)
        return;
    binary->detailed = true;
    if (binary->kind == BINARY_KERNEL)
        read_kernel_symbols(binary);
    if (binary->kind == BINARY_JIT)
        read_jit_map(binary);
    if (!binary->file)
        return;
    if (!binary->debug_file && !binary->debug_info && !has_section(binary->file, ".debug_info")) {
        binary->debug_file = search_debuginfod(&binary->file->build_id);
        if (binary->debug_file)
            read_symbols(binary);
    }
    open_debug_info(binary, strings);
}

struct unwind_rule *binary_unwind_rule(struct binary *binary, const struct machine *machine, uint64_t address,
                                       struct strings *strings)
{
    if (!binary->file || binary->file->header.e_machine != machine->elf_machine)
        return NULL;
    struct unwind_rule *rule = unwind_rule_at(binary->unwind_tables, machine, address);
    const struct elf_file *debug_file = binary->debug_file ?: binary->file;
    if (rule || !(has_section(debug_file, ".debug_frame") || has_section(debug_file, ".zdebug_frame")))
        return rule;
    open_debug_info(binary, strings);
    return binary->debug_info ? unwind_rule_at(debug_info_unwind_tables(binary->debug_info), machine, address)
                              : NULL;
}

static const char *module_name(const struct binary *binary)
{
    static const char *const names[] = {[BINARY_UNKNOWN] = "unknown",
                                        [BINARY_VDSO] = "vdso",
                                        [BINARY_KERNEL] = "kernel",
                                        [BINARY_JIT] = "jit",
                                        [BINARY_PROBES] = "uprobes"};
    const char *slash = strrchr(binary->path, '/');
    return names[binary->kind] ?: slash ? slash + 1 : binary->path;
}

static uint32_t module_of(const struct binary *binary, struct trace_facts *facts)
{
    if (binary->kind == BINARY_UNKNOWN)
        return stacks_module(&facts->stacks, (struct module){0});
    struct module module = {
        .name = strings_intern(&facts->strings, module_name(binary)),
        .path = strings_intern(&facts->strings, binary->path),
        .kind = binary->kind == BINARY_KERNEL ? MODULE_KERNEL
                : binary->kind == BINARY_JIT  ? MODULE_JIT
                                              : MODULE_USER,
    };
    return stacks_module(&facts->stacks, module);
}

size_t binary_frames(const struct binary *binary, uint64_t address, bool is_return, struct trace_facts *facts,
                     struct frame frames[static MAX_INLINE_DEPTH])
{
    struct source_frame sources[MAX_INLINE_DEPTH];
    sources[0] = (struct source_frame){0};
    size_t count = binary->debug_info && binary->detailed
                       ? debug_info_frames(binary->debug_info, address - is_return, sources)
                       : 1;
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address - is_return);
    if (symbol) {
        AUTO_FREE char *name = binary->kind == BINARY_JIT ? NULL : function_name_of(symbol->name);
        sources[0].function = strings_intern(&facts->strings, name ?: symbol->name);
    }
    uint32_t module = module_of(binary, facts);
    for (size_t i = 0; i < count; i++) {
        struct function function = {sources[i].function, module, sources[i].definition.file,
                                    sources[i].definition.line, symbol && !i ? symbol->start : 0};
        if (!function.name) {
            AUTO_FREE char *name = string_format("[%s]", module_name(binary));
            function = (struct function){strings_intern(&facts->strings, name), module};
        }
        frames[i] = (struct frame){address, stacks_function(&facts->stacks, function),
                                   sources[i].running.file, sources[i].running.line, i > 0};
    }
    return count;
}
