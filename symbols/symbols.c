// Naming the sites of stacks, and storing the stacks.
#include "symbols/symbols.h"

#include "base/units.h"
#include "symbols/recent_stacks.h"
#include "symbols/site_names.h"
#include "symbols/variables.h"

#include <fcntl.h>

enum {
    MOST_LIVE_STACKS = 2 << 20, // bounds the recorder's memory; later new stacks keep one frame
    LARGEST_SOURCE_BYTES = 64 << 20,
    MOST_BINARIES_IN_A_WARNING = 4,
};

struct symbols {
    struct trace_facts *facts;
    const struct machine *machine;
    struct code_map code;
    struct site_names names;
    ARRAY(uint32_t) frames; // those of each named site, in a row
    bool provisional;       // the stacks will be refined
    struct map site_by_frame;
    bool ran_out_of_stacks;
    struct walk walk;
    struct variables variables;
    struct recent_stacks recent;
};

struct symbols *symbols_new(struct trace_facts *facts, const struct symbols_options *options)
{
    struct symbols *symbols = allocate(1, sizeof *symbols);
    symbols->facts = facts;
    symbols->machine = machine_named(options->machine);
    symbols->provisional = options->live;
    code_map_start(&symbols->code, options->live, facts);
    symbols->names.facts = facts;
    if (options->reads_kernel_first) {
        uint32_t site = code_map_site(&symbols->code, KERNEL_PID, 0, false);
        binary_read_details(symbols->code.sites.items[site].binary);
    }
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    recent_stacks_free(&symbols->recent);
    variables_free(&symbols->variables);
    code_map_free(&symbols->code);
    site_names_free(&symbols->names);
    array_free(&symbols->frames);
    map_free(&symbols->site_by_frame);
    free(symbols);
}

void symbols_expect_build_id(struct symbols *symbols, const char *path, const struct build_id *id)
{
    code_map_expect(&symbols->code, path, id);
}

void symbols_map(struct symbols *symbols, int32_t pid, const struct mapping *mapping)
{
    code_map_add(&symbols->code, pid, mapping);
}

void symbols_run_as(struct symbols *symbols, int32_t pid, const char *name)
{
    code_map_run_as(&symbols->code, pid, name);
}

void symbols_fork(struct symbols *symbols, int32_t parent_pid, int32_t child_pid)
{
    if (parent_pid != child_pid)
        address_spaces_copy(&symbols->code.spaces, parent_pid, child_pid);
}

void symbols_exec(struct symbols *symbols, int32_t pid)
{
    address_spaces_forget(&symbols->code.spaces, pid);
}

void symbols_exit(struct symbols *symbols, int32_t pid)
{
    address_spaces_forget(&symbols->code.spaces, pid);
}

static void name_site(struct symbols *symbols, uint32_t index)
{
    struct site *site = &symbols->code.sites.items[index];
    struct stacks *stacks = &symbols->facts->stacks;
    struct frame frames[MAX_INLINE_DEPTH];
    site->first_frame = symbols->frames.count;
    site->frame_count =
        site_names_frames(&symbols->names, site->binary, site->address, site->is_return, frames);
    if (symbols->provisional) { // a frame of its own, since two sites that look alike now may not later
        map_put(&symbols->site_by_frame, stacks->frames.count, index);
        array_push(&symbols->frames, stacks->frames.count);
        array_push(&stacks->frames, frames[0]);
        return;
    }
    for (size_t i = 0; i < site->frame_count; i++)
        array_push(&symbols->frames, stacks_frame(stacks, frames[i]));
}

static const struct site *named_site(struct symbols *symbols, uint32_t index)
{
    if (!symbols->code.sites.items[index].frame_count)
        name_site(symbols, index);
    return &symbols->code.sites.items[index];
}

// Inlined frames are left out where they would make the stack too deep.
static uint32_t push_site(struct symbols *symbols, uint32_t stack, uint32_t index, uint32_t *inlined_count)
{
    const struct site *site = named_site(symbols, index);
    uint32_t inlined = MIN(site->frame_count - 1, MAX_STACK_DEPTH - MAX_WALKED_SITES - 1 - *inlined_count);
    *inlined_count += inlined;
    for (size_t i = 0; i <= inlined; i++)
        stack = stacks_push(&symbols->facts->stacks, stack, symbols->frames.items[site->first_frame + i]);
    return stack;
}

static uint32_t truncated_root(struct symbols *symbols)
{
    return stacks_truncated_root(&symbols->facts->stacks, &symbols->facts->strings);
}

static bool is_stored(struct symbols *symbols, const struct walk *walk)
{
    uint32_t stack = walk->truncated ? truncated_root(symbols) : NO_STACK;
    for (size_t i = walk->count; i--;) {
        uint32_t first_frame = named_site(symbols, walk->sites[i])->first_frame;
        stack =
            map_get(&symbols->facts->stacks.stack_ids, map_key(stack, symbols->frames.items[first_frame]));
        if (stack == MAP_ABSENT)
            return false;
    }
    return true;
}

void symbols_read_ahead(struct symbols *symbols, int32_t pid, uint64_t address)
{
    uint32_t index = code_map_site(&symbols->code, pid, address, false);
    binary_function_range(symbols->code.sites.items[index].binary, 0);
}

void symbols_read_program_ahead(struct symbols *symbols, int32_t pid, const char *path)
{
    code_map_open_program(&symbols->code, pid, path);
}

static uint32_t walk_and_store(struct symbols *symbols, const struct raw_stack *raw)
{
    struct walk *walk = &symbols->walk;
    walk_stack(&symbols->code, symbols->machine, raw, walk);
    if (symbols->provisional && symbols->facts->stacks.stacks.count >= MOST_LIVE_STACKS &&
        !is_stored(symbols, walk)) {
        walk->count = 1;
        walk->truncated = symbols->ran_out_of_stacks = true;
    }
    uint32_t stack = walk->truncated ? truncated_root(symbols) : NO_STACK, inlined_count = 0;
    for (size_t i = walk->count; i--;)
        stack = push_site(symbols, stack, walk->sites[i], &inlined_count);
    return stack;
}

uint32_t symbols_stack(struct symbols *symbols, const struct raw_stack *raw)
{
    if (!raw->may_repeat || !raw->registers || !symbols->machine)
        return walk_and_store(symbols, raw);
    uint64_t key = recent_stacks_key(symbols->machine, raw, symbols->code.spaces.changes);
    uint32_t stack = recent_stacks_find(&symbols->recent, key, raw);
    if (stack == NO_STACK) {
        stack = walk_and_store(symbols, raw);
        recent_stacks_add(&symbols->recent, key, raw, &symbols->walk.returns, stack);
    }
    return stack;
}

string_id symbols_variable(struct symbols *symbols, int32_t pid, uint64_t address)
{
    return variables_name(&symbols->variables, &symbols->code, pid, address, &symbols->facts->strings);
}

uint32_t *symbols_refine(struct symbols *symbols)
{
    AUTO(stacks_free) struct stacks old = symbols->facts->stacks;
    symbols->facts->stacks = (struct stacks){0};
    site_names_free(&symbols->names);
    symbols->provisional = false;
    recent_stacks_free(&symbols->recent);
    array_each (binary, &symbols->code.binaries)
        binary_read_details(*binary);
    array_each (site, &symbols->code.sites)
        site->frame_count = 0;
    uint32_t *new_ids = allocate(old.stacks.count + 1, sizeof *new_ids);
    AUTO_FREE uint32_t *inlined_counts = allocate(old.stacks.count + 1, sizeof *inlined_counts);
    for (size_t id = 0; id < old.stacks.count; id++) {
        uint32_t caller = old.stacks.items[id].caller;
        uint32_t site = map_get(&symbols->site_by_frame, old.stacks.items[id].frame);
        inlined_counts[id] = caller == NO_STACK ? 0 : inlined_counts[caller];
        new_ids[id] = site == MAP_ABSENT ? truncated_root(symbols)
                                         : push_site(symbols, caller == NO_STACK ? NO_STACK : new_ids[caller],
                                                     site, &inlined_counts[id]);
    }
    return new_ids;
}

static void warn_of_files(struct symbols *symbols, enum binary_state state, const char *trouble)
{
    AUTO(strings_free) struct strings paths = {0};
    array_each (binary, &symbols->code.binaries)
        if ((*binary)->kind == BINARY_FILE && (*binary)->state == state)
            strings_intern(&paths, (*binary)->path);
    size_t count = paths.texts.count, listed = MIN(count, MOST_BINARIES_IN_A_WARNING);
    AUTO_BUFFER struct buffer list = {0};
    for (size_t i = 0; i < listed; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", paths.texts.items[i]);
    if (listed < count)
        buffer_printf(&list, " and %zu more", count - listed);
    if (count)
        facts_warn(symbols->facts, "no function names for %s: %s%s", list.bytes, trouble,
                   symbols->code.live ? "" : ". `perf archive`, where it was recorded, packs the binaries");
}

static void stamp_source(struct trace_facts *facts, struct map *seen, string_id file)
{
    if (!file || map_get(seen, file) != MAP_ABSENT)
        return;
    map_put(seen, file, true);
    struct stat status;
    AUTO_CLOSE int descriptor = open_regular_file(AT_FDCWD, strings_text(&facts->strings, file), 0, &status);
    if (descriptor < 0 || !status.st_size || status.st_size > LARGEST_SOURCE_BYTES)
        return;
    AUTO_BUFFER struct buffer text = {0};
    read_regular_file(descriptor, &status, LARGEST_SOURCE_BYTES, &text);
    array_push(&facts->stacks.sources, {file, source_hash(text.bytes, text.size)});
}

void symbols_finish(struct symbols *symbols)
{
    struct trace_facts *facts = symbols->facts;
    warn_of_files(symbols, BINARY_ABSENT, "missing or unreadable");
    warn_of_files(symbols, BINARY_DIFFERENT, "not the build that was recorded");
    warn_of_files(symbols, BINARY_UNCHECKED, "the trace has no build id to know the right file by");
    array_each (binary, &symbols->code.binaries)
        if ((*binary)->kind == BINARY_KERNEL && (*binary)->state == BINARY_ABSENT)
            facts_warn(facts, "no function names for the kernel: %s",
                       symbols->code.live ? "/proc/kallsyms hides its addresses (see kernel.kptr_restrict)"
                                          : "its symbols are not at hand");
    if (symbols->code.context.servers.stalled)
        facts_warn(facts, "the servers in DEBUGINFOD_URLS were too slow, so names may be missing; %s",
                   symbols->code.live ? "`ccviz symbolize` asks again, and waits"
                                      : "DEBUGINFOD_TIMEOUT=90 waits longer");
    if (symbols->ran_out_of_stacks)
        facts_warn(facts, "the recording reached %s distinct stacks; later new ones are truncated",
                   format_count(MOST_LIVE_STACKS).text);
    if (!symbols->code.live)
        return;
    AUTO(map_free) struct map seen = {0};
    array_each (function, &facts->stacks.functions)
        stamp_source(facts, &seen, function->file);
    array_each (frame, &facts->stacks.frames)
        stamp_source(facts, &seen, frame->file);
}
