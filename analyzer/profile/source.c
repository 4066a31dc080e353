// A function's source, with each line's samples.
#include "analyzer/profile/columns.h"
#include "analyzer/profile/source_file.h"
#include "base/text.h"
#include "base/units.h"

enum {
    TAB_COLUMNS = 4,
    CONTEXT_LINES = 3,   // around the samples, where the function's own bounds cannot be told
    LONGEST_REACH = 400, // how far from its samples those bounds are believed
};

#define ELSEWHERE 0 // the label of every frame that is not at a line of the function

struct line_cost {
    uint32_t line;
    struct cost cost;
};

typedef ARRAY(struct line_cost) line_costs;
typedef ARRAY(const char *) line_texts;

// Where it is defined, or else where its code is.
static string_id file_of(const struct stacks *stacks, uint32_t function)
{
    if (function >= stacks->functions.count)
        return NO_STRING;
    string_id file = NO_STRING;
    array_each (frame, &stacks->frames)
        if (frame->function == function && frame->line &&
            (!file || frame->file == stacks->functions.items[function].file))
            file = frame->file;
    return file;
}

static int by_line(const void *left, const void *right)
{
    return COMPARE(((const struct line_cost *)left)->line, ((const struct line_cost *)right)->line);
}

static line_costs sum_lines(const struct profile *profile, uint32_t function, string_id file)
{
    const struct stacks *stacks = &profile->model->facts.stacks;
    AUTO_FREE uint32_t *labels = allocate(stacks->frames.count, sizeof *labels);
    AUTO_ARRAY key_array lines = {0}; // by label
    AUTO(map_free) struct map labels_of_lines = {0};
    array_push(&lines, 0);
    for (size_t i = 0; i < stacks->frames.count; i++) {
        const struct frame *frame = &stacks->frames.items[i];
        if (frame->function == function && frame->file == file && frame->line)
            labels[i] = array_intern(&lines, &labels_of_lines, &frame->line);
    }
    AUTO_TREE struct tree tree = {0};
    profile_tree(profile, labels, ELSEWHERE, &tree);
    AUTO_COST_SUMS struct cost_sums sums = cost_sums_new(lines.count);
    for (uint32_t node = 0; node < tree.nodes.count; node++)
        if (tree.nodes.items[node].label != NO_LABEL)
            cost_sums_add(&sums, tree.nodes.items[node].label, &tree, node);
    line_costs costs = {0};
    for (size_t label = ELSEWHERE + 1; label < lines.count; label++)
        if (sums.costs[label].total.samples)
            array_push(&costs, {lines.items[label], sums.costs[label]});
    array_sort(&costs, by_line);
    return costs;
}

// Cuts the text up in place. Line numbers count from 1, so the first item is no line.
static line_texts split_lines(char *text)
{
    line_texts lines = {0};
    array_push(&lines, "");
    text += starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    while (text && *text) {
        char *line = strsep(&text, "\n");
        if (ends_with(line, "\r"))
            line[strlen(line) - 1] = '\0';
        array_push(&lines, line);
    }
    return lines;
}

static char *expand_tabs(const char *line)
{
    struct buffer text = {0};
    for (; *line; line++)
        buffer_fill(&text, *line == '\t' ? ' ' : *line,
                    *line == '\t' ? TAB_COLUMNS - text.size % TAB_COLUMNS : 1);
    return buffer_steal(&text);
}

// The brace that closes it is the first, from its last sample on, that is indented no more than its start.
static size_t last_line_of(const line_texts *texts, size_t start, size_t last_sampled)
{
    size_t indent = start < texts->count ? strspn(texts->items[start], " \t") : 0;
    for (size_t line = last_sampled; line < MIN(texts->count, last_sampled + LONGEST_REACH); line++) {
        size_t blanks = strspn(texts->items[line], " \t");
        if ((blanks <= indent && texts->items[line][blanks] == '}') ||
            (line == start && ends_with(texts->items[line], "}")))
            return line;
    }
    return last_sampled + CONTEXT_LINES;
}

static void put_line(struct row_writer *out, const struct profile *profile, size_t line, const char *text,
                     const struct cost *cost)
{
    PUT(out, cell_int((int64_t)line), "line", "Line", COLUMN_ID, "in the source file");
    if (out->row && !cost)
        out->column = out->table->columns.count - 1; // its costs stay null
    else
        put_costs(out, profile, cost ? *cost : (struct cost){0});
    PUT(out, cell_text(text), "text", "Source", COLUMN_TEXT, "null where the file cannot be had");
}

static void add_line(struct table *table, const struct profile *profile, size_t line, const line_texts *texts,
                     const struct cost *cost)
{
    AUTO_FREE char *text = line < texts->count ? expand_tabs(texts->items[line]) : NULL;
    put_line(NEW_ROW_OF(table, line), profile, line, text, cost);
    array_last(&table->rows)->highlighted = cost;
}

static struct table *lines_table(const struct profile *profile, const line_costs *costs,
                                 const line_texts *texts, size_t defined_at, const char *search)
{
    struct table *table = table_new("lines", NULL, NULL, 0);
    table->never_trimmed = true;
    put_line(HEADING_OF(table), profile, 0, NULL, NULL);

    size_t first = costs->items[0].line;
    bool knows_start = defined_at && defined_at <= first && first - defined_at < LONGEST_REACH;
    size_t line = knows_start ? defined_at : first - MIN(first - 1, CONTEXT_LINES);
    size_t last = last_line_of(texts, line, array_last(costs)->line);
    const struct line_cost *next = costs->items, *end = next + costs->count;
    for (; line <= last && line < texts->count; line++) {
        const struct cost *cost = next < end && next->line == line ? &next++->cost : NULL;
        if (search_finds(search, texts->items[line]))
            add_line(table, profile, line, texts, cost);
    }
    for (; next < end; next++)
        add_line(table, profile, next->line, texts, &next->cost);
    return table;
}

static void check_file(struct result *result, const struct model *model, string_id file, const char *found_at,
                       const struct buffer *contents)
{
    struct cell changed = CELL_NULL;
    array_each (stamp, &model->facts.stacks.sources)
        if (found_at && stamp->file == file)
            changed = cell_int(stamp->hash != source_hash(contents->bytes, contents->size));
    result_set(result, "source_file", "Source File", COLUMN_TEXT,
               cell_text(found_at ?: model_text(model, file)));
    result_set(result, "source_found", NULL, COLUMN_BOOL, cell_int(found_at != NULL));
    result_set(result, "source_changed", NULL, COLUMN_BOOL, changed);
    if (!found_at)
        result_warn(result,
                    "cannot read %s, so only its line numbers are shown; --source-dir says where it is now",
                    model_text(model, file));
    else if (changed.integer)
        result_warn(result, "%s has changed since the recording, so samples may stand at the wrong lines",
                    found_at);
}

// A file that was not at hand when recording has no stamp. A definition that has moved still gives it away.
static void check_definition(struct result *result, struct function_facts facts, const line_texts *texts)
{
    const char *colon = strrchr(facts.name, ':'), *name = colon ? colon + 1 : facts.name;
    if (result_get(result, "source_changed").known || !facts.line || strpbrk(name, "<>{}()[]. "))
        return;
    if (facts.line >= texts->count || !strstr(texts->items[facts.line], name))
        result_warn(result, "line %u of %s does not define %s, so the file may have changed since the build",
                    facts.line, result_get(result, "source_file").text, name);
}

static void check_coverage(struct result *result, const struct profile *profile, uint32_t function,
                           const line_costs *costs)
{
    struct weight missing = profile->functions[function].self;
    array_each (line, costs)
        weight_add(&missing, (struct weight){-line->cost.self.samples, -line->cost.self.amount});
    if (missing.samples)
        result_warn(result, "%s of its own samples (%.2f%%) have no line in this file",
                    format_count(missing.samples).text, profile_percent(profile, missing));
}

struct ccviz_error *source_query(const struct profile *profile, uint32_t function,
                                 const struct source_access *access, struct result **result)
{
    const struct model *model = profile->model;
    struct function_facts facts = function_describe(model, function);
    string_id file = file_of(&model->facts.stacks, function);
    if (!file)
        return error_new("%s has no source lines for %s; build %s with -g, and record again, or add "
                         "its debug symbols with `ccviz symbolize`. Folded stacks and perf script text never "
                         "have lines: open the perf.data",
                         model->name, facts.name, facts.module ?: "it");
    AUTO_ARRAY line_costs costs = sum_lines(profile, function, file);
    if (!costs.count)
        return error_new("no sample in this selection of %s is at a line of %s", model->name, facts.name);

    AUTO_BUFFER struct buffer contents = {0};
    AUTO_FREE char *found_at = source_file_read(model_text(model, file), access, &contents);
    *result = profile_result(profile);
    result_set(*result, "name", "Function", COLUMN_TEXT, cell_text(facts.name));
    check_file(*result, model, file, found_at, &contents);
    check_coverage(*result, profile, function, &costs);
    AUTO_ARRAY line_texts texts = found_at ? split_lines(contents.bytes) : (line_texts){0};
    bool is_defined_here = model->facts.stacks.functions.items[function].file == file;
    if (found_at && is_defined_here)
        check_definition(*result, facts, &texts);
    result_add_table(*result,
                     lines_table(profile, &costs, &texts, is_defined_here ? facts.line : 0, access->search));
    return NULL;
}
