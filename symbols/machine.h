// What unwinding must know of a processor: its registers, by perf's numbers and by DWARF's.
#pragma once

#include "base/memory.h"

enum {
    MAX_REGISTERS = 33
};

struct machine {
    const char *names[2];
    uint16_t elf_machine;
    uint8_t register_count;
    uint8_t perf_numbers[MAX_REGISTERS]; // by DWARF number
    uint8_t stack_pointer, frame_pointer, program_counter;
    bool calls_push_return_address; // otherwise they leave it in the link register
    uint8_t link_register;
    uint64_t code_address_mask; // the other bits of a return address may hold a signature
};

// By what uname -m says; NULL is this machine. Gives NULL for one whose stacks cannot be unwound.
const struct machine *machine_named(const char *name);

uint64_t machine_perf_register_mask(const struct machine *machine);
