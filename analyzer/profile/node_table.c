// A call tree's nodes as rows: any window on it, and its hot path.
#include "analyzer/profile/node_table.h"

#include "analyzer/profile/columns.h"
#include "base/units.h"

static const struct column node_columns[] = {
    {"pid", "Process ID", COLUMN_ID, "null where the trace does not say", COLUMN_DETAIL},
    {"process", "Process Name", COLUMN_TEXT, "null where a root merges several", COLUMN_DETAIL},
    {"level", "Level", COLUMN_ID, "0 for a root", COLUMN_DETAIL},
    {"node", "Node", COLUMN_ID, "tells the nodes of one tree apart", COLUMN_DETAIL},
    {"has_children", "Has Children", COLUMN_BOOL, "whether shown or not", COLUMN_DETAIL},
    {"hot", "Hot", COLUMN_BOOL, "on the hot path", COLUMN_DETAIL},
};

struct node_table node_table_new(const char *key, const char *title, const struct call_tree *calls,
                                 uint32_t first)
{
    struct table *table = function_table_new(key, title, calls->profile, COLUMN_TREE);
    table->never_trimmed = true;
    return (struct node_table){table, calls, first, call_tree_hot_end(calls, first),
                               columns_append(table, node_columns, COUNT_OF(node_columns))};
}

// In an inverted tree a function's own samples belong to the row where it is innermost.
static struct cost shown_cost(const struct call_tree *calls, const struct node *node)
{
    if (!calls->inverted)
        return node->cost;
    bool is_innermost = node->label != NO_LABEL && calls->tree.nodes.items[node->parent].label == NO_LABEL;
    return (struct cost){node->cost.total, is_innermost ? node->cost.total : (struct weight){0}};
}

static void place_row(const struct node_table *rows, struct row *row, uint32_t index, bool is_rest)
{
    const struct model *model = rows->calls->profile->model;
    const struct node *nodes = rows->calls->tree.nodes.items, *node = &nodes[index];
    int32_t pid = node->process == NO_THREAD ? -1 : thread_pid(model, node->process);
    row->id = index;
    row->depth = node->depth + is_rest - MAX(nodes[rows->first].depth, 1);
    cells_set(rows->table, row, rows->node_columns, cell_int_if(pid >= 0, pid),
              cell_text(profile_process_name(model, node->process)), cell_int(node->depth + is_rest - 1),
              cell_int(index), cell_int(!is_rest && node->end > index + 1),
              cell_int(!is_rest && node_is_hot(rows, index)));
}

struct row *node_table_add(const struct node_table *rows, uint32_t node)
{
    const struct profile *profile = rows->calls->profile;
    const struct node *added = &rows->calls->tree.nodes.items[node];
    AUTO_FREE char *process = added->label == NO_LABEL ? process_label(profile->model, added->process) : NULL;
    struct function_facts facts =
        process ? (struct function_facts){process} : function_describe(profile->model, added->label);
    struct row *row =
        function_table_add(rows->table, profile, added->label, facts, shown_cost(rows->calls, added));
    place_row(rows, row, node, false);
    return row;
}

struct row *node_table_add_rest(const struct node_table *rows, uint32_t parent, size_t count,
                                struct weight weight)
{
    AUTO_FREE char *name = string_format("[%s more]", format_count((int64_t)count).text);
    struct row *row = function_table_add(rows->table, rows->calls->profile, NO_FUNCTION,
                                         (struct function_facts){name}, (struct cost){weight});
    place_row(rows, row, parent, true);
    return row;
}

bool *functions_found(const struct model *model, const char *search)
{
    bool *found = allocate(function_count(model), sizeof *found);
    for (uint32_t function = 0; search && function < function_count(model); function++)
        found[function] = search_finds_function(search, model, function);
    return found;
}

void call_tree_describe(const struct call_tree *calls, struct result *result)
{
    result_set(result, "just_my_code", NULL, COLUMN_BOOL, cell_int(calls->folded));
    result_set(result, "inverted", NULL, COLUMN_BOOL, cell_int(calls->inverted));
    if (calls->lacks_my_code)
        result_set(result, "note", "Just My Code", COLUMN_TEXT,
                   cell_text("off: none of this code is yours (see --my-code)"));
}

// The first node from `start` on whose function was found; the tree's size where there is none.
static uint32_t next_found(const struct tree *tree, const bool *found, uint32_t start)
{
    while (start < tree->nodes.count &&
           (tree->nodes.items[start].label == NO_LABEL || !found[tree->nodes.items[start].label]))
        start++;
    return start;
}

struct result *call_tree_query(const struct call_tree *calls, const struct tree_window *window)
{
    const struct node *nodes = calls->tree.nodes.items;
    struct result *result = profile_result(calls->profile);
    call_tree_describe(calls, result);
    struct node_table rows = node_table_new("calltree", NULL, calls, window->node);
    result_add_table(result, rows.table);
    AUTO_FREE bool *found = functions_found(calls->profile->model, window->search);
    uint32_t first = MAX(window->node, TREE_TOP + 1), match = TREE_TOP;
    size_t too_small = 0;
    for (uint32_t node = first; node < nodes[window->node].end;) {
        if (window->search && match < node)
            match = next_found(&calls->tree, found, node);
        bool is_hot = window->hot_path && node_is_hot(&rows, node);
        bool is_opened = window->hot_path && node_is_hot(&rows, nodes[node].parent);
        bool is_wanted =
            (!window->limited || nodes[node].depth - nodes[first].depth <= window->depth || is_opened) &&
            (!window->search || match < nodes[node].end);
        bool is_small = profile_percent(calls->profile, nodes[node].cost.total) < window->least_percent;
        if (is_hot || (is_wanted && !is_small)) {
            node_table_add(&rows, node)->highlighted = is_hot || node == match;
            node++;
        } else {
            too_small += is_wanted;
            node = nodes[node].end;
        }
    }
    result_set(result, "branches_left_out", NULL, COLUMN_COUNT, cell_int((int64_t)too_small));
    if (too_small)
        result->closing = string_format("%s branch%s under %g%% left out; --min-percent 0 shows all.",
                                        format_count((int64_t)too_small).text, too_small == 1 ? "" : "es",
                                        window->least_percent);
    return result;
}

struct table *hot_path_table(const struct call_tree *calls, uint32_t node)
{
    struct node_table rows = node_table_new("hot_path", "Hot Path", calls, node);
    for (uint32_t each = MAX(node, TREE_TOP + 1); each <= rows.hot_end; each++)
        node_table_add(&rows, each)->highlighted = each == rows.hot_end;
    return rows.table;
}
