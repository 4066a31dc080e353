// Symbol tables from ELF files, /proc/kallsyms and perf map files.
#include "symbols/symbol_table.h"

#include "base/bounds.h"
#include "base/map.h"

enum {
    PLT_ENTRY_BYTES = 16,
    LONGEST_KERNEL_FUNCTION_BYTES = 1 << 20,
    MOST_NESTED_SYMBOLS = 8,
};

// The name that a programmer calls it by: `malloc`, not `__libc_malloc` or `__GI___libc_malloc`.
static uint32_t rank_name(const char *name, bool exported, bool sized)
{
    uint32_t underscores = MIN(strspn(name, "_"), 15), length = strnlen(name, 255);
    bool outdated = memchr(name, '@', length) && !memmem(name, length, "@@", 2);
    uint32_t merits = 4 * sized + 2 * !outdated + exported;
    return merits << 14 | (15 - underscores) << 8 | (255 - length);
}

static void add_elf_symbol(struct symbol_table *table, const struct elf_file *file, const GElf_Sym *symbol,
                           const char *name)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    bool is_label = type == STT_NOTYPE && name[0] != '$' && name[0] != '.';
    GElf_Shdr section;
    if ((type != STT_FUNC && !is_label) || !*name ||
        !gelf_getshdr(elf_getscn(file->elf, symbol->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return;
    uint64_t start = symbol->st_value & (file->header.e_machine == EM_ARM ? ~1 : ~0); // the Thumb bit
    bool sized = symbol->st_size;
    array_push(&table->symbols,
               {start, sized ? start + symbol->st_size : section.sh_addr + section.sh_size, name,
                rank_name(name, GELF_ST_BIND(symbol->st_info) != STB_LOCAL, sized), sized});
}

void symbol_table_add_elf(struct symbol_table *table, const struct elf_file *file)
{
    static const char *const sections[] = {".symtab", ".dynsym"};
    for (size_t i = 0; file && i < COUNT_OF(sections); i++) {
        GElf_Shdr header = {0};
        Elf_Data *data = elf_getdata(elf_file_section(file, sections[i], &header), NULL);
        GElf_Sym symbol;
        for (int at = 0; gelf_getsym(data, at, &symbol); at++)
            add_elf_symbol(table, file, &symbol, elf_strptr(file->elf, header.sh_link, symbol.st_name) ?: "");
    }
}

static uint32_t merit_of_alias(const struct elf_file *file, size_t names, const GElf_Sym *symbol)
{
    return rank_name(elf_strptr(file->elf, names, symbol->st_name) ?: "",
                     GELF_ST_BIND(symbol->st_info) == STB_GLOBAL, true);
}

// A library's slot for a function of its own that is picked at load time, such as memcpy, has only the
// address of the code that picks. This gives the symbol for each such address: of several, the one with the
// best name.
static struct map picked_functions(const struct elf_file *file, Elf_Data *symbols, size_t names)
{
    struct map by_address = {0};
    GElf_Sym symbol, other;
    for (int at = 0; gelf_getsym(symbols, at, &symbol); at++) {
        if (GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC)
            continue;
        uint32_t known = map_get(&by_address, symbol.st_value);
        if (known == MAP_ABSENT || !gelf_getsym(symbols, known, &other) ||
            merit_of_alias(file, names, &symbol) > merit_of_alias(file, names, &other))
            map_put(&by_address, symbol.st_value, at);
    }
    return by_address;
}

// The stubs have no symbols, but stand in the order of the slots that they jump through.
void symbol_table_add_plt(struct symbol_table *table, const struct elf_file *file)
{
    GElf_Shdr stubs, dynamic, unused;
    bool is_arm = file->header.e_machine == EM_AARCH64;
    bool has_header = !elf_file_section(file, ".plt.sec", &stubs);
    Elf_Data *relocations = elf_getdata(elf_file_section(file, ".rela.plt", &unused), NULL);
    Elf_Data *symbols = elf_getdata(elf_file_section(file, ".dynsym", &dynamic), NULL);
    if ((!is_arm && file->header.e_machine != EM_X86_64) || !symbols ||
        (has_header && !elf_file_section(file, ".plt", &stubs)))
        return;
    GElf_Rela slot;
    uint64_t first_slot = UINT64_MAX, slots = 0;
    for (; gelf_getrela(relocations, slots, &slot); slots++)
        first_slot = MIN(first_slot, slot.r_offset);
    uint64_t header_bytes = has_header * (is_arm ? 2 : 1) * PLT_ENTRY_BYTES;
    if (stubs.sh_size != header_bytes + slots * PLT_ENTRY_BYTES)
        return; // some other layout
    AUTO(map_free) struct map picked = picked_functions(file, symbols, dynamic.sh_link);
    for (int at = 0; gelf_getrela(relocations, at, &slot); at++) {
        GElf_Sym symbol;
        uint64_t index = (slot.r_offset - first_slot) / sizeof(uint64_t);
        uint32_t number = GELF_R_SYM(slot.r_info) ?: map_get(&picked, slot.r_addend);
        const char *name = number != MAP_ABSENT && gelf_getsym(symbols, number, &symbol)
                               ? elf_strptr(file->elf, dynamic.sh_link, symbol.st_name)
                               : NULL;
        if (!name || !*name || index >= slots)
            continue;
        uint64_t start = stubs.sh_addr + header_bytes + index * PLT_ENTRY_BYTES;
        array_push(&table->texts, string_format("%.1024s@plt", name));
        array_push(&table->symbols,
                   {start, start + PLT_ENTRY_BYTES, *array_last(&table->texts), .sized = true});
    }
}

// "ffffffff81000000 T _text", with "\t[module]" after a module's. Hidden addresses are all 0.
void symbol_table_add_kallsyms(struct symbol_table *table, char *text, const char *anchor,
                               uint64_t anchor_address)
{
    array_push(&table->texts, text);
    uint64_t shift = 0;
    for (char *line; (line = strsep(&text, "\n"));) {
        uint64_t start = strtoull(line, &line, 16);
        if (!start || strnlen(line, 4) < 4 || !strchr("tTwW", line[1]))
            continue;
        char *module = line + 3;
        const char *name = strsep(&module, "\t");
        if (anchor && anchor_address && strcmp(name, anchor) == 0)
            shift = anchor_address - start;
        if (!module || !shift) // after another boot, modules are anywhere
            array_push(&table->symbols, {start, start + LONGEST_KERNEL_FUNCTION_BYTES, name,
                                         rank_name(name, line[1] == 'T', false)});
    }
    array_each (symbol, &table->symbols) {
        symbol->start += shift;
        symbol->end += shift;
    }
}

// "7f3a1c0 4e name". Where code was replaced, the later line counts.
void symbol_table_add_perf_map(struct symbol_table *table, char *text)
{
    array_push(&table->texts, text);
    for (char *line; (line = strsep(&text, "\n"));) {
        uint64_t start = strtoull(line, &line, 16);
        uint64_t size = strtoull(line, &line, 16);
        if (!size || line[0] != ' ' || !line[1])
            continue;
        line[MIN(strcspn(line, "\r"), MAX_NAME_BYTES)] = '\0';
        array_push(&table->symbols, {start, start + size, line + 1, table->symbols.count, true});
    }
}

static int by_start_then_rank(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return COMPARE(a->start, b->start) ?: COMPARE(b->rank, a->rank) ?: strcmp(a->name, b->name);
}

void symbol_table_sort(struct symbol_table *table)
{
    array_sort(&table->symbols, by_start_then_rank);
    size_t kept = 0;
    array_each (symbol, &table->symbols) {
        struct symbol *last = kept ? &table->symbols.items[kept - 1] : NULL;
        bool is_inner_label = last && last->sized && !symbol->sized && symbol->start < last->end;
        if (is_inner_label || (last && last->start == symbol->start))
            continue;
        if (last && !last->sized)
            last->end = MIN(last->end, symbol->start);
        table->symbols.items[kept++] = *symbol;
    }
    table->symbols.count = kept;
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    const struct symbol *symbols = table->symbols.items, *best = NULL;
    size_t after = first_at_least(symbols, table->symbols.count, start, address + 1);
    for (size_t back = 1; back <= MIN(after, MOST_NESTED_SYMBOLS); back++) {
        const struct symbol *symbol = &symbols[after - back];
        if (address < symbol->end && (!best || symbol->rank > best->rank))
            best = symbol;
    }
    return best;
}

void symbol_table_free(struct symbol_table *table)
{
    array_each (text, &table->texts)
        free(*text);
    array_free(&table->texts);
    array_free(&table->symbols);
}
