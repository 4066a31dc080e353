// Asks libhwloc about this machine or an XML file. It does so in a child process: hwloc asserts or crashes on
// damaged XML, prints its complaints, and changes its caller's affinity to ask each core for its type.
#include "formats/topology/description.h"

#include <errno.h>
#include <hwloc.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_SECONDS = 30
};

struct answer {
    struct machine_description description;
    bool complete;
};

static int32_t index_of(const struct hwloc_obj *object)
{
    return object ? (int32_t)object->logical_index : -1;
}

// Last-level caches may stand at different depths, so each is named by its first core.
static int32_t last_level_cache(const struct hwloc_obj *unit)
{
    int32_t cache = -1;
    for (const struct hwloc_obj *object = unit; object; object = object->parent)
        if (hwloc_obj_type_is_dcache(object->type))
            cache = hwloc_bitmap_first(object->cpuset);
    return cache;
}

static const char *usual_type_name(const char *type)
{
    return strcmp(type, "IntelCore") == 0 ? "P-core" : strcmp(type, "IntelAtom") == 0 ? "E-core" : type;
}

static void note_kind(hwloc_topology_t machine, const struct hwloc_obj *unit, struct described_core *core)
{
    unsigned count = 0;
    struct hwloc_info_s *infos = NULL;
    int kind = hwloc_cpukinds_get_by_cpuset(machine, unit->cpuset, 0);
    if (kind < 0 || hwloc_cpukinds_get_info(machine, kind, NULL, NULL, &count, &infos, 0) < 0)
        return;
    for (const struct hwloc_info_s *info = infos; count--; info++) {
        if (strcmp(info->name, "CoreType") == 0)
            snprintf(core->type, sizeof core->type, "%s", usual_type_name(info->value));
        else if (strcmp(info->name, "LinuxCapacity") == 0)
            core->capacity = (int32_t)strtol(info->value, NULL, 10);
        else if (strcmp(info->name, "FrequencyMaxMHz") == 0)
            core->max_mhz = (int32_t)strtol(info->value, NULL, 10);
    }
}

static void note_cores(hwloc_topology_t machine, struct machine_description *description)
{
    for (hwloc_obj_t unit = NULL; (unit = hwloc_get_next_obj_by_type(machine, HWLOC_OBJ_PU, unit));) {
        if (unit->os_index >= MAX_CORES)
            continue;
        struct described_core *core = &description->cores[unit->os_index];
        int32_t socket = index_of(hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_PACKAGE, unit));
        core->place = (struct core_place){
            .known = true,
            .physical_core = index_of(hwloc_get_ancestor_obj_by_type(machine, HWLOC_OBJ_CORE, unit)),
            .cache = last_level_cache(unit),
            .socket = MAX(socket, 0),
            .node = unit->nodeset ? hwloc_bitmap_first(unit->nodeset) : -1,
        };
        note_kind(machine, unit, core);
    }
}

static hwloc_topology_t load(const char *xml, unsigned long flags)
{
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) < 0 ||
        hwloc_topology_set_flags(machine, flags | HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) < 0 ||
        (xml && hwloc_topology_set_xmlbuffer(machine, xml, (int)strlen(xml) + 1) < 0) ||
        hwloc_topology_load(machine) < 0)
        _exit(1);
    return machine;
}

static _Noreturn void answer_and_exit(const char *xml, struct answer *answer)
{
    close(STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGALRM, SIG_DFL);
    alarm(MOST_SECONDS);
    // Visiting every core would disturb isolated ones, so it is done only where they turn out to differ.
    hwloc_topology_t machine = load(xml, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (!xml && hwloc_cpukinds_get_nr(machine, 0) > 1)
        machine = load(NULL, 0);
    note_cores(machine, &answer->description);
    answer->complete = true;
    _exit(0);
}

struct ccviz_error *describe_from_hwloc(const char *xml, struct machine_description *description)
{
    struct answer *answer =
        mmap(NULL, sizeof *answer, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (answer == MAP_FAILED)
        out_of_memory();
    pid_t child = fork();
    if (child == 0)
        answer_and_exit(xml, answer);
    struct ccviz_error *error = child < 0 ? error_errno("cannot start a process for hwloc") : NULL;
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    if (answer->complete)
        *description = answer->description;
    else if (!error)
        error = error_new(xml ? "its XML is damaged, or from a newer hwloc than " HWLOC_VERSION
                              : "hwloc " HWLOC_VERSION " failed");
    munmap(answer, sizeof *answer);
    return error;
}
