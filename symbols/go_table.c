// Reads Go's table of functions. Its layout is that of the runtime's pcHeader and _func.
#include "symbols/go_table.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1

enum {
    INDEX_ENTRY_BYTES = 8, // where a function's code begins, and where its record is
    FLAG_TOP_FRAME = 1,
    FLAG_SWITCHES_STACKS = 2,
};

struct go_function {
    uint64_t start;
    const char *name;
    uint32_t frame_sizes, files, lines; // places among the tables of values
    uint32_t unit, start_line;
    uint8_t flags;
};

static struct go_table read_header(struct cursor whole, uint64_t text_section)
{
    struct cursor in = whole;
    uint32_t magic = cursor_u32(&in), padding = cursor_u16(&in);
    struct go_table go = {.instruction_bytes = cursor_u8(&in), .has_start_lines = magic == MAGIC_1_20};
    uint8_t word_bytes = cursor_u8(&in);
    if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || padding || (word_bytes != 4 && word_bytes != 8))
        return (struct go_table){0};
    uint64_t function_count = cursor_uint(&in, word_bytes);
    cursor_skip(&in, word_bytes); // the number of files
    go.text_start = cursor_uint(&in, word_bytes) ?: text_section;
    struct cursor *parts[] = {&go.names, &go.units, &go.files, &go.values, &go.functions};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        uint64_t place = cursor_uint(&in, word_bytes);
        struct cursor part = cursor_at(&whole, place);
        *parts[i] = cursor_over(part.at, cursor_left(&part), whole.swapped);
    }
    if (in.overran || function_count >= cursor_left(&go.functions) / INDEX_ENTRY_BYTES)
        return (struct go_table){0};
    go.function_count = function_count;
    return go;
}

static struct cursor section_bytes(const struct elf_file *file, const char *name)
{
    Elf_Data *data = elf_getdata(elf_file_section(file, name, &(GElf_Shdr){0}), NULL);
    return cursor_over(data ? data->d_buf : NULL, data && data->d_buf ? data->d_size : 0,
                       elf_file_is_swapped(file));
}

struct go_table go_table_find(const struct elf_file *file)
{
    // In a position-independent program that the system's linker made, it is somewhere within the last.
    static const char *const sections[] = {".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"};
    GElf_Shdr text;
    if (!elf_file_section(file, ".go.buildinfo", &text) || !elf_file_section(file, ".text", &text))
        return (struct go_table){0};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        for (struct cursor in = section_bytes(file, sections[i]); cursor_left(&in);
             cursor_skip(&in, sizeof(uint32_t))) {
            struct go_table go = read_header(cursor_over(in.at, cursor_left(&in), in.swapped), text.sh_addr);
            if (go.function_count)
                return go;
        }
    return (struct go_table){0};
}

// One past the last function gives the end of the code.
static uint64_t start_of(const struct go_table *go, uint32_t index)
{
    struct cursor in = cursor_at(&go->functions, (uint64_t)index * INDEX_ENTRY_BYTES);
    return go->text_start + cursor_u32(&in);
}

static const char *text_at(const struct cursor *texts, uint32_t place)
{
    struct cursor in = cursor_at(texts, place);
    return cursor_string(&in);
}

static struct go_function function_at(const struct go_table *go, uint32_t index)
{
    struct cursor entry = cursor_at(&go->functions, (uint64_t)index * INDEX_ENTRY_BYTES + sizeof(uint32_t));
    struct cursor in = cursor_at(&go->functions, cursor_u32(&entry));
    struct go_function function = {.start = go->text_start + cursor_u32(&in)};
    function.name = text_at(&go->names, cursor_u32(&in));
    cursor_skip(&in, 2 * sizeof(uint32_t)); // its arguments' size, and where deferred calls return
    function.frame_sizes = cursor_u32(&in);
    function.files = cursor_u32(&in);
    function.lines = cursor_u32(&in);
    cursor_skip(&in, sizeof(uint32_t)); // the number of further tables
    function.unit = cursor_u32(&in);
    function.start_line = go->has_start_lines ? cursor_u32(&in) : 0;
    cursor_skip(&in, 1); // which of the runtime's special functions it is
    function.flags = cursor_u8(&in);
    return function;
}

static bool find_function(const struct go_table *go, uint64_t address, struct go_function *function)
{
    uint32_t low = 0, high = go->function_count;
    if (!high || address < start_of(go, 0) || address >= start_of(go, high))
        return false;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (start_of(go, middle) <= address)
            low = middle;
        else
            high = middle;
    }
    *function = function_at(go, low);
    return true;
}

// A table is pairs of a change of value, zigzag-coded, and how much code the new value holds for. -1 is none.
static int32_t value_at(const struct go_table *go, uint32_t table, uint64_t start, uint64_t address)
{
    struct cursor in = cursor_at(&go->values, table);
    uint32_t value = -1;
    for (uint64_t reached = start; table && !in.overran;) {
        uint32_t change = cursor_varint(&in);
        if (!change && reached != start)
            break;
        value += change >> 1 ^ -(change & 1);
        reached += cursor_varint(&in) * go->instruction_bytes;
        if (address < reached)
            return (int32_t)value;
    }
    return -1;
}

void go_table_add_symbols(const struct go_table *go, struct symbol_table *table)
{
    for (uint32_t i = 0; i < go->function_count; i++) {
        const char *name = function_at(go, i).name;
        if (*name) // of the lowest rank, so that a symbol table's name comes first
            array_push(&table->symbols, {start_of(go, i), start_of(go, i + 1), name, .sized = true});
    }
}

static struct go_place place_at(const struct go_table *go, const struct go_function *function,
                                uint64_t address)
{
    int32_t file = value_at(go, function->files, function->start, address);
    int32_t line = value_at(go, function->lines, function->start, address);
    if (file < 0 || line < 0)
        return (struct go_place){0};
    struct cursor in = cursor_at(&go->units, ((uint64_t)function->unit + file) * sizeof(uint32_t));
    const char *path = text_at(&go->files, cursor_u32(&in));
    return in.overran || !*path ? (struct go_place){0} : (struct go_place){path, line};
}

bool go_table_places(const struct go_table *go, uint64_t address, struct go_place *definition,
                     struct go_place *running)
{
    struct go_function function;
    if (!find_function(go, address, &function))
        return false;
    *definition = place_at(go, &function, function.start);
    definition->line = function.start_line ?: definition->line;
    *running = place_at(go, &function, address);
    return true;
}

// These leave a goroutine for the thread's own stack, where the scheduler and the collector run.
static bool starts_system_stack(const char *name)
{
    return strcmp(name, "runtime.mcall") == 0 || strcmp(name, "runtime.morestack") == 0 ||
           strcmp(name, "runtime.systemstack") == 0;
}

struct unwind_rule *go_table_unwind_rule(const struct go_table *go, const struct machine *machine,
                                         uint64_t address)
{
    struct go_function function;
    if (!find_function(go, address, &function))
        return NULL;
    if (function.flags & FLAG_TOP_FRAME || starts_system_stack(function.name))
        return unwind_rule_outermost();
    int32_t frame_bytes = value_at(go, function.frame_sizes, function.start, address);
    return frame_bytes < 0 || function.flags & FLAG_SWITCHES_STACKS ? NULL
                                                                    : unwind_rule_fixed(machine, frame_bytes);
}
