// Qualified function names and absolute source paths.
#include "symbols/debug_names.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "symbols/demangle.h"

#include <dwarf.h>
#include <string.h>

enum {
    LONGEST_LINK_CHAIN = 8
};

bool debug_tag_is_scope(int tag)
{
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_module || tag == DW_TAG_subprogram;
}

static const char *text_of(Dwarf_Die *entry, int key)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, key, &attribute));
}

static Dwarf_Die declaration_of(Dwarf_Die entry)
{
    Dwarf_Attribute link;
    Dwarf_Die linked;
    for (int i = 0; i < LONGEST_LINK_CHAIN; i++) {
        if (!dwarf_formref_die(dwarf_attr(&entry, DW_AT_abstract_origin, &link)
                                   ?: dwarf_attr(&entry, DW_AT_specification, &link),
                               &linked))
            break;
        entry = linked;
    }
    return entry;
}

// Entries have no link to their parents, but stand in depth-first order.
static bool step_toward(Dwarf_Die *scope, const Dwarf_Die *goal)
{
    Dwarf_Die child;
    bool moved = false;
    for (int end = dwarf_child(scope, &child); !end && child.addr <= goal->addr;
         end = dwarf_siblingof(&child, &child)) {
        *scope = child;
        moved = true;
    }
    return moved && scope->addr != goal->addr;
}

static void add_scopes(struct buffer *name, Dwarf_Die *function)
{
    Dwarf_Die declaration = declaration_of(*function), scope;
    if (!dwarf_diecu(&declaration, &scope, NULL, NULL))
        return;
    while (name->size < MAX_NAME_BYTES && step_toward(&scope, &declaration)) {
        int tag = dwarf_tag(&scope);
        const char *unnamed = tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
        if (debug_tag_is_scope(tag))
            buffer_printf(name, "%.*s::", MAX_NAME_BYTES, text_of(&scope, DW_AT_name) ?: unnamed);
    }
}

char *debug_function_name(Dwarf_Die *function)
{
    const char *symbol = text_of(function, DW_AT_linkage_name) ?: text_of(function, DW_AT_MIPS_linkage_name);
    const char *own_name = text_of(function, DW_AT_name);
    bool is_mangled = symbol && symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
    if (is_mangled)
        return function_name_of(symbol);
    if (!own_name)
        return NULL;
    struct buffer name = {0};
    add_scopes(&name, function); // gcc gives no symbol to a function that is local to its file
    buffer_printf(&name, "%.*s", MAX_NAME_BYTES, own_name);
    return buffer_steal(&name);
}

// So that a header is one file, by whatever way it was included.
static char *without_dots(char *absolute_path)
{
    struct buffer plain = {0};
    for (const char *part; (part = strsep(&absolute_path, "/"));) {
        if (strcmp(part, "..") == 0) {
            while (plain.size && plain.bytes[--plain.size] != '/')
                continue;
        } else if (*part && strcmp(part, ".") != 0) {
            buffer_printf(&plain, "/%s", part);
        }
    }
    buffer_text(&plain, plain.size ? "" : "/");
    return buffer_steal(&plain);
}

char *debug_source_path(Dwarf_Die *unit, const char *file)
{
    if (!file)
        return NULL;
    const char *folder = file[0] == '/' ? "/" : text_of(unit, DW_AT_comp_dir);
    if (!folder || folder[0] != '/')
        return string_copy_part(file, strnlen(file, PATH_MAX));
    AUTO_FREE char *path = string_format("%.*s/%.*s", PATH_MAX, folder, PATH_MAX, file);
    return without_dots(path);
}
