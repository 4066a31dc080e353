// The frames that perf script prints.
#include "formats/perf/script_stack.h"

#include "formats/perf/script_columns.h"
#include "formats/perf/script_frame.h"

#define FIRST_KERNEL_ADDRESS (UINT64_C(1) << 63)

static void drop_offset(struct span *name)
{
    struct span rest = *name;
    drop_hex_digits(&rest);
    if (drop_text(&rest, SPAN("+0x")))
        *name = rest;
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
        drop_offset(&path);
        drop_text(&path, SPAN(" (deleted)"));
        return path;
    }
    return SPAN("");
}

// An inlined frame does not name its module, which is its caller's.
static uint32_t add_frame(struct script_stack *stack, struct frame_line line, struct span callers_line)
{
    struct span text = line.text;
    struct named_frame frame = {0};
    stack->columns |= take_frame_address(&text, &frame.address) ? SCRIPT_IP : 0;
    frame.kind = frame.address >= FIRST_KERNEL_ADDRESS ? MODULE_KERNEL : MODULE_USER;
    frame.path = drop_module(&text);
    frame.inlined = line.inlined || span_equal(frame.path, SPAN("inlined"));
    if (frame.inlined)
        frame.path = drop_module(&callers_line);
    stack->columns |= (span_is_empty(text) ? 0 : SCRIPT_SYM) | (span_is_empty(frame.path) ? 0 : SCRIPT_DSO);
    drop_offset(&text);
    frame.function = text;
    frame.is_symbol = true;
    return add_named_frame(stack->facts, frame);
}

uint32_t script_stack_finish(struct script_stack *stack)
{
    if (!stack->lines.count)
        array_push(&stack->lines, {SPAN("")});
    uint32_t id = NO_STACK;
    struct span callers_line = SPAN("");
    while (stack->lines.count) {
        struct frame_line line = stack->lines.items[--stack->lines.count];
        struct span rest = line.text;
        bool is_inlined = line.inlined || drop_text(&rest, SPAN(" (inlined)"));
        uint64_t key = hash_bytes(line.text.at, span_size(line.text));
        if (is_inlined)
            key = hash_mix(key, hash_bytes(callers_line.at, span_size(callers_line)));
        uint32_t frame = map_get(&stack->frame_by_line, key);
        if (frame == MAP_ABSENT) {
            frame = add_frame(stack, line, callers_line);
            map_put(&stack->frame_by_line, key, frame);
        }
        id = stacks_push(&stack->facts->stacks, id, frame);
        if (!is_inlined)
            callers_line = line.text;
    }
    return id;
}

void script_stack_free(struct script_stack *stack)
{
    array_free(&stack->lines);
    map_free(&stack->frame_by_line);
}
