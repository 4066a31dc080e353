// Copies the caller's registers and stack, as the kernel does for a sample.
#include "tests/unit/own_stack.h"

#include "base/buffer.h"
#include "symbols/machine.h"

#include <sys/uio.h>
#include <unistd.h>

// In perf's order, leaving out those that the mask does.
#ifdef __x86_64__
#define STACK_POINTER 7
#define SAVE_REGISTERS                                                                                \
    "mov %%rbx, 8(%0); mov %%rbp, 48(%0); mov %%rsp, 56(%0); mov %%r12, 104(%0); mov %%r13, 112(%0);" \
    "mov %%r14, 120(%0); mov %%r15, 128(%0); lea 0(%%rip), %%rax; mov %%rax, 64(%0)"
#define SCRATCH "rax"
#else
#define STACK_POINTER 31
#define SAVE_REGISTERS                                                                                     \
    "stp x29, x30, [%0, 232]; str x19, [%0, 152]; mov x9, sp; str x9, [%0, 248]; adr x9, .; str x9, [%0, " \
    "256]"
#define SCRATCH "x9"
#endif

enum {
    PIECE_BYTES = 64
};

__attribute__((noinline)) void own_stack_take(struct own_stack *sample)
{
    __asm__ volatile(SAVE_REGISTERS : : "r"(sample->registers) : SCRATCH, "memory");
    size_t size = 0;
    for (; size < sizeof sample->memory;
         size += PIECE_BYTES) { // by the kernel, which stops at the stack's end
        struct iovec to = {sample->memory + size, PIECE_BYTES};
        struct iovec from = {(void *)(sample->registers[STACK_POINTER] + size), PIECE_BYTES};
        if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != PIECE_BYTES)
            break;
    }
    sample->raw = (struct raw_stack){
        .pid = getpid(),
        .registers = sample->registers,
        .register_mask = machine_perf_register_mask(machine_named(NULL)),
        .memory = sample->memory,
        .memory_bytes = size,
    };
}

const char *stack_text(const struct trace_facts *facts, uint32_t stack)
{
    static char *text;
    free(text);
    text = string_copy("");
    for (; stack != NO_STACK; stack = facts->stacks.stacks.items[stack].caller) {
        const struct frame *frame = &facts->stacks.frames.items[facts->stacks.stacks.items[stack].frame];
        AUTO_FREE char *inner = text;
        text = string_format(
            "%s%s%s%s", strings_text(&facts->strings, facts->stacks.functions.items[frame->function].name),
            frame->inlined ? "*" : "", *inner ? " > " : "", inner);
    }
    return text;
}
