// Finds the files of a binary, and reads its symbols and unwind rules.
#include "symbols/binary.h"

#include "base/file.h"
#include "symbols/function_ranges.h"
#include "symbols/search.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

struct binary *binary_new(struct binary_context *context, enum binary_kind kind, const char *path, bool live)
{
    struct binary *binary = allocate(1, sizeof *binary);
    *binary = (struct binary){context, kind, .path = string_copy(path), .live = live,
                              .jit = {.folder = -1, .dump = -1}};
    return binary;
}

void binary_free(struct binary *binary)
{
    debug_info_close(binary->debug_info);
    if (binary->unwind_tables)
        dwarf_cfi_end(binary->unwind_tables);
    symbol_table_free(&binary->symbols);
    symbol_table_free(&binary->ranges);
    elf_file_close(binary->mini_debug_file);
    elf_file_close(binary->debug_file);
    elf_file_close(binary->file);
    jit_close(&binary->jit);
    free(binary->run_as);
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
        return binary->context->is_this_kernel;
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

static void read_symbols(struct binary *binary)
{
    symbol_table_free(&binary->symbols);
    symbol_table_add_elf(&binary->symbols, binary->file);
    symbol_table_add_elf(&binary->symbols, binary->debug_file);
    symbol_table_add_elf(&binary->symbols, binary->mini_debug_file);
    go_table_add_symbols(&binary->go, &binary->symbols);
    symbol_table_add_plt(&binary->symbols, binary->file);
    symbol_table_sort(&binary->symbols);
}

static bool has_section(const struct elf_file *file, const char *name)
{
    return file && elf_file_section(file, name, &(GElf_Shdr){0});
}

static void read_file(struct binary *binary, const char *root)
{
    binary->state = BINARY_FOUND;
    binary->unwind_tables = dwarf_getcfi_elf(binary->file->elf);
    binary->go = go_table_find(binary->file);
    if (!has_section(binary->file, ".debug_info"))
        binary->debug_file = search_debug_file(root, binary->path, binary->file);
    if (!binary->debug_file)
        binary->mini_debug_file = elf_file_mini_debug_info(binary->file);
    read_symbols(binary);
}

void binary_open_for_names(struct binary *binary, struct elf_file *file)
{
    binary->file = file;
    read_file(binary, "");
}

void binary_open(struct binary *binary, int32_t pid, const struct region *region)
{
    AUTO_FREE char *root = binary->live ? string_format("/proc/%d/root", pid) : string_copy("");
    binary->state = BINARY_ABSENT;
    if (binary->kind == BINARY_JIT)
        jit_find_folder(&binary->jit, pid, root);
    if (binary->kind == BINARY_FILE || binary->kind == BINARY_VDSO)
        binary->file = find_file(binary, pid, region, root);
    if (binary->file)
        read_file(binary, root);
}

bool is_running_kernel(const struct build_id *id)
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

static void open_debug_info(struct binary *binary)
{
    const struct elf_file *file = binary->debug_file ?: binary->file;
    if (!binary->debug_info_sought && !elf_file_was_overwritten(file))
        binary->debug_info = debug_info_open(file, binary->context->strings, &binary->context->servers);
    binary->debug_info_sought = true;
}

void binary_read_details(struct binary *binary)
{
    if (binary->detailed || binary->state == BINARY_UNOPENED)
        return;
    binary->detailed = true;
    if (binary->kind == BINARY_KERNEL)
        read_kernel_symbols(binary);
    if (binary->kind == BINARY_JIT && jit_read_symbols(&binary->jit, &binary->symbols)) {
        symbol_table_sort(&binary->symbols);
        binary->state = BINARY_FOUND;
    }
    if (!binary->file)
        return;
    if (!binary->debug_file && !binary->debug_info && !has_section(binary->file, ".debug_info")) {
        binary->debug_file = debuginfod_fetch(&binary->context->servers, &binary->file->build_id);
        if (binary->debug_file)
            read_symbols(binary);
    }
    open_debug_info(binary);
}

struct unwind_rule *binary_unwind_rule(struct binary *binary, const struct machine *machine, uint64_t address)
{
    if (!binary->file || binary->file->header.e_machine != machine->elf_machine)
        return NULL;
    // Go's own table knows where a stack begins, and which functions leave it; its DWARF does not.
    struct go_place unused;
    if (go_table_places(&binary->go, address, &unused, &unused))
        return go_table_unwind_rule(&binary->go, machine, address);
    struct unwind_rule *rule = unwind_rule_at(binary->unwind_tables, machine, address);
    const struct elf_file *debug_file = binary->debug_file ?: binary->file;
    if (rule || !(has_section(debug_file, ".debug_frame") || has_section(debug_file, ".zdebug_frame")))
        return rule;
    open_debug_info(binary);
    return binary->debug_info ? unwind_rule_at(debug_info_unwind_tables(binary->debug_info), machine, address)
                              : NULL;
}

const struct symbol *binary_function_range(struct binary *binary, uint64_t address)
{
    if (binary->file && !binary->ranges_sought) {
        function_ranges_add(&binary->ranges, binary->file);
        symbol_table_sort(&binary->ranges);
    }
    binary->ranges_sought = true;
    return symbol_table_find(&binary->ranges, address);
}

const char *binary_name(const struct binary *binary)
{
    static const char *const names[] = {[BINARY_UNKNOWN] = "unknown",
                                        [BINARY_VDSO] = "vdso",
                                        [BINARY_KERNEL] = "kernel",
                                        [BINARY_JIT] = "jit",
                                        [BINARY_PROBES] = "uprobes"};
    const char *slash = strrchr(binary->path, '/');
    return names[binary->kind] ?: binary->run_as ?: slash ? slash + 1 : binary->path;
}
