// The flame graph's frames: those wide enough to see, below the way to the one that fills the width.
#include "viewer/server/answers/flame.h"

#include "analyzer/profile/flame.h"
#include "render/pictures/flame_picture.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/answers/card.h"
#include "viewer/server/outline.h"

// Node numbers change with the selection; keys do not.
static uint32_t *node_keys(const struct tree *tree)
{
    uint32_t *keys = allocate(tree->nodes.count, sizeof *keys);
    for (size_t i = TREE_TOP + 1; i < tree->nodes.count; i++) {
        const struct node *node = &tree->nodes.items[i];
        keys[i] = path_key(keys[node->parent], map_key(node->process, node->label));
    }
    return keys;
}

uint32_t flame_root(const struct scope *scope, const struct call_tree *calls)
{
    AUTO_FREE uint32_t *keys = node_keys(&calls->tree);
    for (uint32_t node = 0; node < calls->tree.nodes.count; node++)
        if (keys[node] == scope->request->root)
            return node;
    return TREE_TOP;
}

// TREE_TOP where the function has none.
static uint32_t heaviest_node(const struct call_tree *calls, int64_t function)
{
    const struct node *nodes = calls->tree.nodes.items;
    uint32_t heaviest = TREE_TOP;
    for (uint32_t node = TREE_TOP + 1; node < calls->tree.nodes.count; node++)
        if (nodes[node].label == function &&
            (heaviest == TREE_TOP || nodes[node].cost.total.amount > nodes[heaviest].cost.total.amount))
            heaviest = node;
    return heaviest;
}

static void place_frame(cJSON *frame, uint32_t key, uint32_t function, uint32_t depth, double from, double to,
                        rgb color)
{
    json_integer(frame, "key", key);
    json_integer_if(frame, "id", function != NO_FUNCTION, function);
    json_integer(frame, "depth", depth);
    json_real(frame, "from", from);
    json_real(frame, "to", to);
    json_color(frame, "color", color);
    json_color(frame, "text_color", rgb_text_on(color));
}

static void add_ancestors(cJSON *frames, const struct scope *scope, const struct call_tree *calls,
                          const uint32_t *keys, uint32_t root)
{
    const struct tree *tree = &calls->tree;
    for (uint32_t index = tree->nodes.items[root].parent; root != TREE_TOP && index != TREE_TOP;
         index = tree->nodes.items[index].parent) {
        const struct node *node = &tree->nodes.items[index];
        cJSON *frame = json_object(frames, NULL);
        place_frame(frame, keys[index], function_of_node(calls, index), node->depth - 1, 0, 1,
                    scope->palette->theme->grid);
        card_start(json_object(frame, "card"),
                   node->label == NO_LABEL ? profile_process_name(scope->model, node->process) ?: "process"
                                           : function_describe(scope->model, node->label).name);
    }
}

static struct cell cell_under(const struct table *table, const struct row *row, const char *key)
{
    return table_get(table, row, table_find_column(table, key));
}

struct ccviz_error *answer_flame(const struct scope *scope, cJSON *answer)
{
    const struct request *request = scope->request;
    AUTO_PROFILED struct profiled profiled = {0};
    TRY(profiled_open(&profiled, scope));
    AUTO_FREE uint32_t *keys = node_keys(&profiled.calls.tree);
    uint32_t root = flame_root(scope, &profiled.calls);
    AUTO_RESULT struct result *result =
        flame_query(&profiled.calls, &(struct flame_request){root, (double)request->columns,
                                                             *request->search ? request->search : NULL});

    uint32_t found = heaviest_node(&profiled.calls, request->find);
    json_integer_if(answer, "found", found != TREE_TOP, keys[found]);
    cJSON *frames = json_array(answer, "frames");
    add_ancestors(frames, scope, &profiled.calls, keys, root);
    const struct table *table = result->tables.items[0];
    array_each (row, &table->rows) {
        bool is_rest = strcmp(cell_under(table, row, "kind").text, "rest") == 0;
        double from = cell_under(table, row, "start").real;
        cJSON *frame = json_object(frames, NULL);
        // Merged siblings stand at their parent's node, yet are not that node.
        place_frame(frame, is_rest ? path_key(keys[row->id], UINT64_MAX) : keys[row->id],
                    is_rest ? NO_FUNCTION : function_of_node(&profiled.calls, row->id),
                    cell_under(table, row, "level").integer, from,
                    from + cell_under(table, row, "width").real,
                    flame_color(scope->palette->theme, table, row));
        json_bool(frame, "merged", is_rest);
        json_bool(frame, "hot", row->highlighted);
        json_bool(frame, "found", cell_under(table, row, "found").integer);
        card_add_row(card_start(json_object(frame, "card"), table_get(table, row, 0).text), table, row,
                     false);
    }
    json_warnings(answer, result);
    return NULL;
}
