// Names the code at an address by the best source that its binary has.
#include "symbols/site_names.h"

#include "symbols/demangle.h"

#include <inttypes.h>

void site_names_free(struct site_names *names)
{
    array_free(&names->overloads);
    map_free(&names->first_overloads);
}

static uint32_t module_of(struct binary *binary, struct trace_facts *facts)
{
    if (binary->kind == BINARY_UNKNOWN)
        return stacks_module(&facts->stacks, (struct module){0});
    const struct elf_file *file = binary->file;
    if (binary->kind == BINARY_FILE && binary->detailed && !binary->debug_source_sought && file &&
        !binary->debug_info) {
        AUTO_FREE char *source = debug_source_of(&binary->context->packages, binary->path, file);
        binary->debug_source = strings_intern(&facts->strings, source);
        binary->debug_source_sought = true;
    }
    struct module module = {
        .name = strings_intern(&facts->strings, binary_name(binary)),
        .path = strings_intern(&facts->strings, binary->path),
        .kind = binary->kind == BINARY_KERNEL ? MODULE_KERNEL
                : binary->kind == BINARY_JIT  ? MODULE_JIT
                                              : MODULE_USER,
        .debug_source = binary->debug_source,
    };
    if (file && file->build_id.size)
        module.build_id = strings_intern(&facts->strings, build_id_format(&file->build_id).text);
    return stacks_module(&facts->stacks, module);
}

static bool is_same_overload(const struct site_names *names, const struct overload *known,
                             string_id signature, uint32_t line)
{
    uint32_t known_line = names->facts->stacks.functions.items[known->function].line;
    if (signature && known->signature)
        return signature == known->signature;
    return !line || !known_line || line == known_line;
}

static string_id overload_name(struct strings *strings, string_id name, string_id signature, uint32_t line)
{
    AUTO_FREE char *with_line = string_format("%s (line %u)", strings_text(strings, name), line);
    return signature ?: strings_intern(strings, with_line);
}

// A function goes by its plain name until another of that name turns up. Then each shows what tells it apart.
static uint32_t function_id(struct site_names *names, struct function function, string_id signature)
{
    struct stacks *stacks = &names->facts->stacks;
    struct strings *strings = &names->facts->strings;
    uint64_t key = hash_mix(map_key(function.name, function.module), function.file);
    uint32_t first = map_get(&names->first_overloads, key);
    for (uint32_t at = first; at != MAP_ABSENT; at = names->overloads.items[at].next) {
        struct overload *known = &names->overloads.items[at];
        if (!is_same_overload(names, known, signature, function.line))
            continue;
        struct function *same = &stacks->functions.items[known->function];
        same->address = same->address ?: function.address; // an inlined copy has none
        known->signature = known->signature ?: signature;
        return known->function;
    }
    if (first != MAP_ABSENT) {
        const struct overload *other = &names->overloads.items[first];
        struct function *renamed = &stacks->functions.items[other->function];
        renamed->name = overload_name(strings, function.name, other->signature, renamed->line);
        function.name = overload_name(strings, function.name, signature, function.line);
    }
    map_put(&names->first_overloads, key, names->overloads.count);
    array_push(&names->overloads, {stacks_function(stacks, function), first, signature});
    return array_last(&names->overloads)->function;
}

static void name_by_symbol(struct strings *strings, const struct binary *binary, const struct symbol *symbol,
                           struct source_frame *frame)
{
    if (binary->kind == BINARY_JIT) {
        AUTO(jit_function_free) struct jit_function function = jit_function_of(symbol->name);
        frame->function = strings_intern(strings, function.name);
        frame->definition = (struct source_place){strings_intern(strings, function.file), function.line};
    } else if (!frame->is_lambda) { // its inlined copies have no symbol to agree with
        AUTO_FREE char *name = function_name_of(symbol->name),
                       *signature = function_signature_of(symbol->name);
        frame->function = strings_intern(strings, name);
        frame->signature = strings_intern(strings, signature);
    }
}

static size_t find_sources(struct strings *strings, const struct binary *binary, uint64_t address,
                           struct source_frame sources[static MAX_INLINE_DEPTH])
{
    if (binary->debug_info && binary->detailed)
        return debug_info_frames(binary->debug_info, address, sources);
    struct go_place definition = {0}, running = {0};
    if (binary->detailed)
        go_table_places(&binary->go, address, &definition, &running);
    sources[0] = (struct source_frame){
        .definition = {strings_intern(strings, definition.file), definition.line},
        .running = {strings_intern(strings, running.file), running.line},
    };
    return 1;
}

static struct function unnamed_function(struct strings *strings, struct binary *binary, uint32_t module,
                                        uint64_t address)
{
    const struct symbol *range = binary_function_range(binary, address);
    AUTO_FREE char *name = range ? string_format("%s+0x%" PRIx64, binary_name(binary), range->start)
                                 : string_format("[%s]", binary_name(binary));
    return (struct function){strings_intern(strings, name), module, .address = range ? range->start : 0};
}

size_t site_names_frames(struct site_names *names, struct binary *binary, uint64_t address, bool is_return,
                         struct frame frames[static MAX_INLINE_DEPTH])
{
    struct strings *strings = &names->facts->strings;
    struct source_frame sources[MAX_INLINE_DEPTH];
    size_t count = find_sources(strings, binary, address - is_return, sources);
    const struct symbol *symbol = symbol_table_find(&binary->symbols, address - is_return);
    if (symbol)
        name_by_symbol(strings, binary, symbol, &sources[0]);
    uint32_t module = module_of(binary, names->facts);
    for (size_t i = 0; i < count; i++) {
        struct function function = {sources[i].function, module, sources[i].definition.file,
                                    sources[i].definition.line, symbol && !i ? symbol->start : 0};
        if (!function.name)
            function = unnamed_function(strings, binary, module, address - is_return);
        frames[i] = (struct frame){address, function_id(names, function, sources[i].signature),
                                   sources[i].running.file, sources[i].running.line, i > 0};
    }
    return count;
}
