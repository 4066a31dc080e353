// Each view as a table-valued function: legend(start_ns, end_ns), why(start_ns, end_ns, 'worker-0').
#include "analyzer/profile/source.h"
#include "base/text.h"
#include "views/sql/relation.h"
#include "views/tracks/palette.h"
#include "views/views.h"

#include <ctype.h>
#include <inttypes.h>

#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyz_"

static bool refuse_file(void *context, const char *path)
{
    (void)context, (void)path;
    return false;
}

static const struct source_access no_source_access = {.may_read = refuse_file};

static struct ccviz_error *select_subject(const struct relation_scan *scan, struct selection *selection)
{
    struct selection_request request = {.threads = {&scan->subject, 1}};
    TRY(selection_resolve(scan->model, &request, selection));
    selection->cores = scan->question->selection->cores;
    selection->by_core = scan->question->selection->by_core;
    return NULL;
}

static const struct table *table_listed(const struct relation_scan *scan)
{
    const struct result *result = scan->result;
    if (scan->relation->table)
        return result_table(result, scan->relation->table);
    return result->tables.count ? result->tables.items[0] : result->fields;
}

// The subject is the view's operand where it has one, and otherwise a thread.
static struct ccviz_error *start(struct relation_scan *scan)
{
    const struct view *view = scan->relation->view;
    AUTO(arguments_free) struct arguments options = {0};
    AUTO_SELECTION struct selection of_subject = {0};
    struct selection selection = *scan->question->selection;
    if (scan->subject && view->operand.name) {
        array_push(&options.flags, {view->operand.name, scan->subject});
    } else if (scan->subject) {
        TRY(select_subject(scan, &of_subject));
        selection = of_subject;
    }
    selection.start_ns = scan->range.start_ns;
    selection.end_ns = scan->range.end_ns;
    if (view->operand.name && !scan->subject)
        return error_usage("%s needs a %s: write %s(NULL, NULL, 'NAME')", view->name, view->operand.name,
                           scan->relation->name);
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, scan->model, theme_get(false));
    // No source file is opened: a query reads the trace alone.
    struct question question = {scan->model, &selection, &options, &palette, .sources = &no_source_access};
    TRY(view_ask(view, &question, &scan->result));
    const struct table *table = table_listed(scan);
    if (table && table->rows_left_out)
        result_warn(scan->result, "the view gives only its top rows");
    return NULL;
}

// Takes a sampled function as the subject: one with source lines, if there is any.
static void probe_at_sample(struct relation_scan *scan)
{
    scan->subject = "*";
    each_row (sample, samples_in(scan->model, ALL_TIME)) {
        if (!selection_has_sample(scan->question->selection, sample))
            continue;
        struct function_facts function =
            function_describe(scan->model, innermost_function(scan->model, sample->stack));
        scan->range = (struct interval){sample->time_ns, sample->time_ns + 1};
        scan->subject = function.name;
        if (function.line)
            return;
    }
}

// A view's columns depend on the trace but not on the range, so one instant of one thread gives them.
static struct ccviz_error *probe(struct relation_scan *scan)
{
    const struct model *model = scan->model;
    AUTO_FREE char *tid = NULL;
    scan->range = (struct interval){0, 1};
    if (scan->relation->view->operand.name) {
        probe_at_sample(scan);
    } else if (model->switch_count && model->threads.count > FIRST_THREAD) {
        scan->subject = tid = string_format("%" PRId32, model->threads.items[FIRST_THREAD].tid);
    }
    struct ccviz_error *error = start(scan);
    scan->subject = NULL;
    if (error || table_listed(scan))
        return error;
    return error_usage("%s has no table '%s'", scan->relation->view->name, scan->relation->table);
}

static bool next(struct relation_scan *scan)
{
    const struct table *table = table_listed(scan);
    if (!table || scan->index == table->rows.count)
        return false;
    scan->row = &table->rows.items[scan->index++];
    return true;
}

static void put(struct column_sink *sink, struct relation_scan *scan)
{
    const struct table *table = table_listed(scan);
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *is = &table->columns.items[i].is;
        SQL_COLUMN(sink, table_get(table, scan->row, i), is->key, is->title, is->type, is->help);
    }
}

static void add(relation_list *relations, const char *name, const struct view *view, const char *table)
{
    if (!relation_named(relations, name))
        array_push(relations, {name, view->summary, .rows = 100, start, next, put, probe, view, table});
}

static bool is_function(const struct view *view)
{
    return !(view->needs & NEEDS_TWO_TRACES) && strcmp(view->name, "sql") != 0;
}

static const char *keep(struct strings *names, const char *name, size_t length)
{
    return strings_text(names, strings_intern_part(names, name, length));
}

static void add_tables_named(relation_list *relations, struct strings *names, const struct view *view,
                             const char *query)
{
    size_t length = strlen(view->name);
    for (const char *at = query; (at = strstr(at, view->name)); at += length)
        if (at[length] == '_') {
            const char *name = keep(names, at, strspn(at, WORD_LETTERS));
            add(relations, name, view, name + length + 1);
        }
}

void add_view_relations(relation_list *relations, struct strings *names, const char *query)
{
    AUTO_FREE char *lowered = string_copy(query);
    for (char *at = lowered; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    add(relations, "legend", view_named("cores"), NULL);
    const struct view *view;
    for (size_t i = 0; (view = view_at(i)); i++) {
        if (!is_function(view))
            continue;
        AUTO_FREE char *other_name = string_format("%s_view", view->name);
        bool is_taken = relation_named(relations, view->name);
        add(relations, is_taken ? keep(names, other_name, strlen(other_name)) : view->name, view, NULL);
        add_tables_named(relations, names, view, lowered);
    }
}
