// The frames that perf script prints.
#include "formats/perf/script_stack.h"

#include "symbols/demangle.h"

#define FIRST_KERNEL_ADDRESS (UINT64_C(1) << 63)

static bool take_address(struct span *text, uint64_t *address)
{
    take_blanks(text);
    return take_hex(text, address) && (take_blanks(text) || span_is_empty(*text));
}

bool is_frame_text(struct span text)
{
    uint64_t address;
    return take_address(&text, &address);
}

// Both the symbol and the path may hold brackets, but only the path's have a blank before them and end the
// line.
static struct span drop_module(struct span *text)
{
    int depth = 0;
    for (const char *at = text->end; at-- > text->at && text->end[-1] == ')';) {
        depth += (*at == ')') - (*at == '(');
        if (depth)
            continue;
        if (at > text->at && !is_blank(at[-1]))
            break;
        struct span path = {at + 1, text->end - 1};
        text->end = at;
        drop_blanks(text);
        drop_text(&path, SPAN(" (deleted)"));
        return path;
    }
    return SPAN("");
}

static void drop_offset(struct span *symbol)
{
    struct span rest = *symbol;
    while (!span_is_empty(rest) && hex_digit(rest.end[-1]) >= 0)
        rest.end--;
    if (drop_text(&rest, SPAN("+0x")))
        *symbol = rest;
}

// An inlined frame does not name its module, which is its caller's.
static uint32_t add_frame(struct trace_facts *facts, struct span text, struct span callers_line)
{
    struct named_frame frame = {0};
    take_address(&text, &frame.address);
    frame.kind = frame.address >= FIRST_KERNEL_ADDRESS ? MODULE_KERNEL : MODULE_USER;
    frame.path = drop_module(&text);
    frame.inlined = span_equal(frame.path, SPAN("inlined"));
    if (frame.inlined)
        frame.path = drop_module(&callers_line);
    drop_offset(&text);
    AUTO_FREE char *symbol = string_copy_part(text.at, span_size(text));
    AUTO_FREE char *name = function_name_of(symbol);
    frame.function = span_of(name);
    return add_named_frame(facts, frame);
}

uint32_t script_stack_finish(struct script_stack *stack)
{
    if (!stack->lines.count)
        array_push(&stack->lines, SPAN("0"));
    uint32_t id = NO_STACK;
    struct span callers_line = SPAN("");
    while (stack->lines.count) {
        struct span line = stack->lines.items[--stack->lines.count], rest = line;
        bool is_inlined = drop_text(&rest, SPAN(" (inlined)"));
        uint64_t key = hash_bytes(line.at, span_size(line));
        if (is_inlined)
            key = hash_mix(key, hash_bytes(callers_line.at, span_size(callers_line)));
        uint32_t frame = map_get(&stack->frame_by_line, key);
        if (frame == MAP_ABSENT) {
            frame = add_frame(stack->facts, line, callers_line);
            map_put(&stack->frame_by_line, key, frame);
        }
        id = stacks_push(&stack->facts->stacks, id, frame);
        if (!is_inlined)
            callers_line = line;
    }
    return id;
}

void script_stack_free(struct script_stack *stack)
{
    array_free(&stack->lines);
    map_free(&stack->frame_by_line);
}
