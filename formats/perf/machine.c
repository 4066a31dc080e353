// The features of a perf.data that describe its machine.
#include "formats/perf/machine.h"

#include "formats/perf/record.h"

enum {
    CACHE_FEATURE_VERSION = 1,
    MOST_CACHES = 8 * MAX_CORES,
};

static struct core_set take_cores(struct cursor *in)
{
    struct core_set cores = {0};
    AUTO_FREE char *list = perf_string(in);
    AUTO_ERROR struct ccviz_error *error = core_set_parse(&cores, list);
    return error || in->overran ? (struct core_set){0} : cores;
}

static uint32_t take_count(struct cursor *in, uint32_t most)
{
    uint32_t count = cursor_u32(in);
    return MIN(count, most);
}

void perf_read_core_count(struct trace_facts *facts, struct cursor in)
{
    facts->counted_cores = take_count(&in, MAX_CORES);
}

// Lists of the cores that share a socket, then of those that share a physical core.
void perf_read_cores(struct trace_facts *facts, struct cursor in)
{
    for (uint32_t socket = 0, sockets = take_count(&in, MAX_CORES); socket < sockets && !in.overran;
         socket++) {
        struct core_set cores = take_cores(&in);
        core_set_each (core, &cores) {
            topology_add(&facts->topology, core)->socket = socket;
            core_set_add(&facts->online, core);
        }
    }
    for (uint32_t group = 0, groups = take_count(&in, MAX_CORES); group < groups && !in.overran; group++) {
        struct core_set cores = take_cores(&in);
        core_set_each (core, &cores)
            topology_add(&facts->topology, core)->physical_core = group;
    }
}

void perf_read_nodes(struct trace_facts *facts, struct cursor in)
{
    for (uint32_t nodes = take_count(&in, MAX_CORES); nodes && !in.overran; nodes--) {
        int32_t node = take_count(&in, MAX_CORES);
        cursor_skip(&in, 2 * sizeof(uint64_t)); // its memory, total and free
        struct core_set cores = take_cores(&in);
        core_set_each (core, &cores)
            if (topology_find(&facts->topology, core))
                topology_add(&facts->topology, core)->node = node;
    }
}

void perf_read_caches(struct trace_facts *facts, struct cursor in)
{
    if (cursor_u32(&in) != CACHE_FEATURE_VERSION)
        return;
    AUTO_FREE uint32_t *last_level = allocate(MAX_CORES, sizeof *last_level);
    for (uint32_t cache = 0, caches = take_count(&in, MOST_CACHES); cache < caches && !in.overran; cache++) {
        uint32_t level = cursor_u32(&in);
        cursor_skip(&in, 3 * sizeof(uint32_t)); // line size, sets, ways
        cursor_skip(&in, cursor_u32(&in));      // type
        cursor_skip(&in, cursor_u32(&in));      // size
        struct core_set cores = take_cores(&in);
        core_set_each (core, &cores) {
            if (level > last_level[core] && topology_find(&facts->topology, core)) {
                last_level[core] = level;
                topology_add(&facts->topology, core)->cache = cache;
            }
        }
    }
}

void perf_read_core_types(struct trace_facts *facts, struct cursor in)
{
    for (uint32_t types = take_count(&in, MAX_CORES); types && !in.overran; types--) {
        AUTO_FREE char *unit = perf_string(&in);
        const char *name = strcmp(unit, "cpu_core") == 0   ? "P-core"
                           : strcmp(unit, "cpu_atom") == 0 ? "E-core"
                                                           : unit;
        string_id type = strings_intern(&facts->strings, name);
        struct core_set cores = take_cores(&in);
        core_set_each (core, &cores)
            if (topology_find(&facts->topology, core))
                topology_add(&facts->topology, core)->type = type;
    }
}
