// The processors whose stacks can be unwound.
#include "symbols/machine.h"

#include <elf.h>
#include <string.h>
#include <sys/utsname.h>

static const struct machine machines[] = {
    {
        .names = {"x86_64", "amd64"},
        .elf_machine = EM_X86_64,
        .register_count = 17, // ax dx cx bx si di bp sp r8-r15 ip
        .perf_numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
        .stack_pointer = 7,
        .frame_pointer = 6,
        .program_counter = 16,
        .calls_push_return_address = true,
        .code_address_mask = UINT64_MAX,
    },
    {
        .names = {"aarch64", "arm64"},
        .elf_machine = EM_AARCH64,
        .register_count = 33, // x0-x30 sp pc
        .perf_numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                         17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32},
        .stack_pointer = 31,
        .frame_pointer = 29,
        .program_counter = 32,
        .link_register = 30,
        .code_address_mask = (UINT64_C(1) << 48) - 1,
    },
};

const struct machine *machine_named(const char *name)
{
    struct utsname here = {0};
    if (!name)
        uname(&here);
    for (const struct machine *machine = machines; machine < machines + COUNT_OF(machines); machine++)
        for (size_t i = 0; i < COUNT_OF(machine->names); i++)
            if (strcmp(machine->names[i], name ?: here.machine) == 0)
                return machine;
    return NULL;
}

uint64_t machine_perf_register_mask(const struct machine *machine)
{
    uint64_t mask = 0;
    for (size_t i = 0; i < machine->register_count; i++)
        mask |= UINT64_C(1) << machine->perf_numbers[i];
    return mask;
}
