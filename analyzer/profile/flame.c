// Lays a call tree out as a flame graph.
#include "analyzer/profile/flame.h"

#include "analyzer/profile/columns.h"
#include "analyzer/profile/node_table.h"

enum {
    MOST_BOXES = 2500, // beside one "rest" for each of them at most
    MOST_ROWS = 200,
};

struct layout {
    struct table *table;
    struct node_rows rows;
    const struct node *nodes;
    const bool *found;
    double whole;           // the amount that fills the width
    double least;           // and that of the narrowest box
    uint32_t first_depth;   // of row 0
    double next[MOST_ROWS]; // for each row, the amount to the left of its next box
    uint32_t row_count;
    bool is_cut; // at MOST_ROWS
};

static bool is_drawn(const struct layout *layout, uint32_t node)
{
    return (double)layout->nodes[node].cost.total.amount >= layout->least &&
           layout->nodes[node].depth - layout->first_depth < MOST_ROWS;
}

static size_t count_boxes(const struct layout *layout, uint32_t first, uint32_t end)
{
    size_t count = 0;
    for (uint32_t node = first; node < end;
         node = is_drawn(layout, node) ? node + 1 : layout->nodes[node].end)
        count += is_drawn(layout, node);
    return count;
}

static const char *kind_of(const struct call_tree *calls, uint32_t function)
{
    if (function == NO_LABEL)
        return "process";
    if (calls->mine[function])
        return "mine";
    return function_describe(calls->profile->model, function).kind == MODULE_KERNEL ? "kernel" : "external";
}

struct box {
    struct node_row of;
    struct weight weight;
    const char *kind;
    bool found;
};

static void put_box(struct row_writer *out, const struct layout *layout, const struct box *box)
{
    put_node(out, &layout->rows, &box->of);
    PUT(out, cell_int(out->row->depth), "row", "Row", COLUMN_ID, "0 for the first boxes", COLUMN_DETAIL);
    PUT(out, cell_real(layout->next[out->row->depth] / layout->whole), "start", "Start", COLUMN_REAL,
        "a share of the whole width", COLUMN_DETAIL);
    PUT(out, cell_real((double)box->weight.amount / layout->whole), "width", "Width", COLUMN_REAL,
        "a share of the whole width", COLUMN_DETAIL);
    PUT(out, cell_text(box->kind), "kind", "Kind", COLUMN_TEXT, "process, mine, external, kernel or rest",
        COLUMN_DETAIL);
    PUT(out, cell_int(box->found), "found", "Found", COLUMN_BOOL, "by the search", COLUMN_DETAIL);
}

static void place_box(struct layout *layout, struct box box)
{
    put_box(NEW_ROW_OF(layout->table, box.of.node), layout, &box);
    struct row *row = array_last(&layout->table->rows);
    row->highlighted = !box.of.rest_count && node_is_hot(&layout->rows, box.of.node);
    if (row->depth + 1 < MOST_ROWS)
        layout->next[row->depth + 1] = layout->next[row->depth];
    layout->next[row->depth] += (double)box.weight.amount;
    layout->row_count = MAX(layout->row_count, row->depth + 1);
}

// The siblings from `node` on are no wider than it is.
static void add_rest(struct layout *layout, uint32_t node)
{
    uint32_t parent = layout->nodes[node].parent;
    if (layout->nodes[node].depth - layout->first_depth >= MOST_ROWS) {
        layout->is_cut = true;
        return;
    }
    struct weight weight = {0};
    size_t count = 0;
    for (; node < layout->nodes[parent].end; node = layout->nodes[node].end, count++)
        weight_add(&weight, layout->nodes[node].cost.total);
    if ((double)weight.amount >= layout->least)
        place_box(layout, (struct box){{parent, count, weight}, weight, "rest"});
}

static void add_boxes(struct layout *layout, uint32_t first, uint32_t end)
{
    for (uint32_t index = first; index < end;) {
        const struct node *node = &layout->nodes[index];
        if (!is_drawn(layout, index)) {
            add_rest(layout, index);
            index = layout->nodes[node->parent].end;
            continue;
        }
        place_box(layout, (struct box){{index++},
                                       node->cost.total,
                                       kind_of(layout->rows.calls, node->label),
                                       node->label != NO_LABEL && layout->found[node->label]});
    }
}

static double found_percent(const struct call_tree *calls, const bool *found, uint32_t first, uint32_t end)
{
    AUTO_COST_SUMS struct cost_sums sums = cost_sums_new(1);
    for (uint32_t node = first; node < end; node++)
        if (calls->tree.nodes.items[node].label != NO_LABEL && found[calls->tree.nodes.items[node].label])
            cost_sums_add(&sums, 0, &calls->tree, node);
    return profile_percent(calls->profile, sums.costs[0].total);
}

struct result *flame_query(const struct call_tree *calls, const struct flame_request *request)
{
    const struct node *top = &calls->tree.nodes.items[request->node];
    AUTO_FREE bool *found = functions_found(calls->profile->model, request->search);
    struct layout layout = {
        .table = table_new("frames", NULL, NULL, 0),
        .rows = node_rows_from(calls, request->node),
        .nodes = calls->tree.nodes.items,
        .found = found,
        .whole = (double)top->cost.total.amount,
        .least = (double)top->cost.total.amount / MAX(request->width, 1),
        .first_depth = MAX(top->depth, 1),
    };
    put_box(HEADING_OF(layout.table), &layout, &(struct box){0});
    uint32_t first = MAX(request->node, TREE_TOP + 1);
    while (count_boxes(&layout, first, top->end) > MOST_BOXES)
        layout.least *= 1.25;
    add_boxes(&layout, first, top->end);

    struct result *result = profile_result(calls->profile);
    call_tree_describe(calls, result);
    result_add_table(result, layout.table);
    result_set(result, "rows", NULL, COLUMN_COUNT, cell_int(layout.row_count));
    if (request->search)
        result_set(result, "found_percent", "Found", COLUMN_PERCENT,
                   cell_real(found_percent(calls, found, first, top->end)));
    if (layout.is_cut)
        result_warn(result, "stacks are drawn to a depth of %d; --root or --invert shows what lies deeper",
                    MOST_ROWS);
    return result;
}
