// Qualified function names and absolute source paths.
#include "symbols/debug_names.h"

#include "base/bounds.h"
#include "base/buffer.h"
#include "base/text.h"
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

static bool is_nameless_class(Dwarf_Die *scope)
{
    int tag = dwarf_tag(scope);
    return (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) && !text_of(scope, DW_AT_name);
}

static bool is_call_operator(Dwarf_Die *entry)
{
    return starts_with(text_of(entry, DW_AT_name) ?: "", "operator()");
}

bool debug_is_lambda(Dwarf_Die *function, Dwarf_Die *closure)
{
    Dwarf_Die declaration = declaration_of(*function), scope;
    if (!is_call_operator(function) || !dwarf_diecu(&declaration, &scope, NULL, NULL))
        return false;
    for (*closure = scope; step_toward(&scope, &declaration);)
        *closure = scope;
    return is_nameless_class(closure);
}

// A lambda is named by its line and column: "main::{lambda at 26:19}".
static void add_name(struct buffer *name, Dwarf_Die *entry, Dwarf_Die *outer)
{
    int line = 0, column = 0;
    if (is_call_operator(entry) && is_nameless_class(outer)) {
        dwarf_decl_line(outer, &line);
        dwarf_decl_column(outer, &column);
        buffer_printf(name, "%s{lambda at %d:%d}", name->size ? "::" : "", line, column);
    } else if (!is_nameless_class(entry)) {
        const char *unnamed = dwarf_tag(entry) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
        buffer_printf(name, "%s%.*s", name->size ? "::" : "", MAX_NAME_BYTES,
                      text_of(entry, DW_AT_name) ?: unnamed);
    }
}

static char *qualified_name(Dwarf_Die *function)
{
    struct buffer name = {0};
    Dwarf_Die declaration = declaration_of(*function), scope = declaration;
    bool has_unit = dwarf_diecu(&declaration, &scope, NULL, NULL);
    Dwarf_Die outer = scope;
    for (; has_unit && name.size < MAX_NAME_BYTES && step_toward(&scope, &declaration); outer = scope)
        if (debug_tag_is_scope(dwarf_tag(&scope)))
            add_name(&name, &scope, &outer);
    add_name(&name, function, &outer);
    return buffer_steal(&name);
}

static const char *mangled_symbol(Dwarf_Die *function)
{
    const char *symbol = text_of(function, DW_AT_linkage_name) ?: text_of(function, DW_AT_MIPS_linkage_name);
    return symbol && symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R') ? symbol : NULL;
}

char *debug_function_name(Dwarf_Die *function)
{
    const char *symbol = mangled_symbol(function); // gcc gives none to a function that is local to its file
    if (symbol && !debug_is_lambda(function, &(Dwarf_Die){0}))
        return function_name_of(symbol);
    return text_of(function, DW_AT_name) ? qualified_name(function) : NULL;
}

char *debug_function_signature(Dwarf_Die *function)
{
    const char *symbol = mangled_symbol(function);
    return symbol ? function_signature_of(symbol) : NULL;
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
