// The binaries of a recording, and the sites in them.
#include "symbols/code_map.h"

#include "base/file.h"
#include "base/text.h"
#include "symbols/search.h"

#include <sys/utsname.h>
#include <time.h>

#define KERNEL_PATH "[kernel.kallsyms]"
#define DELETED_SUFFIX " (deleted)"

enum {
    UNKNOWN_BINARY,
    KERNEL_BINARY,
};

static uint32_t site_in(struct code_map *code, uint32_t binary_id, uint64_t file_offset, bool is_return)
{
    struct site_key key = {file_offset, binary_id, is_return};
    uint32_t index = array_intern(&code->site_keys, &code->site_ids, &key);
    if (index == code->sites.count) {
        struct site site = {code->binaries.items[binary_id], file_offset, is_return};
        if (site.binary->file &&
            elf_file_address_at(site.binary->file, file_offset - is_return, &site.address))
            site.address += is_return;
        array_push(&code->sites, site);
    }
    return index;
}

void code_map_start(struct code_map *code, bool live, struct trace_facts *facts)
{
    struct utsname here = {0};
    uname(&here);
    bool is_this_kernel = live || strcmp(strings_text(&facts->strings, facts->kernel), here.release) == 0;
    *code = (struct code_map){live, time(NULL), {&facts->strings, .is_this_kernel = is_this_kernel}};
    array_push(&code->binaries, binary_new(&code->context, BINARY_UNKNOWN, "", live));
    array_push(&code->binaries, binary_new(&code->context, BINARY_KERNEL, KERNEL_PATH, live));
    site_in(code, UNKNOWN_BINARY, 0, false);
}

void code_map_free(struct code_map *code)
{
    array_each (site, &code->sites)
        free(site->rule);
    array_each (binary, &code->binaries)
        binary_free(*binary);
    array_free(&code->binaries);
    array_free(&code->expected_ids);
    array_free(&code->sites);
    array_free(&code->site_keys);
    map_free(&code->binary_ids);
    map_free(&code->site_ids);
    map_free(&code->filled_holes);
    map_free(&code->program_names);
    buffer_free(&code->context.packages.text);
    strings_free(&code->paths);
    address_spaces_free(&code->spaces);
}

static struct build_id *expected_id(struct code_map *code, const char *path)
{
    string_id id = strings_intern(&code->paths, path);
    if (id >= code->expected_ids.count)
        array_extend(&code->expected_ids, id + 1 - code->expected_ids.count);
    return &code->expected_ids.items[id];
}

void code_map_expect(struct code_map *code, const char *path, const struct build_id *id)
{
    *expected_id(code, path) = build_id_from(id->bytes, id->size);
}

static enum binary_kind kind_of(const char *path)
{
    static const char *const anonymous[] = {"//anon", "/memfd:", "/dev/zero", "/anon_hugepage", "/SYSV"};
    if (starts_with(path, "[vdso") || strcmp(path, "[vsyscall]") == 0)
        return BINARY_VDSO;
    if (strcmp(path, "[uprobes]") == 0)
        return BINARY_PROBES;
    for (size_t i = 0; i < COUNT_OF(anonymous); i++)
        if (starts_with(path, anonymous[i]))
            return BINARY_JIT;
    return path[0] == '[' || !path[0] ? BINARY_JIT : BINARY_FILE;
}

// Tells apart the binaries of one path.
static uint64_t version_of(enum binary_kind kind, const struct mapping *mapping)
{
    struct build_id id = build_id_from(mapping->build_id.bytes, mapping->build_id.size);
    if (kind == BINARY_FILE)
        return id.size ? hash_bytes(&id, sizeof id) : mapping->inode;
    return kind == BINARY_VDSO && mapping->start <= UINT32_MAX; // 32-bit processes have their own
}

// A file that was out of reach because its process had gone may be reached through the next.
static bool needs_another_look(const struct binary *binary)
{
    if (!binary->live || binary->kind != BINARY_FILE || binary->state == BINARY_UNOPENED)
        return false;
    return !binary->file || elf_file_was_overwritten(binary->file);
}

static uint32_t binary_for(struct code_map *code, int32_t pid, const struct mapping *mapping)
{
    enum binary_kind kind = kind_of(mapping->path);
    AUTO_FREE char *path =
        kind == BINARY_JIT ? string_format("/tmp/perf-%d.map", pid) : string_copy(mapping->path);
    bool deleted = ends_with(path, DELETED_SUFFIX);
    if (deleted)
        path[strlen(path) - strlen(DELETED_SUFFIX)] = '\0';
    uint64_t key = hash_mix(strings_intern(&code->paths, path), version_of(kind, mapping));
    uint32_t index = map_get(&code->binary_ids, key);
    if (index != MAP_ABSENT && !needs_another_look(code->binaries.items[index]))
        return index;
    struct binary *binary = binary_new(&code->context, kind, path, code->live);
    binary->expected_id = build_id_from(mapping->build_id.bytes, mapping->build_id.size);
    binary->expected_inode = mapping->inode;
    binary->in_place_since = deleted ? 0 : code->started;
    binary->jit.pid = pid;
    map_put(&code->binary_ids, key, code->binaries.count);
    array_push(&code->binaries, binary);
    return code->binaries.count - 1;
}

// perf names the kernel's mapping after a symbol, and gives that symbol's address as the offset.
static void anchor_kernel(struct binary *kernel, const struct mapping *mapping)
{
    if (!starts_with(mapping->path, KERNEL_PATH))
        return;
    free(kernel->kernel.anchor);
    kernel->kernel.anchor = string_copy(mapping->path + strlen(KERNEL_PATH));
    kernel->kernel.anchor_address = mapping->file_offset;
    kernel->expected_id = build_id_from(mapping->build_id.bytes, mapping->build_id.size);
}

void code_map_run_as(struct code_map *code, int32_t pid, const char *name)
{
    map_put(&code->program_names, (uint32_t)pid, strings_intern(&code->paths, name));
}

// A process maps its program before any other file. A program that is run by several names keeps its file's.
static void name_program(struct code_map *code, int32_t pid, struct binary *program)
{
    AUTO_FREE char *root = code->live ? string_format("/proc/%d/root", pid) : string_copy("");
    uint32_t told = map_get(&code->program_names, (uint32_t)pid);
    AUTO_FREE char *name = told != MAP_ABSENT ? string_copy(strings_text(&code->paths, told))
                           : code->live       ? file_text("/proc/%d/comm", pid)
                                              : NULL;
    map_put(&code->program_names, (uint32_t)pid, MAP_ABSENT);
    if (!name || (!code->live && program->state != BINARY_UNOPENED)) // its functions are named by now
        return;
    AUTO_FREE char *link = search_link(root, program->path, name);
    if (!link || (program->run_as && strcmp(program->run_as, link) == 0))
        return;
    char *earlier = program->run_as;
    program->run_as = earlier ? string_copy(basename(program->path)) : STEAL(link);
    free(earlier);
}

static void add_jit_dump(struct code_map *code, int32_t pid, const char *path)
{
    AUTO_FREE char *root = code->live ? string_format("/proc/%d/root", pid) : string_copy("");
    uint32_t jit = binary_for(code, pid, &(struct mapping){.path = "//anon"});
    jit_open_dump(&code->binaries.items[jit]->jit, root, path);
}

void code_map_add(struct code_map *code, int32_t pid, const struct mapping *mapping)
{
    if (pid == KERNEL_PID) {
        anchor_kernel(code->binaries.items[KERNEL_BINARY], mapping);
        code->context.is_this_kernel |= is_running_kernel(&mapping->build_id);
        return;
    }
    if (jit_is_dump(mapping->path)) {
        add_jit_dump(code, pid, mapping->path);
        return;
    }
    struct region region = {mapping->start, mapping->start + mapping->size, mapping->file_offset,
                            binary_for(code, pid, mapping)};
    enum binary_kind kind = code->binaries.items[region.binary]->kind;
    if (kind == BINARY_FILE && !address_spaces_find(&code->spaces, pid))
        name_program(code, pid, code->binaries.items[region.binary]);
    if (kind != BINARY_FILE)
        region.file_offset = kind == BINARY_JIT ? region.start : 0;
    address_spaces_map(&code->spaces, pid, region);
}

void code_map_open_program(struct code_map *code, int32_t pid, const char *path)
{
    struct elf_file *file = elf_file_open("%s", path);
    if (!file) // a script, which nothing will map
        return;
    uint32_t index = binary_for(code, pid, &(struct mapping){.path = path, .inode = file->status.st_ino});
    elf_file_close(file);
    if (code->binaries.items[index]->state == BINARY_UNOPENED)
        binary_open(code->binaries.items[index], pid, &(struct region){0});
}

static uint32_t find_site(struct code_map *code, int32_t pid, uint64_t address, bool is_return)
{
    static const struct region kernel = {.binary = KERNEL_BINARY};
    const struct region *region =
        pid == KERNEL_PID
            ? &kernel
            : address_space_region(address_spaces_find(&code->spaces, pid), address - is_return);
    if (!region)
        return UNKNOWN_SITE;
    struct binary *binary = code->binaries.items[region->binary];
    if (binary->state == BINARY_UNOPENED) {
        if (!binary->expected_id.size)
            binary->expected_id = *expected_id(code, binary->path);
        binary_open(binary, pid, region);
        if (!code->live)
            binary_read_details(binary);
    }
    return site_in(code, region->binary, address - region->start + region->file_offset, is_return);
}

uint32_t code_map_site(struct code_map *code, int32_t pid, uint64_t address, bool is_return)
{
    struct recent_site *recent = &code->recent[is_return][hash_mix(address, pid) % RECENT_SITES];
    if (recent->site == UNKNOWN_SITE || recent->address != address || recent->pid != pid ||
        recent->changes != code->spaces.changes)
        *recent = (struct recent_site){address, code->spaces.changes, pid,
                                       find_site(code, pid, address, is_return)};
    return recent->site;
}
