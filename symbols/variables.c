// Names the global variable at an address of a process.
#include "symbols/variables.h"

#include "symbols/demangle.h"

#include <inttypes.h>

static void add_variables(struct symbol_table *table, const struct elf_file *file, const char *section)
{
    if (!file)
        return;
    GElf_Shdr header = {0};
    Elf_Data *data = elf_getdata(elf_file_section(file, section, &header), NULL);
    GElf_Sym symbol;
    for (int at = 0; gelf_getsym(data, at, &symbol); at++) {
        const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);
        if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_size && symbol.st_shndx != SHN_UNDEF &&
            name && *name)
            array_push(&table->symbols,
                       {symbol.st_value, symbol.st_value + symbol.st_size, name, .sized = true});
    }
}

static const struct symbol_table *table_of(struct variables *variables, uint32_t index,
                                           const struct binary *binary)
{
    if (index >= variables->by_binary.count)
        array_extend(&variables->by_binary, index + 1 - variables->by_binary.count);
    struct symbol_table *table = &variables->by_binary.items[index];
    if (map_get(&variables->is_read, index) != MAP_ABSENT)
        return table;
    map_put(&variables->is_read, index, true);
    add_variables(table, binary->file, ".symtab");
    add_variables(table, binary->file, ".dynsym");
    add_variables(table, binary->debug_file, ".symtab");
    symbol_table_sort(table);
    return table;
}

static string_id name_within(const struct symbol *symbol, uint64_t address, struct strings *strings)
{
    AUTO_FREE char *name = function_name_of(symbol->name);
    AUTO_FREE char *inside = string_format("%s+0x%" PRIx64, name, address - symbol->start);
    return strings_intern(strings, address == symbol->start ? name : inside);
}

// Only code is mapped here. A binary's data follows its code, and moves with it.
string_id variables_name(struct variables *variables, struct code_map *code, int32_t pid, uint64_t address,
                         struct strings *strings)
{
    const struct address_space *space = address_spaces_find(&code->spaces, pid);
    size_t after = space ? first_at_least(space->regions.items, space->regions.count, start, address + 1) : 0;
    if (!after)
        return NO_STRING;
    struct region region = space->regions.items[after - 1];
    const struct binary *binary = code->binaries.items[region.binary];
    if (binary->state == BINARY_UNOPENED)
        code_map_site(code, pid, region.start, false); // opens it
    if (!binary->file)
        return NO_STRING;
    uint64_t own = 0;
    array_each (segment, &binary->file->code_segments)
        if (segment->p_offset < region.file_offset + (region.end - region.start) &&
            region.file_offset < segment->p_offset + segment->p_filesz)
            own = address - region.start + region.file_offset - segment->p_offset + segment->p_vaddr;
    const struct symbol *symbol = symbol_table_find(table_of(variables, region.binary, binary), own);
    if (!symbol)
        return NO_STRING;
    uint64_t key = hash_mix(own, region.binary);
    if (map_get(&variables->names, key) == MAP_ABSENT)
        map_put(&variables->names, key, name_within(symbol, own, strings));
    return map_get(&variables->names, key);
}

void variables_free(struct variables *variables)
{
    array_each (table, &variables->by_binary)
        symbol_table_free(table);
    array_free(&variables->by_binary);
    map_free(&variables->is_read);
    map_free(&variables->names);
}
