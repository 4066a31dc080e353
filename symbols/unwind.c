// Compiling and applying the rules of DWARF's call frame information.
#include "symbols/unwind.h"

#include "base/array.h"

#include <dwarf.h>

enum {
    LONGEST_EXPRESSION = 32,
    WORD_BYTES = 8,
};

struct operation {
    uint8_t code;
    uint8_t source; // the register that DW_OP_bregx reads
    int64_t operand;
};

// How to get one of the caller's registers back.
struct recovery {
    uint8_t target;
    uint8_t length;
    bool gives_value; // otherwise the address where it was saved
};

struct unwind_rule {
    bool outermost, signal_frame;
    uint8_t return_register;
    uint8_t frame_address_length;
    uint8_t recovery_count;
    uint32_t
        saved_bytes; // of a plain frame: its saved registers all lie this close below its address. Else 0
    struct recovery recoveries[MAX_REGISTERS];
    struct operation operations[]; // for the frame's address, then for each recovery
};

typedef ARRAY(struct operation) operation_array;

// Gives the many forms of "a register" and "a constant" one code each.
static struct operation simplify(const Dwarf_Op *op)
{
    if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
        return (struct operation){DW_OP_consts, .operand = op->atom - DW_OP_lit0};
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        return (struct operation){DW_OP_consts, .operand = op->number};
    if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
        return (struct operation){DW_OP_bregx, op->atom - DW_OP_breg0, op->number};
    if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
        return (struct operation){DW_OP_bregx, MIN(op->number, MAX_REGISTERS), op->number2};
    return (struct operation){op->atom, .operand = op->number};
}

static uint8_t add_expression(operation_array *operations, const Dwarf_Op *ops, size_t count)
{
    if (count > LONGEST_EXPRESSION)
        return 0; // which fails when it is evaluated
    for (size_t i = 0; i < count; i++)
        array_push(operations, simplify(&ops[i]));
    return count;
}

static bool is_at_frame_offset(const struct operation *operations, size_t count)
{
    return count == 2 && operations[0].code == DW_OP_call_frame_cfa &&
           operations[1].code == DW_OP_plus_uconst;
}

// Nearly every frame is plain: its address is a register plus a number, and registers are saved just below.
static uint32_t plain_saved_bytes(const struct unwind_rule *rule)
{
    if (rule->frame_address_length != 1 || rule->operations[0].code != DW_OP_bregx)
        return 0;
    int64_t lowest = -WORD_BYTES;
    for (size_t i = 0; i < rule->recovery_count; i++) {
        const struct operation *place = &rule->operations[1 + 2 * i];
        if (rule->recoveries[i].gives_value || !is_at_frame_offset(place, rule->recoveries[i].length) ||
            place[1].operand > -WORD_BYTES || place[1].operand < INT32_MIN)
            return 0;
        lowest = MIN(lowest, place[1].operand);
    }
    return -lowest;
}

struct unwind_rule *unwind_rule_at(Dwarf_CFI *tables, const struct machine *machine, uint64_t address)
{
    AUTO_FREE Dwarf_Frame *frame = NULL;
    Dwarf_Op room[3], *ops;
    size_t count;
    struct unwind_rule rule = {0};
    if (!tables || dwarf_cfi_addrframe(tables, address, &frame) != 0)
        return NULL;
    int return_register = dwarf_frame_info(frame, NULL, NULL, &rule.signal_frame);
    if (return_register < 0 || return_register >= machine->register_count ||
        dwarf_frame_cfa(frame, &ops, &count) != 0)
        return NULL;
    AUTO_ARRAY operation_array operations = {0};
    rule.return_register = return_register;
    rule.frame_address_length = add_expression(&operations, ops, count);
    for (int target = 0; target < machine->register_count; target++) {
        if (dwarf_frame_register(frame, target, room, &ops, &count) != 0)
            return NULL;
        // Other registers that libdw calls undefined are left as they are: it says so of rbx, which is kept.
        rule.outermost |= target == return_register && !count && ops;
        if (!count)
            continue;
        bool is_value = ops[count - 1].atom == DW_OP_stack_value;
        if (target == machine->stack_pointer && is_value && count == 2 && ops[0].atom == DW_OP_call_frame_cfa)
            continue; // every step does that
        rule.recoveries[rule.recovery_count++] =
            (struct recovery){target, add_expression(&operations, ops, count - is_value),
                              is_value || ops[0].atom == DW_OP_regx};
    }
    struct unwind_rule *whole = allocate(1, sizeof rule + operations.count * sizeof *operations.items);
    *whole = rule;
    for (size_t i = 0; i < operations.count; i++)
        whole->operations[i] = operations.items[i];
    whole->saved_bytes = plain_saved_bytes(whole);
    return whole;
}

struct unwind_rule *unwind_rule_fixed(const struct machine *machine, uint32_t frame_bytes)
{
    bool pushed = machine->calls_push_return_address;
    struct unwind_rule *rule = allocate(1, sizeof *rule + 2 * sizeof *rule->operations);
    rule->return_register = pushed ? machine->program_counter : machine->link_register;
    rule->frame_address_length = 1;
    rule->operations[0] = (struct operation){DW_OP_bregx, machine->stack_pointer,
                                             (int64_t)frame_bytes + (pushed ? WORD_BYTES : 0)};
    // A call pushes the return address above the frame. A link register is saved at the frame's bottom.
    rule->operations[1] = (struct operation){DW_OP_bregx, machine->stack_pointer, pushed ? frame_bytes : 0};
    rule->recoveries[0] = (struct recovery){rule->return_register, 1};
    rule->recovery_count = pushed || frame_bytes;
    return rule;
}

struct unwind_rule *unwind_rule_outermost(void)
{
    struct unwind_rule *rule = allocate(1, sizeof *rule);
    rule->outermost = true;
    return rule;
}

static bool read_word(const struct stack_copy *memory, uint64_t address, uint64_t *word)
{
    if (memory->size < WORD_BYTES || address - memory->start > memory->size - WORD_BYTES)
        return false;
    memcpy(word, memory->bytes + (address - memory->start), WORD_BYTES);
    return true;
}

static bool get_register(const struct registers *registers, unsigned number, uint64_t *value)
{
    if (!(registers->known >> number & 1))
        return false;
    *value = registers->values[number];
    return true;
}

static void set_register(struct registers *registers, unsigned number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= UINT64_C(1) << number;
}

// The operators that compilers, linkers and hand-written assembly use in unwind tables.
static bool combine(uint8_t code, uint64_t *left, uint64_t right)
{
    switch (code) {
    case DW_OP_plus:
        *left += right;
        return true;
    case DW_OP_minus:
        *left -= right;
        return true;
    case DW_OP_mul:
        *left *= right;
        return true;
    case DW_OP_and:
        *left &= right;
        return true;
    case DW_OP_shl:
        *left <<= right % 64;
        return true;
    case DW_OP_ge:
        *left = (int64_t)*left >= (int64_t)right;
        return true;
    default:
        return false;
    }
}

struct evaluation {
    const struct registers *registers;
    const struct stack_copy *memory;
    uint64_t frame_address;
};

static bool evaluate(const struct evaluation *in, const struct operation *operations, size_t count,
                     uint64_t *result)
{
    uint64_t operands[LONGEST_EXPRESSION];
    size_t depth = 0;
    for (const struct operation *op = operations; op < operations + count; op++) {
        if (op->code == DW_OP_call_frame_cfa) {
            operands[depth++] = in->frame_address;
        } else if (op->code == DW_OP_consts) {
            operands[depth++] = op->operand;
        } else if (op->code == DW_OP_bregx) {
            if (!get_register(in->registers, op->source, &operands[depth]))
                return false;
            operands[depth++] += op->operand;
        } else if (depth && op->code == DW_OP_plus_uconst) {
            operands[depth - 1] += op->operand;
        } else if (depth && op->code == DW_OP_deref) {
            if (!read_word(in->memory, operands[depth - 1], &operands[depth - 1]))
                return false;
        } else if (depth >= 2 && combine(op->code, &operands[depth - 2], operands[depth - 1])) {
            depth--;
        } else {
            return false;
        }
    }
    *result = depth ? operands[depth - 1] : 0;
    return depth;
}

static enum unwind_result return_to(const struct machine *machine, struct registers *registers,
                                    uint64_t address, uint64_t stack_pointer)
{
    address &= machine->code_address_mask;
    uint64_t old_stack_pointer = registers->values[machine->stack_pointer];
    if (stack_pointer < old_stack_pointer ||
        (stack_pointer == old_stack_pointer && address == registers->values[machine->program_counter]))
        return UNWIND_FAILED;
    set_register(registers, machine->program_counter, address);
    set_register(registers, machine->stack_pointer, stack_pointer);
    return address ? UNWIND_CALLER : UNWIND_OUTERMOST;
}

// False, with nothing changed, unless the frame is plain and all that it saved is in the copy.
static bool recover_plainly(const struct unwind_rule *rule, const struct machine *machine,
                            const struct stack_copy *memory, struct registers *registers)
{
    uint64_t base;
    if (!rule->saved_bytes || !get_register(registers, rule->operations[0].source, &base))
        return false;
    uint64_t frame_address = base + rule->operations[0].operand, end = frame_address - memory->start;
    if (end < rule->saved_bytes || end > memory->size)
        return false;
    set_register(registers, machine->stack_pointer, frame_address);
    const uint8_t *frame = memory->bytes + end;
    for (size_t i = 0, count = rule->recovery_count; i < count; i++) {
        uint64_t value;
        memcpy(&value, frame + rule->operations[2 + 2 * i].operand, WORD_BYTES);
        set_register(registers, rule->recoveries[i].target, value);
    }
    return true;
}

static bool recover(const struct unwind_rule *rule, const struct machine *machine,
                    const struct stack_copy *memory, struct registers *registers)
{
    const struct registers callee = *registers;
    struct evaluation in = {&callee, memory};
    if (!evaluate(&in, rule->operations, rule->frame_address_length, &in.frame_address))
        return false;
    set_register(registers, machine->stack_pointer, in.frame_address);
    const struct operation *operations = rule->operations + rule->frame_address_length;
    for (size_t i = 0; i < rule->recovery_count; operations += rule->recoveries[i++].length) {
        const struct recovery *recovery = &rule->recoveries[i];
        uint64_t value;
        bool evaluated = evaluate(&in, operations, recovery->length, &value);
        if (evaluated && (recovery->gives_value || read_word(memory, value, &value)))
            set_register(registers, recovery->target, value);
        // In an epilogue the rule still names a slot that has been popped, and the register is already right.
        else if (!evaluated || value >= memory->start)
            registers->known &= ~(UINT64_C(1) << recovery->target);
    }
    return true;
}

enum unwind_result unwind_by_rule(const struct unwind_rule *rule, const struct machine *machine,
                                  const struct stack_copy *memory, struct registers *registers)
{
    if (rule->outermost)
        return UNWIND_OUTERMOST;
    uint64_t callee_address = registers->values[machine->program_counter],
             callee_stack_pointer = registers->values[machine->stack_pointer], address, stack_pointer;
    if (!(recover_plainly(rule, machine, memory, registers) || recover(rule, machine, memory, registers)) ||
        !get_register(registers, rule->return_register, &address) ||
        !get_register(registers, machine->stack_pointer, &stack_pointer))
        return UNWIND_FAILED;
    registers->values[machine->program_counter] = callee_address;
    // A signal may be handled on another stack, above or below.
    registers->values[machine->stack_pointer] = rule->signal_frame ? 0 : callee_stack_pointer;
    enum unwind_result result = return_to(machine, registers, address, stack_pointer);
    return result == UNWIND_CALLER && rule->signal_frame ? UNWIND_INTERRUPTED : result;
}

enum unwind_result unwind_by_frame_pointer(const struct machine *machine, const struct stack_copy *memory,
                                           struct registers *registers)
{
    uint64_t frame, outer_frame, address;
    if (!get_register(registers, machine->frame_pointer, &frame) || !read_word(memory, frame, &outer_frame) ||
        !read_word(memory, frame + WORD_BYTES, &address) || !address)
        return UNWIND_FAILED;
    set_register(registers, machine->frame_pointer, outer_frame);
    return return_to(machine, registers, address, frame + 2 * WORD_BYTES);
}

enum unwind_result unwind_frameless(const struct machine *machine, const struct stack_copy *memory,
                                    struct registers *registers)
{
    uint64_t stack_pointer = registers->values[machine->stack_pointer], address;
    bool found = machine->calls_push_return_address
                     ? read_word(memory, stack_pointer, &address)
                     : get_register(registers, machine->link_register, &address);
    if (!found || !address)
        return UNWIND_FAILED;
    return return_to(machine, registers, address,
                     stack_pointer + (machine->calls_push_return_address ? WORD_BYTES : 0));
}
