// Opening ELF files. They are read, not mapped: a file that is cut short while in use must not raise SIGBUS.
#include "symbols/elf_file.h"

#include "base/cursor.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <lzma.h>
#include <sys/auxv.h>
#include <unistd.h>

enum {
    LARGEST_MINI_DEBUG_INFO_BYTES = 256 << 20
};

int open_regular_file(int directory, const char *path, int flags, struct stat *status)
{
    if (fstatat(directory, path, status, 0) != 0 || !S_ISREG(status->st_mode))
        return -1;
    int descriptor = openat(directory, path, flags | O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor >= 0 && (fstat(descriptor, status) != 0 || !S_ISREG(status->st_mode)))
        close_descriptor(&descriptor);
    return descriptor;
}

void read_regular_file(int descriptor, const struct stat *status, size_t most_bytes, struct buffer *contents)
{
    size_t size = MIN((size_t)status->st_size, most_bytes);
    ssize_t got = pread(descriptor, buffer_room(contents, size), size, 0);
    buffer_advance(contents, MAX(got, 0));
}

static struct elf_file *read_headers(struct elf_file *file)
{
    size_t segments;
    if (!file->elf || !gelf_getehdr(file->elf, &file->header) || elf_getphdrnum(file->elf, &segments) != 0) {
        elf_file_close(file);
        return NULL;
    }
    GElf_Phdr segment;
    for (size_t i = 0; i < segments && gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
            array_push(&file->code_segments, segment);
    const void *id;
    ssize_t id_bytes = dwelf_elf_gnu_build_id(file->elf, &id);
    if (id_bytes > 0)
        file->build_id = build_id_from(id, id_bytes);
    return file;
}

struct elf_file *elf_file_open(const char *path_format, ...)
{
    AUTO_FREE char *path = FORMATTED(path_format);
    struct elf_file *file = allocate(1, sizeof *file);
    file->descriptor = open_regular_file(AT_FDCWD, path, 0, &file->status);
    elf_version(EV_CURRENT);
    if (file->descriptor >= 0)
        file->elf = elf_begin(file->descriptor, ELF_C_READ, NULL);
    return read_headers(file);
}

// Takes over the image.
static struct elf_file *open_image(void *image, size_t size)
{
    struct elf_file *file = allocate(1, sizeof *file);
    file->descriptor = -1;
    file->image = image;
    elf_version(EV_CURRENT);
    file->elf = elf_memory(image, size);
    return read_headers(file);
}

struct elf_file *elf_file_own_vdso(void)
{
    const ElfW(Ehdr) *vdso = (const void *)getauxval(AT_SYSINFO_EHDR);
    if (!vdso)
        return NULL;
    size_t size = vdso->e_shoff + vdso->e_shnum * vdso->e_shentsize;
    return open_image(memcpy(allocate(1, size), vdso, size), size);
}

struct elf_file *elf_file_mini_debug_info(const struct elf_file *file)
{
    Elf_Data *packed = elf_getdata(elf_file_section(file, ".gnu_debugdata", &(GElf_Shdr){0}), NULL);
    if (!packed || !packed->d_buf || !packed->d_size)
        return NULL;
    for (size_t room = 8 * packed->d_size; room <= LARGEST_MINI_DEBUG_INFO_BYTES; room *= 4) {
        AUTO_FREE uint8_t *image = reallocate(NULL, room, 1);
        size_t taken = 0, size = 0;
        lzma_ret outcome =
            lzma_stream_buffer_decode(&(uint64_t){LARGEST_MINI_DEBUG_INFO_BYTES}, 0, NULL, packed->d_buf,
                                      &taken, packed->d_size, image, &size, room);
        if (outcome != LZMA_BUF_ERROR)
            return outcome == LZMA_OK ? open_image(STEAL(image), size) : NULL;
    }
    return NULL;
}

void elf_file_close(struct elf_file *file)
{
    if (!file)
        return;
    elf_end(file->elf);
    close_descriptor(&file->descriptor);
    array_free(&file->code_segments);
    free(file->image);
    free(file);
}

struct elf_file *elf_file_if_built_as(struct elf_file *file, const struct build_id *id)
{
    if (file && build_id_equal(&file->build_id, id))
        return file;
    elf_file_close(file);
    return NULL;
}

bool elf_file_is_swapped(const struct elf_file *file)
{
    return (file->header.e_ident[EI_DATA] == ELFDATA2MSB) != HOST_IS_BIG_ENDIAN;
}

bool elf_file_was_overwritten(const struct elf_file *file)
{
    struct stat now;
    return file->descriptor >= 0 && fstat(file->descriptor, &now) == 0 &&
           (now.st_size != file->status.st_size ||
            memcmp(&now.st_mtim, &file->status.st_mtim, sizeof now.st_mtim) != 0);
}

Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const char *own =
            gelf_getshdr(section, header) ? elf_strptr(file->elf, names, header->sh_name) : NULL;
        if (own && header->sh_type != SHT_NOBITS && strcmp(own, name) == 0)
            return section;
    }
    return NULL;
}

bool elf_file_address_at(const struct elf_file *file, uint64_t offset, uint64_t *address)
{
    array_each (segment, &file->code_segments)
        if (offset - segment->p_offset < segment->p_filesz) {
            *address = offset - segment->p_offset + segment->p_vaddr;
            return true;
        }
    return false;
}

bool elf_file_offset_of(const struct elf_file *file, uint64_t address, uint64_t *offset)
{
    array_each (segment, &file->code_segments)
        if (address - segment->p_vaddr < segment->p_filesz) {
            *offset = address - segment->p_vaddr + segment->p_offset;
            return true;
        }
    return false;
}
