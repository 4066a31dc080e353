// Small things that the kernel tells through its files.
#include "collector/kernel_files.h"

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "collector/process_tree.h"

#include <unistd.h>

uint64_t labelled_number(const char *text, const char *label)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        if (starts_with(line, label))
            return strtoull(line + strlen(label), NULL, 10);
    }
    return 0;
}

struct core_set online_cores(void)
{
    struct core_set cores = {0};
    AUTO_FREE char *list = file_text("/sys/devices/system/cpu/online");
    AUTO_ERROR struct ccviz_error *unreadable = core_set_parse(&cores, list ?: "?");
    if (unreadable)
        affinity_get(0, &cores);
    return cores;
}

int64_t machine_memory_bytes(void)
{
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

int64_t monotonic_offset_ns(int tid)
{
    AUTO_FREE char *offsets = file_text("/proc/%d/timens_offsets", tid);
    char *at = offsets ? strstr(offsets, "monotonic") : NULL;
    int64_t seconds = at ? strtoll(at + strlen("monotonic"), &at, 10) : 0;
    return at ? seconds * NS_PER_S + strtoll(at, NULL, 10) : 0;
}
