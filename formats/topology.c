// Tells a description of a machine by its content, and turns what it says into a topology.
#include "formats/topology.h"

#include "base/file.h"
#include "formats/topology/description.h"

enum {
    FULL_CAPACITY = 1024, // the kernel's scale
    // The favoured cores of an ordinary chip boost a few percent higher. That makes no hybrid.
    HYBRID_SPREAD_PERCENT = 15,
};

#define REMEDY "on the traced machine, save the output of `lscpu -p` or `lstopo --of xml`"

struct spread {
    int64_t least, most;
};

static void spread_add(struct spread *spread, int32_t value)
{
    spread->least = MIN(spread->least, value);
    spread->most = MAX(spread->most, value);
}

static int32_t capacity_of(const struct described_core *core, struct spread capacity, struct spread mhz,
                           bool types_differ)
{
    if (capacity.least > 0 && capacity.least < capacity.most)
        return core->capacity;
    bool speeds_differ = (mhz.most - mhz.least) * 100 > mhz.most * (types_differ ? 0 : HYBRID_SPREAD_PERCENT);
    return mhz.least > 0 && speeds_differ ? (int64_t)core->max_mhz * FULL_CAPACITY / mhz.most : 0;
}

static struct ccviz_error *adopt(const struct machine_description *description, struct topology *topology,
                                 struct strings *strings)
{
    struct spread capacity = {INT32_MAX, 0}, mhz = {INT32_MAX, 0};
    const char *first_type = NULL;
    bool types_differ = false;
    for (const struct described_core *core = description->cores; core < description->cores + MAX_CORES;
         core++) {
        if (!core->place.known)
            continue;
        spread_add(&capacity, core->capacity);
        spread_add(&mhz, core->max_mhz);
        first_type = first_type ?: core->type;
        types_differ |= strcmp(first_type, core->type) != 0;
    }
    if (!first_type)
        return error_new("it describes no online core");

    topology_free(topology);
    for (unsigned number = 0; number < MAX_CORES; number++) {
        const struct described_core *core = &description->cores[number];
        if (!core->place.known)
            continue;
        struct core_place *place = topology_add(topology, number);
        *place = core->place;
        place->capacity = capacity_of(core, capacity, mhz, types_differ);
        place->type = types_differ && *core->type ? strings_intern(strings, core->type) : NO_STRING;
    }
    return NULL;
}

struct ccviz_error *topology_of_machine(struct topology *topology, struct strings *strings)
{
    AUTO_FREE struct machine_description *description = allocate(1, sizeof *description);
    return error_within(describe_from_hwloc(NULL, description) ?: adopt(description, topology, strings),
                        "cannot learn this machine's topology");
}

// All that matters in either form is ASCII, so dropping the rest undoes UTF-16 and a byte-order mark.
static char *ascii_of(const uint8_t *bytes, size_t size)
{
    char *text = allocate(size + 1, 1), *end = text;
    uint8_t line_end = size && memchr(bytes, '\n', size) ? '\n' : '\r';
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == line_end)
            *end++ = '\n';
        else if (bytes[i] && bytes[i] < 0x80 && bytes[i] != '\r')
            *end++ = (char)bytes[i];
    return text;
}

struct ccviz_error *topology_parse(const void *bytes, size_t size, struct topology *topology,
                                   struct strings *strings)
{
    AUTO_FREE struct machine_description *description = allocate(1, sizeof *description);
    AUTO_FREE char *text = ascii_of(bytes, size);
    const char *xml = strstr(text, "<topology");
    AUTO_ERROR struct ccviz_error *error =
        xml ? describe_from_hwloc(xml, description) : describe_from_lscpu(text, description);
    if (!error)
        error = adopt(description, topology, strings);
    return error ? error_new("%s; " REMEDY, error->message) : NULL;
}

struct ccviz_error *topology_read(const char *path, struct topology *topology, struct strings *strings)
{
    AUTO_BUFFER struct buffer contents = {0};
    TRY(file_read(path, &contents));
    TRY(error_within(topology_parse(contents.bytes, contents.size, topology, strings), "%s", path));
    topology->path = strings_intern(strings, path);
    return NULL;
}
