// The legend with a row for each process, or for each pool of threads with names alike.
#include "analyzer/cores/distances.h"
#include "analyzer/cores/legend.h"
#include "base/buffer.h"

#include <ctype.h>

struct group {
    string_id pattern;
    uint32_t leader; // its longest-running thread
    uint32_t threads;
    bool names_differ;
    struct tally tally;
};

struct groups {
    ARRAY(struct group) all;
    struct map by_key;
    struct strings patterns;
};

static void groups_free(struct groups *groups)
{
    array_free(&groups->all);
    map_free(&groups->by_key);
    strings_free(&groups->patterns);
}

static string_id pattern_of(struct strings *patterns, const char *name)
{
    AUTO_BUFFER struct buffer pattern = {0};
    for (const char *at = name; *at; at++)
        if (!isdigit((unsigned char)at[0]) || !isdigit((unsigned char)at[1]))
            buffer_u8(&pattern, isdigit((unsigned char)*at) ? '*' : *at);
    return strings_intern(patterns, buffer_string(&pattern));
}

// A thread whose process the trace does not tell falls back on its name.
static uint32_t find_group(struct groups *groups, const struct model *model, enum grouping grouping,
                           uint32_t thread)
{
    uint32_t process = grouping == GROUP_BY_PROCESS ? model->threads.items[thread].leader : NO_THREAD;
    string_id pattern =
        process == NO_THREAD ? pattern_of(&groups->patterns, thread_name(model, thread)) : NO_STRING;
    uint64_t key = map_key(process, pattern);
    if (map_get(&groups->by_key, key) == MAP_ABSENT) {
        map_put(&groups->by_key, key, groups->all.count);
        array_push(&groups->all, (struct group){pattern, thread});
    }
    return map_get(&groups->by_key, key);
}

static int as_the_legend(const void *left, const void *right)
{
    const struct group *a = left, *b = right;
    return COMPARE(tally_cross_core(&b->tally), tally_cross_core(&a->tally))
               ?: COMPARE(b->tally.switches, a->tally.switches) ?: COMPARE(a->leader, b->leader);
}

static void add_groups(struct result *result, const struct model *model, enum grouping grouping,
                       struct groups *groups)
{
    bool by_process = grouping == GROUP_BY_PROCESS;
    const struct column columns[] = {
        {"name", by_process ? "Process Name" : "Thread Names", COLUMN_TEXT},
        {"pid", "PID", COLUMN_ID, NULL, by_process ? 0 : COLUMN_DETAIL},
        {"threads", "Threads", COLUMN_COUNT, "those that ran in the range"},
    };
    struct table *table = result_add_table(result, table_new("groups", NULL, columns, COUNT_OF(columns)));
    size_t first_figure = legend_add_figure_columns(model, table), homeless = 0;
    array_sort(&groups->all, as_the_legend);
    array_each (group, &groups->all) {
        const char *name = !group->pattern       ? process_name(model, group->leader)
                           : group->names_differ ? strings_text(&groups->patterns, group->pattern)
                                                 : thread_name(model, group->leader);
        struct row *row =
            table_add(table, cell_text(name), cell_int_if(!group->pattern, thread_pid(model, group->leader)),
                      cell_int(group->threads));
        row->id = group->leader;
        legend_set_figures(model, table, row, first_figure, &group->tally);
        homeless += by_process && group->pattern ? group->threads : 0;
    }
    if (homeless)
        result_warn(result, "the trace does not tell the process of %s thread%s; those are grouped by name",
                    format_count(homeless).text, plural(homeless));
}

struct result *groups_query(const struct model *model, const struct selection *selection,
                            enum grouping grouping, uint32_t *leaders)
{
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    AUTO(groups_free) struct groups groups = {0};
    AUTO_FREE uint32_t *group_of = allocate(model->threads.count, sizeof *group_of);
    for (uint32_t thread = 0; thread < model->threads.count; thread++) {
        bool listed = thread >= FIRST_THREAD && selection->threads[thread] && tally_ran(&tallies[thread]);
        group_of[thread] = listed ? find_group(&groups, model, grouping, thread) : MAP_ABSENT;
        if (!listed)
            continue;
        struct group *group = &groups.all.items[group_of[thread]];
        const struct thread *member = &model->threads.items[thread],
                            *leader = &model->threads.items[group->leader];
        group->names_differ |= member->name != leader->name;
        if (member->run_ns > leader->run_ns)
            group->leader = thread;
        group->threads++;
        tally_add(&group->tally, &tallies[thread]);
    }
    for (uint32_t thread = 0; leaders && thread < model->threads.count; thread++)
        leaders[thread] = group_of[thread] == MAP_ABSENT ? thread : groups.all.items[group_of[thread]].leader;

    struct result *result = legend_query(model, selection); // for its totals
    table_free(result->tables.items[--result->tables.count]);
    add_groups(result, model, grouping, &groups);
    return result;
}
