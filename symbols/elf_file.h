// An ELF file, opened with care: its path and its bytes come from the profiled program, which is not trusted.
#pragma once

#include "base/array.h"
#include "base/buffer.h"
#include "symbols/build_id.h"

#include <gelf.h>
#include <sys/stat.h>

struct elf_file {
    Elf *elf;
    int descriptor;     // -1 where there is an image
    void *image;        // of the vdso, or of a file within another
    struct stat status; // when it was opened
    GElf_Ehdr header;
    struct build_id build_id;
    ARRAY(GElf_Phdr) code_segments;
};

// Each gives NULL where there is no such ELF file.
struct elf_file *elf_file_open(const char *path_format, ...) PRINTF_LIKE(1, 2);
struct elf_file *elf_file_own_vdso(void);
struct elf_file *elf_file_mini_debug_info(const struct elf_file *file); // symbols, packed in .gnu_debugdata
void elf_file_close(struct elf_file *file);                             // accepts NULL

// Gives the file back if it has that build id, and otherwise closes it. Accepts NULL.
struct elf_file *elf_file_if_built_as(struct elf_file *file, const struct build_id *id);

bool elf_file_is_swapped(const struct elf_file *file); // its byte order is not this machine's
bool elf_file_was_overwritten(const struct elf_file *file);
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header); // or NULL

// Between places in the file and the addresses that its symbols use. Both return false outside its code.
bool elf_file_address_at(const struct elf_file *file, uint64_t offset, uint64_t *address);
bool elf_file_offset_of(const struct elf_file *file, uint64_t address, uint64_t *offset);

// Like openat for reading, but only of a regular file: a pipe would block, and opening a device may act on
// it. `flags` is 0 or O_NOFOLLOW.
int open_regular_file(int directory, const char *path, int flags, struct stat *status);

// Appends as many bytes as the file had when it was opened, up to `most_bytes`.
void read_regular_file(int descriptor, const struct stat *status, size_t most_bytes, struct buffer *contents);
