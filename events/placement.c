// Turns the words of a placement into cores.
#include "events/placement.h"

#include "base/text.h"

#include <ctype.h>
#include <fnmatch.h>

// From the widest to the narrowest.
enum level {
    LEVEL_SOCKET,
    LEVEL_NODE,
    LEVEL_CACHE,
    LEVEL_PHYSICAL_CORE,
    LEVEL_COUNT,
};

// Negative where it is not known.
static int32_t group_of(const struct topology *topology, unsigned core, enum level level)
{
    const struct core_place *place = topology_find(topology, core);
    return place ? (int32_t[]){place->socket, place->node, place->cache, place->physical_core}[level] : -1;
}

static bool share(const struct topology *topology, unsigned a, unsigned b, enum level level)
{
    int32_t group = group_of(topology, a, level);
    return group >= 0 && group == group_of(topology, b, level);
}

// Where nothing is known of the level, all cores are one group.
static void keep_largest_group(struct placement_rule *rule, const struct topology *topology, enum level level)
{
    struct core_set largest = {0}, grouped = {0};
    core_set_each (first, &rule->cores) {
        if (core_set_has(&grouped, first))
            continue;
        struct core_set group = {0};
        core_set_each (core, &rule->cores) {
            if (group_of(topology, core, level) == group_of(topology, first, level)) {
                core_set_add(&group, core);
                core_set_add(&grouped, core);
            }
        }
        if (core_set_count(&group) > core_set_count(&largest))
            largest = group;
    }
    rule->cores = largest;
}

// Each seat is the free core that shares the most with those taken, or the least; narrow levels count first.
static void order_seats(struct placement_rule *rule, const struct topology *topology, bool near)
{
    AUTO_FREE uint64_t *sharing = allocate(MAX_CORES, sizeof *sharing); // a 16-bit count for each level
    struct core_set taken = {0};
    while (rule->seats.count < core_set_count(&rule->cores)) {
        unsigned best = MAX_CORES;
        core_set_each (core, &rule->cores)
            if (!core_set_has(&taken, core) &&
                (best == MAX_CORES || COMPARE(sharing[core], sharing[best]) == (near ? 1 : -1)))
                best = core;
        array_push(&rule->seats, best);
        core_set_add(&taken, best);
        core_set_each (core, &rule->cores)
            for (enum level level = 0; level < LEVEL_COUNT; level++)
                sharing[core] += (uint64_t)share(topology, core, best, level) << 16 * level;
    }
}

static struct ccviz_error *apply_word(struct placement_rule *rule, const char *word,
                                      const struct topology *topology)
{
    if (strcmp(word, "compact") == 0 || strcmp(word, "spread") == 0)
        order_seats(rule, topology, strcmp(word, "compact") == 0);
    else if (strcmp(word, "cache") == 0)
        keep_largest_group(rule, topology, LEVEL_CACHE);
    else if (strcmp(word, "node") == 0)
        keep_largest_group(rule, topology, LEVEL_NODE);
    else if (strcmp(word, "all") != 0)
        return error_usage(
            "'%s' is no place: write [THREADS=]WHERE, as in 'worker-*=2-5', where WHERE is a list "
            "of cores, all, compact, spread, cache or node",
            word);
    return NULL;
}

static struct ccviz_error *parse_cores(struct core_set *cores, const char *list,
                                       const struct core_set *allowed)
{
    TRY(core_set_parse(cores, list));
    core_set_each (core, cores) {
        if (allowed && !core_set_has(allowed, core)) {
            AUTO_FREE char *usable = core_set_format(allowed);
            return error_usage("core %u is not among those that ccviz was given, %s", core, usable);
        }
    }
    return NULL;
}

static char *trimmed(char *text)
{
    text += strspn(text, " ");
    while (ends_with(text, " "))
        text[strlen(text) - 1] = '\0';
    return text;
}

static struct ccviz_error *parse_rule(struct placement_rule *rule, char *text,
                                      const struct topology *topology, const struct core_set *allowed)
{
    char *where = strrchr(text, '=');
    if (where) {
        *where++ = '\0';
        rule->names = string_copy(trimmed(text));
        if (!*rule->names)
            return error_usage("a rule names its threads before the =, as in 'worker-*=2-5'");
    }
    where = trimmed(where ?: text);
    if (isdigit((unsigned char)*where))
        return parse_cores(&rule->cores, where, allowed);
    if (!allowed)
        return error_usage("'%s' depends on the machine; give a list of cores", where);
    const char *word = strsep(&where, ":");
    if (where)
        TRY(parse_cores(&rule->cores, where, allowed));
    else
        rule->cores = *allowed;
    return apply_word(rule, word, topology);
}

struct ccviz_error *placement_parse_for(struct placement *placement, const char *rules,
                                        const struct topology *topology, const struct core_set *allowed)
{
    AUTO_FREE char *copy = string_copy(rules);
    for (char *rest = copy; rest;) {
        struct placement_rule *rule = array_extend(&placement->rules, 1);
        TRY(error_within(parse_rule(rule, strsep(&rest, ";"), topology, allowed), "--place '%s'", rules));
    }
    return NULL;
}

const struct placement_rule *placement_rule_for(const struct placement *placement, const char *name)
{
    array_each (rule, &placement->rules)
        if (!rule->names || fnmatch(rule->names, name, 0) == 0)
            return rule;
    return NULL;
}

static bool rules_equal(const struct placement_rule *a, const struct placement_rule *b)
{
    return strcmp(a->names ?: "", b->names ?: "") == 0 && core_set_equal(&a->cores, &b->cores) &&
           a->seats.count == b->seats.count &&
           (!a->seats.count ||
            memcmp(a->seats.items, b->seats.items, a->seats.count * sizeof(uint16_t)) == 0);
}

bool placement_equal(const struct placement *a, const struct placement *b)
{
    bool equal = a->rules.count == b->rules.count;
    for (size_t i = 0; equal && i < a->rules.count; i++)
        equal = rules_equal(&a->rules.items[i], &b->rules.items[i]);
    return equal;
}

void placement_free(struct placement *placement)
{
    array_each (rule, &placement->rules) {
        free(rule->names);
        array_free(&rule->seats);
    }
    array_free(&placement->rules);
}
