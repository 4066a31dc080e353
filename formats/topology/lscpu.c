// Reads the tables that `lscpu -p` and `lscpu -e` print, with whichever columns they have.
#include "formats/topology/description.h"

#include <ctype.h>
#include <strings.h>

enum field {
    FIELD_CPU,
    FIELD_CORE,
    FIELD_SOCKET,
    FIELD_CLUSTER,
    FIELD_NODE,
    FIELD_MAX_MHZ,
    FIELD_L1,
    FIELD_L2,
    FIELD_L3,
    FIELD_L4,
    FIELD_OTHER,
};

static const char *const field_names[FIELD_OTHER] = {"cpu",    "core", "socket", "cluster", "node",
                                                     "maxmhz", "l1d",  "l2",     "l3",      "l4"};

enum {
    MOST_COLUMNS = 64
};

#define USUAL_HEADER "CPU,Core,Socket,Node,,L1d,L1i,L2,L3"

struct words {
    char *items[MOST_COLUMNS];
    size_t count;
};

// Machine-wide ids for things that lscpu may number afresh in each socket or cluster.
struct ids {
    ARRAY(struct id_key { int32_t parts[5]; }) keys;
    struct map by_key;
};

struct lscpu {
    enum field columns[MOST_COLUMNS];
    size_t column_count;
    size_t last_row_words;
    struct ids physical_cores, caches;
};

static void lscpu_free(struct lscpu *table)
{
    array_free(&table->physical_cores.keys);
    map_free(&table->physical_cores.by_key);
    array_free(&table->caches.keys);
    map_free(&table->caches.by_key);
}

static int32_t id_of(struct ids *ids, struct id_key key)
{
    return array_intern(&ids->keys, &ids->by_key, &key);
}

static char *trimmed(char *word)
{
    word += strspn(word, " \t");
    for (size_t length = strlen(word); length && isblank((unsigned char)word[length - 1]);)
        word[--length] = '\0';
    return word;
}

// -p parts its columns with commas and -e with spaces. Both may join the caches with colons.
static struct words split(char *line)
{
    struct words words = {0};
    bool spaced = line[strcspn(line, ", \t")] != ',';
    for (char *word; words.count < MOST_COLUMNS && (word = strsep(&line, spaced ? " \t:" : ",:"));)
        if (*word || !spaced)
            words.items[words.count++] = trimmed(word);
    return words;
}

static enum field field_named(const char *name)
{
    enum field field = 0;
    while (field < FIELD_OTHER && strcasecmp(name, field_names[field]) != 0)
        field++;
    return field;
}

// Any other line, such as a comment or a shell's prompt, is passed over.
static void take_if_header(struct lscpu *table, char *line)
{
    struct words words = split(line + strspn(line, "# "));
    size_t known = 0;
    bool has_cpu = false;
    for (size_t i = 0; i < words.count; i++) {
        known += field_named(words.items[i]) != FIELD_OTHER;
        has_cpu |= field_named(words.items[i]) == FIELD_CPU;
    }
    if (!has_cpu || known * 3 < words.count)
        return;
    table->column_count = words.count;
    for (size_t i = 0; i < words.count; i++)
        table->columns[i] = field_named(words.items[i]);
}

static bool has_column(const struct lscpu *table, enum field field)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i] == field)
            return true;
    return false;
}

static bool take_value(const char *word, enum field field, int32_t *value)
{
    if (!*word || strcmp(word, "-") == 0)
        return true;
    char *end;
    long number = strtol(word, &end, 10);
    *value = (int32_t)number;
    return isdigit((unsigned char)*word) && number <= INT32_MAX && (field == FIELD_MAX_MHZ || !*end);
}

static void note_core(struct lscpu *table, const int32_t *values, struct described_core *core)
{
    int32_t socket = values[FIELD_SOCKET] >= 0 ? values[FIELD_SOCKET] : MAX(values[FIELD_NODE], 0);
    enum field last_level = FIELD_L4;
    while (last_level > FIELD_L1 && values[last_level] < 0)
        last_level--;
    // On Arm each type of core counts from 0, so the number alone would make siblings of strangers.
    struct id_key physical = {
        {socket, values[FIELD_CLUSTER], values[FIELD_CORE], values[FIELD_L2], values[FIELD_MAX_MHZ]}};
    struct id_key cache = {{socket, last_level, values[last_level]}};
    core->place = (struct core_place){
        .known = true,
        .physical_core = id_of(&table->physical_cores, physical),
        .cache = values[last_level] < 0 ? -1 : id_of(&table->caches, cache),
        .socket = socket,
        .node = values[FIELD_NODE],
    };
    core->max_mhz = MAX(values[FIELD_MAX_MHZ], 0);
}

static struct ccviz_error *take_row(struct lscpu *table, char *line, bool ends_file,
                                    struct machine_description *description)
{
    if (!has_column(table, FIELD_CORE) ||
        !(has_column(table, FIELD_SOCKET) || has_column(table, FIELD_CLUSTER)))
        return error_new("the table lacks the Core or the Socket column");
    struct words words = split(line);
    int32_t values[FIELD_OTHER];
    memset(values, -1, sizeof values);
    for (size_t i = 0; i < MIN(words.count, table->column_count); i++) {
        enum field field = table->columns[i];
        if (field != FIELD_OTHER && !take_value(words.items[i], field, &values[field]))
            return error_new("'%.20s' is not a %s number", words.items[i], field_names[field]);
    }
    if (words.count < 3 ||
        (ends_file && (words.count < table->last_row_words || !*words.items[words.count - 1])))
        return error_new("the row is cut short");
    table->last_row_words = words.count;
    if (values[FIELD_CPU] < 0 || values[FIELD_CPU] >= MAX_CORES)
        return error_new("the row has no CPU number below %d", MAX_CORES);
    struct described_core *core = &description->cores[values[FIELD_CPU]];
    if (core->place.known)
        return error_new("CPU %d is listed twice", values[FIELD_CPU]);
    if (values[FIELD_CORE] >= 0) // otherwise it is offline
        note_core(table, values, core);
    return NULL;
}

// One whose first cell is garbled is a row too, so that it is refused and not passed over.
static bool is_row(const char *line)
{
    size_t digits = strspn(line, "0123456789");
    const char *comma = strchr(line, ',');
    return (digits && strchr(", \t", line[digits])) ||
           (*line != '#' && comma && isdigit((unsigned char)comma[1]) &&
            !comma[strspn(comma, "0123456789,:. ")]);
}

struct ccviz_error *describe_from_lscpu(char *text, struct machine_description *description)
{
    AUTO(lscpu_free) struct lscpu table = {0};
    take_if_header(&table, (char[]){USUAL_HEADER});
    size_t number = 1;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        line += strspn(line, " \t");
        if (is_row(line))
            TRY(error_within(take_row(&table, line, !text, description), "line %zu", number));
        else if (!table.last_row_words)
            take_if_header(&table, line);
    }
    return table.last_row_words ? NULL : error_new("it is neither hwloc XML nor a table from lscpu");
}
