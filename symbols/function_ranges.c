// The ranges of .eh_frame's entries. libdw splits the section into entries, but leaves their addresses
// encoded.
#include "symbols/function_ranges.h"

#include "base/cursor.h"
#include "base/map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum {
    FORM_BITS = 0x0f,
    BASE_BITS = 0x70,
};

// Marks the cursor at a form of varying length, which no linker gives to an address of code.
static uint64_t take_encoded(struct cursor *in, uint8_t encoding, size_t address_bytes)
{
    switch (encoding & FORM_BITS) {
    case DW_EH_PE_absptr:
        return cursor_uint(in, address_bytes);
    case DW_EH_PE_udata4:
        return cursor_u32(in);
    case DW_EH_PE_sdata4:
        return (int32_t)cursor_u32(in);
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return cursor_u64(in);
    default:
        in->overran = true;
        return 0;
    }
}

// Each letter of the augmentation has its data in turn, and R's is how addresses are encoded.
static uint8_t address_encoding(const Dwarf_CIE *common, bool swapped, size_t address_bytes)
{
    struct cursor in = cursor_over(common->augmentation_data, common->augmentation_data_size, swapped);
    for (const char *letter = common->augmentation; *letter && *letter != 'R'; letter++) {
        if (*letter == 'P')
            take_encoded(&in, cursor_u8(&in), address_bytes);
        else if (*letter == 'L')
            cursor_skip(&in, 1);
    }
    uint8_t encoding = strchr(common->augmentation, 'R') ? cursor_u8(&in) : DW_EH_PE_absptr;
    return in.overran ? DW_EH_PE_omit : encoding;
}

void function_ranges_add(struct symbol_table *table, const struct elf_file *file)
{
    GElf_Shdr section = {0};
    Elf_Data *data = elf_getdata(elf_file_section(file, ".eh_frame", &section), NULL);
    if (!data || !data->d_buf)
        return;
    const unsigned char *identity = file->header.e_ident;
    size_t address_bytes = identity[EI_CLASS] == ELFCLASS32 ? 4 : 8;
    bool swapped = elf_file_is_swapped(file);
    AUTO(map_free) struct map encodings = {0}; // by the place of the entries' common part
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next; dwarf_next_cfi(identity, data, true, at, &next, &entry) == 0; at = next) {
        if (dwarf_cfi_cie_p(&entry)) {
            map_put(&encodings, at, address_encoding(&entry.cie, swapped, address_bytes));
            continue;
        }
        uint32_t encoding = map_get(&encodings, entry.fde.CIE_pointer);
        struct cursor in = cursor_over(entry.fde.start, entry.fde.end - entry.fde.start, swapped);
        uint64_t start = take_encoded(&in, encoding, address_bytes);
        uint64_t size = take_encoded(&in, encoding, address_bytes);
        if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
            start += section.sh_addr + (entry.fde.start - (const uint8_t *)data->d_buf);
        if (!in.overran && (encoding & BASE_BITS) <= DW_EH_PE_pcrel && size)
            array_push(&table->symbols, {start, start + size, "", .sized = true});
    }
}
