// Filling the holes of a stack, checked against the kernel's own page map of this process.
#include "symbols/stack_holes.h"
#include "tests/unit/test.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_present(uint64_t address, uint64_t page_bytes)
{
    uint64_t entry = 0;
    AUTO_CLOSE int page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    EXPECT_INT(pread(page_map, &entry, sizeof entry, (off_t)(address / page_bytes * sizeof entry)),
               sizeof entry);
    return entry >> 63;
}

TEST(just_the_pages_of_a_hole_are_made_present)
{
    uint64_t page_bytes = sysconf(_SC_PAGESIZE);
    void *untouched = mmap(NULL, 4 * page_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(untouched, 4 * page_bytes, MADV_NOHUGEPAGE);
    uint64_t start = (uintptr_t)untouched;
    AUTO(map_free) struct map filled = {0};
    stack_hole_fill(&filled, getpid(), start + page_bytes, start + 2 * page_bytes + 8);
    for (uint64_t page = 0; page < 4; page++)
        EXPECT_INT(is_present(start + page * page_bytes, page_bytes), page == 1 || page == 2);
    munmap(untouched, 4 * page_bytes);
}
