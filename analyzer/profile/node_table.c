// A call tree's nodes as rows: any window on it, and its hot path.
#include "analyzer/profile/node_table.h"

#include "analyzer/profile/columns.h"
#include "base/units.h"

struct node_rows node_rows_from(const struct call_tree *calls, uint32_t first)
{
    return (struct node_rows){calls, first, call_tree_hot_end(calls, first)};
}

// In an inverted tree a function's own samples belong to the row where it is innermost.
static struct cost shown_cost(const struct call_tree *calls, const struct node *node)
{
    if (!calls->inverted)
        return node->cost;
    bool is_innermost = node->label != NO_LABEL && calls->tree.nodes.items[node->parent].label == NO_LABEL;
    return (struct cost){node->cost.total, is_innermost ? node->cost.total : (struct weight){0}};
}

static size_t processes_in(const struct call_tree *calls, const struct node *node)
{
    return calls->process_counts && node->process != NO_THREAD ? calls->process_counts[node->process] : 1;
}

// The name of a row that is no function, or NULL.
static char *label_of(const struct call_tree *calls, const struct node_row *row)
{
    const struct model *model = calls->profile->model;
    const struct node *node = &calls->tree.nodes.items[row->node];
    if (row->rest_count)
        return string_format("[%s more]", format_count((int64_t)row->rest_count).text);
    if (node->label != NO_LABEL)
        return NULL;
    if (processes_in(calls, node) == 1)
        return process_label(model, node->process);
    return string_format("%s (%s processes)", profile_process_name(model, node->process),
                         format_count((int64_t)processes_in(calls, node)).text);
}

static void put_node_function(struct row_writer *out, const struct call_tree *calls,
                              const struct node_row *row)
{
    const struct node *node = &calls->tree.nodes.items[row->node];
    AUTO_FREE char *label = label_of(calls, row);
    struct cost cost = row->rest_count ? (struct cost){row->rest_weight} : shown_cost(calls, node);
    struct function_row shown = label ? (struct function_row){NO_FUNCTION, {label}, cost}
                                      : function_row_of(calls->profile, node->label, cost);
    put_function(out, calls->profile, &shown, COLUMN_TREE);
}

static struct cell pid_cell(const struct call_tree *calls, const struct node *node)
{
    if (node->process == NO_THREAD || processes_in(calls, node) > 1)
        return CELL_NULL;
    int32_t pid = thread_pid(calls->profile->model, node->process);
    return cell_int_if(pid >= 0, pid);
}

void put_node(struct row_writer *out, const struct node_rows *rows, const struct node_row *row)
{
    const struct call_tree *calls = rows->calls;
    const struct node *nodes = calls->tree.nodes.items, *node = &nodes[row->node];
    bool is_rest = row->rest_count;
    if (out->row) {
        out->row->depth = node->depth + is_rest - MAX(nodes[rows->first].depth, 1);
        put_node_function(out, calls, row);
    } else {
        out->table->never_trimmed = true;
        put_function(out, calls->profile, NULL, COLUMN_TREE);
    }
    PUT(out, pid_cell(calls, node), "pid", "Process ID", COLUMN_ID,
        "null where the trace does not say, or a root merges several", COLUMN_DETAIL);
    PUT(out, cell_text(profile_process_name(calls->profile->model, node->process)), "process", "Process Name",
        COLUMN_TEXT, "null where a root merges several programs", COLUMN_DETAIL);
    PUT(out, cell_int(node->depth + is_rest - 1), "level", "Level", COLUMN_ID, "0 for a root", COLUMN_DETAIL);
    PUT(out, cell_int(row->node), "node", "Node", COLUMN_ID, "tells the nodes of one tree apart",
        COLUMN_DETAIL);
    PUT(out, cell_int(!is_rest && node->end > row->node + 1), "has_children", "Has Children", COLUMN_BOOL,
        "whether shown or not", COLUMN_DETAIL);
    PUT(out, cell_int(!is_rest && node_is_hot(rows, row->node)), "hot", "Hot", COLUMN_BOOL, "on the hot path",
        COLUMN_DETAIL);
}

static struct row *add_node(struct table *table, const struct node_rows *rows, uint32_t node)
{
    put_node(NEW_ROW_OF(table, node), rows, &(struct node_row){node});
    return array_last(&table->rows);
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
    struct node_rows rows = node_rows_from(calls, window->node);
    struct table *table = result_add_table(result, table_new("calltree", NULL, NULL, 0));
    put_node(HEADING_OF(table), &rows, &(struct node_row){0});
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
            add_node(table, &rows, node)->highlighted = is_hot || node == match;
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

// "deflate (libz)"
static void name_with_module(struct table *table, const struct row *row, const struct model *model)
{
    struct function_facts facts = function_describe(model, row->id);
    if (!facts.module || function_is_unnamed(model, row->id))
        return;
    const char *suffix = strstr(facts.module, ".so") ?: strchr(facts.module, '\0');
    AUTO_FREE char *name = string_format("%s (%.*s)", facts.name, (int)(suffix - facts.module), facts.module);
    table_set(table, row, table_find_column(table, "name"), cell_function(row->id, cell_text(name)));
}

struct table *hot_path_table(const struct call_tree *calls)
{
    const struct model *model = calls->profile->model;
    struct tree_shape shape = calls->shape;
    shape.for_hot_path = true;
    AUTO_CALL_TREE struct call_tree hot = {0};
    call_tree_build(&hot, calls->profile, &shape);
    struct node_rows rows = node_rows_from(&hot, TREE_TOP);
    struct table *table = table_new("hot_path", "Hot Path", NULL, 0);
    put_node(HEADING_OF(table), &rows, &(struct node_row){0});
    for (uint32_t node = TREE_TOP + 1; node <= rows.hot_end; node++) {
        struct row *row = add_node(table, &rows, node);
        uint32_t label = hot.tree.nodes.items[node].label;
        row->id = label == function_external(model) ? NO_FUNCTION : label;
        row->highlighted = node == rows.hot_end;
        if (row->highlighted && hot.folded && row->id != NO_FUNCTION && !hot.mine[row->id])
            name_with_module(table, row, model);
    }
    return table;
}
