// Finds each module's debug file by its build id, and rebuilds the stacks that pass through it.
#include "symbols/rename.h"

#include "base/bounds.h"
#include "symbols/search.h"
#include "symbols/site_names.h"

#include <fts.h>

struct frame_outcome {
    bool seen, improved;
};

struct renamer {
    struct trace_facts *facts;
    struct binary_context context;
    struct site_names names;
    struct binary **binaries; // by module; NULL where it keeps its names
    struct renaming result;
    struct frame_outcome *outcomes; // by frame
};

static bool has_dwarf(const struct elf_file *file)
{
    return file && elf_file_section(file, ".debug_info", &(GElf_Shdr){0});
}

// A folder may hold both a stripped binary and its debug file.
static void offer_file(const struct trace_facts *facts, const char *path, struct elf_file **files)
{
    struct elf_file *file = elf_file_open("%s", path);
    for (size_t i = 0; file && file->build_id.size && i < facts->stacks.modules.count; i++) {
        const char *wanted = strings_text(&facts->strings, facts->stacks.modules.items[i].build_id);
        if (strcmp(wanted, build_id_format(&file->build_id).text) != 0 || has_dwarf(files[i]) ||
            (files[i] && !elf_file_section(file, ".symtab", &(GElf_Shdr){0})))
            continue;
        elf_file_close(files[i]);
        files[i] = elf_file_open("%s", path);
    }
    elf_file_close(file);
}

static void search_place(const struct trace_facts *facts, const char *place, struct elf_file **files)
{
    FTS *tree = fts_open((char *[]){(char *)place, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; tree && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
            offer_file(facts, entry->fts_path, files);
    if (tree)
        fts_close(tree);
}

// Takes over `given`, which may be NULL.
static struct binary *open_module(struct renamer *renamer, struct module module, struct elf_file *given)
{
    const struct strings *strings = &renamer->facts->strings;
    const char *path = strings_text(strings, module.path);
    struct build_id id = build_id_parse(strings_text(strings, module.build_id));
    struct elf_file *file = given ?: elf_file_if_built_as(elf_file_open("%s", path), &id);
    file = file ?: search_debug_by_build_id("", &id) ?: search_perf_cache(&id, "debug");
    file = file ?: search_perf_cache(&id, "elf") ?: debuginfod_fetch(&renamer->context.servers, &id);
    if (!file)
        return NULL;
    struct binary *binary = binary_new(&renamer->context, BINARY_FILE, path, false);
    binary->run_as = string_copy(strings_text(strings, module.name));
    binary->debug_source = module.debug_source;
    binary->debug_source_sought = true;
    binary_open_for_names(binary, file);
    binary_read_details(binary);
    return binary;
}

static void open_modules(struct renamer *renamer, text_array places)
{
    const struct stacks *stacks = &renamer->facts->stacks;
    struct renamed_module *modules = renamer->result.modules;
    AUTO_FREE struct elf_file **given = allocate(stacks->modules.count, sizeof *given);
    AUTO_FREE bool *has_lines = allocate(stacks->modules.count, sizeof *has_lines);
    for (size_t i = 0; i < places.count; i++)
        search_place(renamer->facts, places.items[i], given);
    array_each (frame, &stacks->frames)
        has_lines[stacks->functions.items[frame->function].module] |= frame->file || frame->inlined;
    for (size_t i = 0; i < stacks->modules.count; i++) {
        struct module module = stacks->modules.items[i];
        bool is_file =
            module.kind == MODULE_USER && *strings_text(&renamer->facts->strings, module.path) == '/';
        modules[i].outcome = !is_file || has_lines[i] ? RENAMING_NEEDLESS
                             : !module.build_id       ? RENAMING_NO_BUILD_ID
                                                      : RENAMING_NOT_FOUND;
        if (modules[i].outcome == RENAMING_NOT_FOUND)
            renamer->binaries[i] = open_module(renamer, module, given[i]);
        else
            elf_file_close(given[i]);
    }
}

struct built_stack {
    uint32_t id;
    uint32_t inlined_count;
};

// The old frame stays unless the binary knows more of it.
static struct built_stack push_frame(struct renamer *renamer, struct built_stack stack, uint32_t frame_id,
                                     bool is_return, uint32_t most_inlined)
{
    struct stacks *stacks = &renamer->facts->stacks;
    struct frame old = stacks->frames.items[frame_id], frames[MAX_INLINE_DEPTH];
    struct function function = stacks->functions.items[old.function];
    struct binary *binary = renamer->binaries[function.module];
    size_t count = binary ? site_names_frames(&renamer->names, binary, old.address, is_return, frames) : 0;
    bool is_better =
        count && (frames[0].file || (symbol_table_find(&binary->symbols, old.address - is_return) &&
                                     stacks->functions.items[frames[0].function].name != function.name));
    struct renamed_module *module = &renamer->result.modules[function.module];
    struct frame_outcome *outcome = &renamer->outcomes[frame_id];
    module->addresses += !outcome->seen;
    module->improved += is_better && !outcome->improved;
    *outcome = (struct frame_outcome){true, outcome->improved || is_better};
    if (!is_better)
        return (struct built_stack){stacks_push(stacks, stack.id, frame_id), stack.inlined_count};
    module->outcome = RENAMING_DONE;
    size_t inlined = MIN(count - 1, most_inlined - stack.inlined_count);
    for (size_t i = 0; i <= inlined; i++)
        stack.id = stacks_push(stacks, stack.id, stacks_frame(stacks, frames[i]));
    stack.inlined_count += inlined;
    return stack;
}

static bool is_in_kernel(const struct stacks *stacks, uint32_t frame)
{
    return stacks->modules.items[stacks->functions.items[stacks->frames.items[frame].function].module].kind ==
           MODULE_KERNEL;
}

// How many inlined frames any stack may gain, and stay within the limit.
static uint32_t room_for_inlined(const struct stacks *stacks)
{
    AUTO_FREE uint32_t *depths = allocate(stacks->stacks.count, sizeof *depths);
    uint32_t deepest = 0;
    for (size_t id = 0; id < stacks->stacks.count; id++) {
        uint32_t caller = stacks->stacks.items[id].caller;
        depths[id] = caller == NO_STACK ? 1 : depths[caller] + 1;
        deepest = MAX(deepest, depths[id]);
    }
    return MAX_STACK_DEPTH - MIN(deepest, MAX_STACK_DEPTH);
}

// A frame's address is exact where its stack ends or enters the kernel, and otherwise a return address.
static void rebuild_stacks(struct renamer *renamer)
{
    const struct stacks *stacks = &renamer->facts->stacks;
    size_t count = stacks->stacks.count;
    uint32_t most_inlined = room_for_inlined(stacks);
    AUTO_FREE struct built_stack *exact = allocate(count, sizeof *exact);
    AUTO_FREE struct built_stack *calling = allocate(count, sizeof *calling);
    for (size_t id = 0; id < count; id++) {
        struct stack old = stacks->stacks.items[id];
        struct built_stack outer = {NO_STACK};
        if (old.caller != NO_STACK)
            outer = is_in_kernel(stacks, old.frame) ? exact[old.caller] : calling[old.caller];
        exact[id] = push_frame(renamer, outer, old.frame, false, most_inlined);
        calling[id] = push_frame(renamer, outer, old.frame, true, most_inlined);
        renamer->result.stacks[id] = exact[id].id;
    }
}

struct renaming stacks_rename(struct trace_facts *facts, text_array places)
{
    size_t module_count = facts->stacks.modules.count;
    AUTO_FREE struct binary **binaries = allocate(module_count, sizeof *binaries);
    AUTO_FREE struct frame_outcome *outcomes = allocate(facts->stacks.frames.count, sizeof *outcomes);
    struct renamer renamer = {
        facts, {&facts->strings, {.patient = true}}, {facts}, binaries, .outcomes = outcomes};
    renamer.result = (struct renaming){allocate(module_count, sizeof(struct renamed_module)), module_count,
                                       allocate(facts->stacks.stacks.count, sizeof(uint32_t))};
    open_modules(&renamer, places);
    rebuild_stacks(&renamer);
    renamer.result.servers_stalled = renamer.context.servers.stalled;
    site_names_free(&renamer.names);
    for (size_t i = 0; i < module_count; i++)
        if (binaries[i])
            binary_free(binaries[i]);
    return renamer.result;
}

void renaming_free(struct renaming *renaming)
{
    free(renaming->modules);
    free(renaming->stacks);
}
