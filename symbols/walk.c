// Walking stacks.
#include "symbols/walk.h"

#include "base/text.h"
#include "symbols/stack_holes.h"

#include <linux/perf_event.h>

enum {
    ENTRY_CODE_BYTES = 64,
    LARGEST_VDSO_FRAME_BYTES = 256,
    PYTHON_TRAMPOLINE_FRAME_BYTES = 8,
};

static bool add_site(struct walk *walk, uint32_t site)
{
    if (walk->count == MAX_WALKED_SITES) {
        walk->truncated = true;
        return false;
    }
    walk->sites[walk->count++] = site;
    return true;
}

// Returns how many of the sites are in user space.
static size_t add_callchain(struct code_map *code, const struct raw_stack *raw, bool with_user,
                            struct walk *walk)
{
    uint64_t context = raw->in_kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;
    size_t user_count = 0;
    bool is_return = false;
    for (size_t i = 0; i < raw->callchain_count; i++) {
        uint64_t address = raw->callchain[i];
        if (address >= (uint64_t)PERF_CONTEXT_MAX) {
            context = address;
            is_return = false;
            continue;
        }
        bool in_user = context == (uint64_t)PERF_CONTEXT_USER;
        if ((in_user && !with_user) || (is_return && !address))
            continue;
        uint32_t site = in_user ? code_map_site(code, raw->pid, address, is_return)
                        : context == (uint64_t)PERF_CONTEXT_KERNEL
                            ? code_map_site(code, KERNEL_PID, address, is_return)
                            : UNKNOWN_SITE;
        // Live, all mappings are known, so this was no frame pointer and the rest is noise.
        if ((code->live && is_return && site == UNKNOWN_SITE) || !add_site(walk, site))
            break;
        user_count += in_user;
        is_return = true;
    }
    return user_count;
}

static bool take_registers(const struct machine *machine, const struct raw_stack *raw,
                           struct registers *registers)
{
    uint8_t places[64], count = 0; // by perf's number
    for (uint64_t left = raw->register_mask; left; left &= left - 1)
        places[__builtin_ctzll(left)] = count++;
    *registers = (struct registers){0};
    for (size_t i = 0; i < machine->register_count; i++) {
        if (raw->register_mask >> machine->perf_numbers[i] & 1) {
            registers->values[i] = raw->registers[places[machine->perf_numbers[i]]];
            registers->known |= UINT64_C(1) << i;
        }
    }
    return registers->known >> machine->program_counter & registers->known >> machine->stack_pointer & 1;
}

// What calls Python's interpreter from anonymous memory is a trampoline of -X perf, which names the function
// being run. On x86-64 it has neither unwind tables nor, in most builds, a frame pointer.
static bool is_python_trampoline(const struct machine *machine, const struct site *site,
                                 const struct site *callee, const struct registers *registers)
{
    if (site->binary->kind != BINARY_JIT || !callee || !machine->calls_push_return_address ||
        registers->values[machine->frame_pointer] == registers->values[machine->stack_pointer])
        return false;
    const struct symbol *symbol =
        symbol_table_find(&callee->binary->symbols, callee->address - callee->is_return);
    return symbol && starts_with(symbol->name, "_PyEval_EvalFrameDefault");
}

static const struct unwind_rule *rule_of(const struct machine *machine, struct site *site,
                                         const struct site *callee, const struct registers *registers)
{
    if (!site->rule_sought)
        site->rule = is_python_trampoline(machine, site, callee, registers)
                         ? unwind_rule_fixed(machine, PYTHON_TRAMPOLINE_FRAME_BYTES)
                         : binary_unwind_rule(site->binary, machine, site->address - site->is_return);
    site->rule_sought = true;
    return site->rule;
}

// The dynamic loader's entry has no unwind tables to say that it is one.
static bool is_entry_code(const struct site *site)
{
    const struct elf_file *file = site->binary->file;
    return file && file->header.e_entry && site->address - file->header.e_entry < ENTRY_CODE_BYTES &&
           starts_with(basename(site->binary->path), "ld-");
}

static enum unwind_result guess_caller(const struct code_map *code, const struct machine *machine,
                                       int32_t pid, const struct site *site, const struct stack_copy *memory,
                                       struct registers *registers)
{
    if (is_entry_code(site))
        return UNWIND_OUTERMOST;
    // The vdso is built with frame pointers. Where that register points far off, it has yet to make its
    // frame.
    bool in_vdso = site->binary->kind == BINARY_VDSO;
    if (in_vdso && registers->values[machine->frame_pointer] - registers->values[machine->stack_pointer] <=
                       LARGEST_VDSO_FRAME_BYTES)
        return unwind_by_frame_pointer(machine, memory, registers);
    if (site->binary->kind != BINARY_JIT && !site->binary->file && !in_vdso)
        return UNWIND_FAILED; // it may well have tables, and a guess would skip frames
    if (site->binary->go.function_count && site->is_return)
        return UNWIND_FAILED; // Go has switched stacks here, and the other one was not copied
    struct registers caller = *registers;
    if (!site->is_return && site->binary->kind != BINARY_JIT &&
        unwind_frameless(machine, memory, &caller) == UNWIND_CALLER &&
        address_space_region(address_spaces_find(&code->spaces, pid),
                             caller.values[machine->program_counter])) {
        *registers = caller;
        return UNWIND_CALLER;
    }
    return unwind_by_frame_pointer(machine, memory, registers);
}

// After a step by a rule, from a frame that began at `frame_start`.
static void note_return(const struct machine *machine, const struct stack_copy *memory, uint64_t frame_start,
                        const struct registers *caller, struct return_places *returns)
{
    uint64_t word, end = caller->values[machine->stack_pointer] - memory->start;
    uint64_t at = machine->calls_push_return_address ? end - sizeof word : frame_start - memory->start;
    bool is_found =
        !machine->calls_push_return_address && frame_start == memory->start && at == end; // in a register
    for (uint64_t last = MIN(end, MIN(memory->size, UINT16_MAX)); at < last && last - at >= sizeof word;
         at += sizeof word) {
        memcpy(&word, memory->bytes + at, sizeof word);
        if ((word & machine->code_address_mask) != caller->values[machine->program_counter])
            continue;
        is_found = true;
        if (returns->count < COUNT_OF(returns->offsets))
            returns->offsets[returns->count++] = at;
        else
            returns->are_all = false;
    }
    returns->are_all &= is_found;
}

static void add_unwound(struct code_map *code, const struct machine *machine, const struct raw_stack *raw,
                        struct registers *registers, struct walk *walk)
{
    struct stack_copy memory = {registers->values[machine->stack_pointer], raw->memory, raw->memory_bytes};
    enum unwind_result result = UNWIND_INTERRUPTED;
    walk->returns.are_all = raw->may_repeat && !raw->registers_are_32_bit;
    while (result == UNWIND_CALLER || result == UNWIND_INTERRUPTED) {
        uint32_t index = code_map_site(code, raw->pid, registers->values[machine->program_counter],
                                       result == UNWIND_CALLER);
        if ((index == UNKNOWN_SITE && walk->count) || !add_site(walk, index) || raw->registers_are_32_bit)
            break;
        struct site *site = &code->sites.items[index];
        const struct site *callee = walk->count > 1 ? &code->sites.items[walk->sites[walk->count - 2]] : NULL;
        const struct unwind_rule *rule = rule_of(machine, site, callee, registers);
        uint64_t frame_start = registers->values[machine->stack_pointer];
        result = rule ? unwind_by_rule(rule, machine, &memory, registers)
                      : guess_caller(code, machine, raw->pid, site, &memory, registers);
        uint64_t copy_end = memory.start + memory.size, frame_end = registers->values[machine->stack_pointer];
        if (code->live && rule && result == UNWIND_FAILED && memory.size && frame_end > copy_end)
            stack_hole_fill(&code->filled_holes, raw->pid, copy_end, frame_end);
        walk->returns.are_all &= rule && result != UNWIND_INTERRUPTED;
        if (walk->returns.are_all && result == UNWIND_CALLER)
            note_return(machine, &memory, frame_start, registers, &walk->returns);
    }
    walk->truncated |= result != UNWIND_OUTERMOST;
}

// A chain of frame pointers has no sure end. One that leads out into the C library, which starts programs and
// threads, is taken to be whole.
static bool reaches_runtime(const struct code_map *code, const struct walk *walk)
{
    const struct binary *outermost = code->sites.items[walk->sites[walk->count - 1]].binary;
    const char *name = basename(outermost->path);
    if (starts_with(name, "libc.") || starts_with(name, "libc-") || starts_with(name, "libpthread") ||
        starts_with(name, "ld-"))
        return true;
    static const char *const entries[] = {"_start",       "__libc_start_call_main", "__libc_start_main",
                                          "start_thread", "runtime.goexit.abi0",    "runtime.goexit"};
    const struct symbol *symbol =
        symbol_table_find(&outermost->symbols, code->sites.items[walk->sites[walk->count - 1]].address - 1);
    for (size_t i = 0; symbol && i < COUNT_OF(entries); i++)
        if (strcmp(symbol->name, entries[i]) == 0)
            return true;
    return false;
}

// Late in an exec the old program is gone, stack and all, and the new one has yet to start.
static bool is_between_programs(const struct code_map *code, const struct machine *machine,
                                const struct raw_stack *raw, const struct registers *registers)
{
    return raw->in_kernel && !raw->memory_bytes &&
           !address_space_region(address_spaces_find(&code->spaces, raw->pid),
                                 registers->values[machine->program_counter]);
}

void walk_stack(struct code_map *code, const struct machine *machine, const struct raw_stack *raw,
                struct walk *walk)
{
    walk->count = 0;
    walk->truncated = walk->returns.are_all = false;
    walk->returns.count = 0;
    struct registers registers;
    bool unwinds = raw->registers && machine && take_registers(machine, raw, &registers);
    size_t user_count = add_callchain(code, raw, !unwinds, walk);
    if (!walk->count && (raw->in_kernel || !unwinds))
        add_site(walk, code_map_site(code, raw->in_kernel ? KERNEL_PID : raw->pid, raw->ip, false));
    if (unwinds && is_between_programs(code, machine, raw, &registers))
        return;
    if (unwinds)
        add_unwound(code, machine, raw, &registers, walk);
    else if (code->live && user_count)
        walk->truncated |= user_count == 1 || !reaches_runtime(code, walk);
    else if (raw->registers && !user_count)
        walk->truncated = true;
}
