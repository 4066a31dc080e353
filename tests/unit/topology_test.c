// Topologies from lscpu's tables, from hwloc's XML and from this machine.
#include "base/core_set.h"
#include "base/file.h"
#include "formats/topology.h"
#include "tests/unit/test.h"

#include <hwloc.h>

struct machine {
    struct topology topology;
    struct strings strings;
};

static void machine_free(struct machine *machine)
{
    topology_free(&machine->topology);
    strings_free(&machine->strings);
}

#define AUTO_MACHINE AUTO(machine_free)

static struct ccviz_error *parse(struct machine *machine, const char *text)
{
    return topology_parse(text, strlen(text), &machine->topology, &machine->strings);
}

// Cores 0 and 1 are siblings; 2 shares their cache, 4 their socket, and 8 nothing.
static void expect_four_distances(const struct topology *topology)
{
    EXPECT_INT(topology_distance(topology, 0, 1), DISTANCE_SMT);
    EXPECT_INT(topology_distance(topology, 0, 2), DISTANCE_CACHE);
    EXPECT_INT(topology_distance(topology, 0, 4), DISTANCE_SOCKET);
    EXPECT_INT(topology_distance(topology, 0, 8), DISTANCE_REMOTE);
    EXPECT_INT(topology_distance(topology, 0, 99), DISTANCE_UNKNOWN);
    CU_ASSERT(topology_crosses_nodes(topology, 0, 8) && !topology_crosses_nodes(topology, 0, 4));
}

#define ROWS "0,0,0,0,,0,0,0,0\n1,0,0,0,,0,0,0,0\n2,1,0,0,,1,1,1,0\n4,2,0,0,,2,2,2,1\n8,4,1,1,,4,4,4,2\n"
#define TABLE "# The following is the parsable format\n# CPU,Core,Socket,Node,,L1d,L1i,L2,L3\n" ROWS

TEST(lscpu_is_read_in_the_forms_that_people_save)
{
    static const char *const forms[] = {
        TABLE,
        ROWS,
        "# CPU, Core, Socket, Node, L3 \r0, 0, 0, 0, 0 \r1, 0, 0, 0, 0\r2, 1, 0, 0, 0\r4, 2, 0, 0, 1\r8, 4, "
        "1, "
        "1, 2\r",
        "\xef\xbb\xbf\r\nroot@db1:~# lscpu -p\r\n" TABLE "99,,,,,,,,\nroot@db1:~# ",
        "# Node,CPU,Socket,Core,L1d:L1i:L2:L3\n" // with --physical, cores count from 0 in each socket
        "0,0,0,0,0:0:0:0\n0,1,0,0,0:0:0:0\n0,2,0,1,1:1:1:0\n0,4,0,2,2:2:2:1\n1,8,1,0,0:0:0:0",
        "CPU NODE SOCKET CORE L1d:L1i:L2:L3 ONLINE    MAXMHZ   MINMHZ\n"
        "  0    0      0    0 0:0:0:0          yes 4000,0000 800,0000\n"
        "  1    0      0    0 0:0:0:0          yes 4000,0000 800,0000\n"
        "  2    0      0    1 1:1:1:0          yes 4200,0000 800,0000\n"
        "  4    0      0    2 2:2:2:1          yes 4000,0000 800,0000\n"
        "  8    1      1    4 4:4:4:2          yes 4000,0000 800,0000\n"
        " 99    -      -    - -                 no         -        -\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        AUTO_MACHINE struct machine machine = {0};
        EXPECT_OK(parse(&machine, forms[i]));
        expect_four_distances(&machine.topology);
        EXPECT_INT(topology_find(&machine.topology, 2)->capacity, 0);
    }
}

TEST(lscpu_is_read_from_utf16)
{
    AUTO_BUFFER struct buffer wide = {0};
    buffer_u16(&wide, 0xfeff);
    for (const char *at = TABLE; *at; at++)
        buffer_u16(&wide, *at);
    AUTO_MACHINE struct machine machine = {0};
    EXPECT_OK(topology_read(test_file(wide.bytes, wide.size), &machine.topology, &machine.strings));
    expect_four_distances(&machine.topology);
}

TEST(big_and_little_cores_with_one_number_are_no_siblings)
{
    AUTO_MACHINE struct machine machine = {0};
    EXPECT_OK(parse(&machine, "# CPU,Core,Socket,Maxmhz\n0,0,0,1000.0\n1,1,0,1000.0\n2,0,0,2000.0\n"));
    EXPECT_INT(topology_distance(&machine.topology, 0, 2), DISTANCE_SOCKET);
    EXPECT_INT(topology_find(&machine.topology, 0)->capacity, 512);
    EXPECT_INT(topology_find(&machine.topology, 2)->capacity, 1024);
}

TEST(a_damaged_table_is_refused_and_changes_nothing)
{
    AUTO_MACHINE struct machine machine = {0};
    EXPECT_OK(parse(&machine, TABLE));
    EXPECT_ERROR(parse(&machine, ""), "neither hwloc XML nor a table from lscpu");
    EXPECT_ERROR(parse(&machine, "Architecture: x86_64\nCPU(s): 8\n"), "`lscpu -p`");
    EXPECT_ERROR(parse(&machine, TABLE "9,4,1"), "line 8: the row is cut short");
    EXPECT_ERROR(parse(&machine, TABLE "9,4,x,1,,4,4,4,2\n"), "'x' is not a socket number");
    EXPECT_ERROR(parse(&machine, "NaN,4,1,1,,4,4,4,2\n" ROWS), "line 1: 'NaN' is not a cpu number");
    EXPECT_ERROR(parse(&machine, TABLE ",4,1,1,,4,4,4,2\n"), "line 8: the row has no CPU number");
    EXPECT_ERROR(parse(&machine, TABLE ROWS), "CPU 0 is listed twice");
    EXPECT_ERROR(parse(&machine, "8192,0,0,0\n"), "below 8192");
    EXPECT_ERROR(parse(&machine, "# CPU,Node\n0,0\n"), "lacks the Core or the Socket column");
    EXPECT_ERROR(parse(&machine, "0,,,\n"), "no online core");
    expect_four_distances(&machine.topology);
}

static void add_kind(hwloc_topology_t made, const char *cores, const char *type, const char *capacity)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, cores);
    struct hwloc_info_s infos[] = {{"CoreType", (char *)type}, {"LinuxCapacity", (char *)capacity}};
    EXPECT_INT(hwloc_cpukinds_register(made, set, -1, COUNT_OF(infos), infos, 0), 0);
    hwloc_bitmap_free(set);
}

static char *hybrid_xml(void)
{
    hwloc_topology_t made;
    hwloc_topology_init(&made);
    hwloc_topology_set_synthetic(made, "package:2 numa:1 l3:2 l2:2 core:1 pu:2");
    hwloc_topology_load(made);
    add_kind(made, "0-3", "IntelCore", "1024");
    add_kind(made, "4-15", "IntelAtom", "600");
    char *exported;
    int size;
    hwloc_topology_export_xmlbuffer(made, &exported, &size, 0);
    char *xml = string_copy(exported);
    hwloc_free_xmlbuffer(made, exported);
    hwloc_topology_destroy(made);
    return xml;
}

TEST(hwloc_xml_gives_distances_and_kinds_of_core)
{
    AUTO_FREE char *xml = hybrid_xml();
    AUTO_MACHINE struct machine machine = {0};
    EXPECT_OK(parse(&machine, xml));
    expect_four_distances(&machine.topology);
    EXPECT_TEXT(strings_text(&machine.strings, topology_find(&machine.topology, 3)->type), "P-core");
    EXPECT_TEXT(strings_text(&machine.strings, topology_find(&machine.topology, 4)->type), "E-core");
    EXPECT_INT(topology_find(&machine.topology, 4)->capacity, 600);
}

TEST(damaged_xml_is_an_error_even_where_hwloc_would_crash)
{
    AUTO_FREE char *xml = hybrid_xml();
    AUTO_MACHINE struct machine machine = {0};
    for (size_t size = 200; size < strlen(xml) - 20; size += 997)
        EXPECT_ERROR(topology_parse(xml, size, &machine.topology, &machine.strings), "its XML is damaged");
    EXPECT_ERROR(parse(&machine,
                       "<topology version=\"2.0\"><object type=\"Machine\" cpuset=\"0x1\" nodeset=\"0x1\">"
                       "<object type=\"PU\" os_index=\"0\" cpuset=\",0x1\"/></object></topology>"),
                 "its XML is damaged");
}

TEST(this_machine_has_every_online_core_whatever_the_affinity)
{
    AUTO_FREE char *list = file_text("/sys/devices/system/cpu/online");
    struct core_set online = {0};
    EXPECT_OK(list ? core_set_parse(&online, list) : NULL);
    cpu_set_t before, one;
    sched_getaffinity(0, sizeof before, &before);
    for (unsigned core = 0; core < CPU_SETSIZE; core++) // all that is known where /sys is not mounted
        if (CPU_ISSET(core, &before))
            core_set_add(&online, core);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    AUTO_MACHINE struct machine machine = {0};
    struct ccviz_error *error = topology_of_machine(&machine.topology, &machine.strings);
    sched_setaffinity(0, sizeof before, &before);
    EXPECT_OK(error);
    core_set_each (core, &online)
        CU_ASSERT_PTR_NOT_NULL(topology_find(&machine.topology, core));
}
