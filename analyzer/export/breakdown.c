// A profile's costs in each process.
#include "analyzer/export/breakdown.h"

#include "analyzer/profile/columns.h"
#include "analyzer/profile/relatives.h"

// The parts after the function are null where a breakdown has none.
struct breakdown_row {
    uint32_t process;
    struct function_facts facts;
    struct cost cost;
    struct cell level, role, root, line, line_name, address;
};

static void put_row(struct row_writer *out, const struct profile *profile, const struct breakdown_row *row)
{
    int32_t pid = out->row ? thread_pid(profile->model, row->process) : -1;
    put_function(out, profile, &(struct function_row){NO_FUNCTION, row->facts, row->cost}, 0);
    PUT(out, cell_int_if(pid >= 0, pid), "pid", "Process ID", COLUMN_ID);
    PUT(out, cell_text(profile_process_name(profile->model, row->process)), "process", "Process Name",
        COLUMN_TEXT);
    PUT(out, row->level, "level", "Level", COLUMN_ID);
    PUT(out, row->role, "role", "Role", COLUMN_TEXT);
    PUT(out, row->root, "root", "Root Function", COLUMN_TEXT);
    PUT(out, row->line, "line", "Line", COLUMN_ID);
    PUT(out, row->line_name, "line_name", "Line Name", COLUMN_TEXT);
    PUT(out, row->address, "address", "Instruction Address", COLUMN_ADDRESS);
}

static struct table *breakdown_new(const struct profile *profile)
{
    struct table *table = table_new("breakdown", NULL, NULL, 0);
    put_row(HEADING_OF(table), profile, &(struct breakdown_row){0});
    return table;
}

static void add_row(struct table *table, const struct profile *profile, struct breakdown_row row)
{
    put_row(NEW_ROW_OF(table, NO_FUNCTION), profile, &row);
}

struct table *breakdown_by_path(const struct profile *profile)
{
    struct table *table = breakdown_new(profile);
    for (uint32_t i = TREE_TOP + 1; i < profile->tree.nodes.count; i++) {
        const struct node *node = &profile->tree.nodes.items[i];
        struct function_facts facts =
            node->label == NO_LABEL
                ? (struct function_facts){profile_process_name(profile->model, node->process)}
                : function_describe(profile->model, node->label);
        add_row(table, profile,
                (struct breakdown_row){node->process, facts, node->cost, .level = cell_int(node->depth - 1)});
    }
    return table;
}

static int heaviest_first(const void *left, const void *right, void *by_self)
{
    const struct relative *a = left, *b = right;
    int self = COMPARE(b->cost.self.amount, a->cost.self.amount);
    int total = COMPARE(b->cost.total.amount, a->cost.total.amount);
    return (*(bool *)by_self ? self : total ?: self) ?: COMPARE(a->function, b->function);
}

// The whole cost of each label among these.
static relative_array wholes_of(const relative_array *relatives, bool by_self)
{
    relative_array wholes = {0};
    array_each (relative, relatives)
        if (relative->role == ROLE_FUNCTION && (!by_self || relative->cost.self.samples))
            array_push(&wholes, *relative);
    if (wholes.count)
        qsort_r(wholes.items, wholes.count, sizeof *wholes.items, heaviest_first, &by_self);
    return wholes;
}

static void add_relative(struct table *table, const struct profile *profile, uint32_t process,
                         const struct relative *relative)
{
    static const char *const roles[] = {
        [ROLE_CALLER] = "Caller", [ROLE_FUNCTION] = "Root", [ROLE_CALLEE] = "Callee"};
    add_row(table, profile,
            (struct breakdown_row){
                process, function_describe(profile->model, relative->other), relative->cost,
                .role = cell_text(roles[relative->role]),
                .root = cell_text(function_describe(profile->model, relative->function).name)});
}

struct table *breakdown_by_relative(const struct profile *profile)
{
    struct table *table = breakdown_new(profile);
    tree_each_child (root, &profile->tree, TREE_TOP) {
        uint32_t process = profile->tree.nodes.items[root].process;
        AUTO_ARRAY relative_array all = relatives_of(&profile->tree, root, NO_FUNCTION),
                                  wholes = wholes_of(&all, false);
        array_each (whole, &wholes) {
            add_relative(table, profile, process, whole);
            for (size_t i = first_at_least(all.items, all.count, function, whole->function);
                 i < all.count && all.items[i].function == whole->function; i++)
                if (all.items[i].role != ROLE_FUNCTION)
                    add_relative(table, profile, process, &all.items[i]);
        }
    }
    return table;
}

enum grain {
    BY_MODULE,
    BY_FUNCTION,
    BY_LINE,
    BY_INSTRUCTION,
};

// What frames must share to be summed as one.
struct place {
    uint64_t address;
    uint32_t module, function, file, line;
};

typedef ARRAY(struct place) place_array;

static struct place place_of(const struct model *model, const struct frame *frame, enum grain grain)
{
    struct place place = {.module = module_of(model, frame->function)};
    if (grain >= BY_FUNCTION)
        place.function = frame->function;
    if (grain >= BY_LINE) {
        place.file = frame->file;
        place.line = frame->line;
    }
    place.address = grain == BY_INSTRUCTION ? frame->address : 0;
    return place;
}

static void add_place(struct table *table, const struct profile *profile, uint32_t process,
                      const struct frame *frame, struct cost cost, enum grain grain)
{
    struct function_facts facts = function_describe(profile->model, frame->function);
    if (grain == BY_MODULE)
        facts = (struct function_facts){facts.module ?: UNKNOWN_MODULE, facts.module, facts.module_path};
    if (grain >= BY_LINE && frame->file)
        facts.file = model_text(profile->model, frame->file);
    bool has_line = grain >= BY_LINE && frame->line;
    AUTO_FREE char *name =
        has_line && facts.file ? string_format("%s:%u", basename(facts.file), frame->line) : NULL;
    add_row(table, profile,
            (struct breakdown_row){process, facts, cost, .line = cell_int_if(has_line, frame->line),
                                   .line_name = cell_text(name),
                                   .address = cell_int_if(grain == BY_INSTRUCTION, (int64_t)frame->address)});
}

static struct table *breakdown_by_place(const struct profile *profile, enum grain grain)
{
    const struct model *model = profile->model;
    const struct stacks *stacks = &model->facts.stacks;
    AUTO_FREE uint32_t *labels = allocate(stacks->frames.count, sizeof *labels);
    AUTO_ARRAY place_array places = {0};
    AUTO_ARRAY ARRAY(struct frame) examples = {0}; // a frame of each place
    AUTO(map_free) struct map place_ids = {0};
    for (size_t i = 0; i < stacks->frames.count; i++) {
        struct place place = place_of(model, &stacks->frames.items[i], grain);
        labels[i] = array_intern(&places, &place_ids, &place);
        if (labels[i] == examples.count)
            array_push(&examples, stacks->frames.items[i]);
    }
    array_push(&examples, {.function = function_no_stack(model)});
    AUTO_TREE struct tree tree = {0};
    profile_tree(profile, labels, examples.count - 1, &tree);

    struct table *table = breakdown_new(profile);
    tree_each_child (root, &tree, TREE_TOP) {
        AUTO_ARRAY relative_array all = relatives_of(&tree, root, NO_LABEL),
                                  wholes = wholes_of(&all, grain >= BY_LINE);
        array_each (whole, &wholes)
            add_place(table, profile, tree.nodes.items[root].process, &examples.items[whole->function],
                      whole->cost, grain);
    }
    return table;
}

struct table *breakdown_by_module(const struct profile *profile)
{
    return breakdown_by_place(profile, BY_MODULE);
}

struct table *breakdown_by_function(const struct profile *profile)
{
    return breakdown_by_place(profile, BY_FUNCTION);
}

struct table *breakdown_by_line(const struct profile *profile)
{
    return breakdown_by_place(profile, BY_LINE);
}

struct table *breakdown_by_instruction(const struct profile *profile)
{
    return breakdown_by_place(profile, BY_INSTRUCTION);
}
