// Source lines and inlined functions, by libdw. Units and functions are indexed here, because libdw's own
// search needs .debug_aranges, which clang leaves out, and walks a whole unit for each address.
#include "symbols/debug_info.h"

#include "symbols/debug_names.h"
#include "symbols/search.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

enum {
    DEEPEST_NESTING = 128,
    MOST_RANGES = 1 << 24, // a damaged file can point all its entries at one long list
};

struct code_range {
    uint64_t start, end;
    Dwarf_Die entry;
};

typedef ARRAY(struct code_range) range_array;

struct debug_info {
    Dwarf *dwarf;
    struct elf_file *shared_file; // what dwz moved out of several debug files
    Dwarf *shared_dwarf;
    struct strings *strings;
    range_array units;
    ARRAY(range_array) functions; // of each unit that was asked about
    struct map functions_by_unit;
    ARRAY(struct source_frame) described;
    struct map described_by_entry;
    size_t range_count;
};

static void add_ranges(struct debug_info *info, range_array *ranges, Dwarf_Die *entry)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0;
         info->range_count < MOST_RANGES && (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;
         info->range_count++)
        if (start && start < end) // the linker moves discarded code to 0
            array_push(ranges, {start, end, *entry});
}

static int by_start(const void *left, const void *right)
{
    const struct code_range *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static Dwarf_Die *find_range(const range_array *ranges, uint64_t address)
{
    size_t after = first_at_least(ranges->items, ranges->count, start, address + 1);
    return after && address < ranges->items[after - 1].end ? &ranges->items[after - 1].entry : NULL;
}

// Left to itself, libdw would open whatever path the file names, be it a pipe.
static bool attach_shared_file(struct debug_info *info, struct debuginfod *servers)
{
    const char *path;
    const void *id_bytes;
    ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &path, &id_bytes);
    if (id_size <= 0)
        return true;
    struct build_id id = build_id_from(id_bytes, id_size);
    info->shared_file = search_debug_by_build_id("", &id)
                            ?: elf_file_if_built_as(elf_file_open("%s", path), &id) ?: debuginfod_fetch(servers, &id);
    if (info->shared_file)
        info->shared_dwarf = dwarf_begin_elf(info->shared_file->elf, DWARF_C_READ, NULL);
    if (info->shared_dwarf)
        dwarf_setalt(info->dwarf, info->shared_dwarf);
    return info->shared_dwarf;
}

struct debug_info *debug_info_open(const struct elf_file *file, struct strings *strings,
                                   struct debuginfod *servers)
{
    struct debug_info *info = allocate(1, sizeof *info);
    info->strings = strings;
    info->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!info->dwarf || !attach_shared_file(info, servers)) {
        debug_info_close(info);
        return NULL;
    }
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;)
        if (entry.addr)
            add_ranges(info, &info->units, &entry);
    array_sort(&info->units, by_start);
    return info;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    array_each (functions, &info->functions)
        array_free(functions);
    array_free(&info->functions);
    array_free(&info->units);
    array_free(&info->described);
    map_free(&info->functions_by_unit);
    map_free(&info->described_by_entry);
    dwarf_end(info->dwarf);
    dwarf_end(info->shared_dwarf);
    elf_file_close(info->shared_file);
    free(info);
}

// `reached` only moves forward, so that damaged sibling links cannot make the walk repeat itself.
static void index_functions(struct debug_info *info, range_array *functions, Dwarf_Die *scope, int depth,
                            Dwarf_Off *reached)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end && dwarf_dieoffset(&child) > *reached;
         end = dwarf_siblingof(&child, &child)) {
        *reached = dwarf_dieoffset(&child);
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram)
            add_ranges(info, functions, &child);
        if (depth < DEEPEST_NESTING && (debug_tag_is_scope(tag) || tag == DW_TAG_lexical_block))
            index_functions(info, functions, &child, depth + 1, reached);
    }
}

static const range_array *functions_of(struct debug_info *info, Dwarf_Die *unit)
{
    uint32_t index = map_get(&info->functions_by_unit, (uintptr_t)unit->addr);
    if (index == MAP_ABSENT) {
        index = info->functions.count;
        map_put(&info->functions_by_unit, (uintptr_t)unit->addr, index);
        range_array *functions = array_extend(&info->functions, 1);
        index_functions(info, functions, unit, 0, &(Dwarf_Off){0});
        array_sort(functions, by_start);
    }
    return &info->functions.items[index];
}

static struct source_place place_in(struct debug_info *info, Dwarf_Die *entry, int file_key, int line_key)
{
    Dwarf_Attribute file, line;
    Dwarf_Word file_index, line_number = 0;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(entry, file_key, &file), &file_index) != 0 ||
        !dwarf_cu_die(file.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return (struct source_place){0};
    dwarf_formudata(dwarf_attr_integrate(entry, line_key, &line), &line_number);
    AUTO_FREE char *path = debug_source_path(&unit, dwarf_filesrc(files, file_index, NULL, NULL));
    return (struct source_place){strings_intern(info->strings, path), line_number};
}

static struct source_frame describe(struct debug_info *info, Dwarf_Die *entry)
{
    Dwarf_Attribute link;
    Dwarf_Die origin; // which all the inlined copies of a function share
    if (!dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &link), &origin))
        origin = *entry;
    uint32_t index = map_get(&info->described_by_entry, (uintptr_t)origin.addr);
    if (index != MAP_ABSENT)
        return info->described.items[index];
    Dwarf_Die closure;
    bool is_lambda = debug_is_lambda(&origin, &closure);
    AUTO_FREE char *name = debug_function_name(&origin);
    AUTO_FREE char *signature = is_lambda ? NULL : debug_function_signature(&origin);
    struct source_frame frame = {
        .function = strings_intern(info->strings, name),
        .signature = strings_intern(info->strings, signature),
        .is_lambda = is_lambda,
        .definition = place_in(info, is_lambda ? &closure : &origin, DW_AT_decl_file, DW_AT_decl_line),
    };
    map_put(&info->described_by_entry, (uintptr_t)origin.addr, info->described.count);
    array_push(&info->described, frame);
    return frame;
}

// Moves `scope` to the block or inlined call within it that holds the address.
static bool enter_inner_scope(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) == 1) {
            *scope = child;
            return true;
        }
    }
    return false;
}

static struct source_place line_at(struct debug_info *info, Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *line = dwarf_getsrc_die(unit, address);
    int number;
    if (!line || dwarf_lineno(line, &number) != 0)
        return (struct source_place){0};
    AUTO_FREE char *path = debug_source_path(unit, dwarf_linesrc(line, NULL, NULL));
    return (struct source_place){strings_intern(info->strings, path), number};
}

size_t debug_info_frames(struct debug_info *info, uint64_t address,
                         struct source_frame frames[static MAX_INLINE_DEPTH])
{
    size_t count = 1;
    frames[0] = (struct source_frame){0};
    Dwarf_Die *unit = find_range(&info->units, address);
    if (!unit)
        return count;
    Dwarf_Die *function = find_range(functions_of(info, unit), address);
    if (function) {
        Dwarf_Die scope = *function;
        frames[0] = describe(info, &scope);
        while (count < MAX_INLINE_DEPTH && enter_inner_scope(&scope, address))
            if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
                frames[count - 1].running = place_in(info, &scope, DW_AT_call_file, DW_AT_call_line);
                frames[count++] = describe(info, &scope);
            }
    }
    frames[count - 1].running = line_at(info, unit, address);
    return count;
}

Dwarf_CFI *debug_info_unwind_tables(struct debug_info *info)
{
    return dwarf_getcfi(info->dwarf);
}
