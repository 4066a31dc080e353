// What all relations share.
#include "views/sql/relation.h"

#include <strings.h>

void relation_scan_close(struct relation_scan *scan)
{
    event_cursor_close(&scan->events);
    lives_free(&scan->lives);
    result_release(&scan->result);
    buffer_free(&scan->text);
}

struct heading {
    struct column_sink sink;
    struct strings *texts;
    column_list *columns;
};

static bool has_column(const column_list *columns, const char *key)
{
    array_each (column, columns)
        if (strcasecmp(column->key, key) == 0)
            return true;
    return false;
}

static const char *keep(struct heading *heading, const char *text)
{
    return strings_text(heading->texts, strings_intern(heading->texts, text));
}

// An event's own field may be called `core` or `tid` too.
static void take_heading(struct column_sink *sink, const struct column *column, struct cell cell)
{
    (void)cell;
    struct heading *heading = (struct heading *)sink;
    AUTO_FREE char *key = string_copy(column->key);
    for (char *dot = key; (dot = strchr(dot, '.'));)
        *dot = '_';
    while (has_column(heading->columns, key)) {
        AUTO_FREE char *taken = key;
        key = string_format("field_%s", taken);
    }
    array_push(heading->columns,
               {keep(heading, key), NULL, column->type, keep(heading, column->help ?: column->title)});
}

struct ccviz_error *relation_columns(const struct relation *relation, const struct question *question,
                                     struct strings *texts, column_list *columns)
{
    AUTO_RELATION_SCAN struct relation_scan scan = {relation, question, question->model};
    if (relation->probe)
        TRY(relation->probe(&scan));
    struct heading heading = {{take_heading, .is_heading = true}, texts, columns};
    relation->put(&heading.sink, &scan);
    return NULL;
}

bool scan_keeps_thread(const struct relation_scan *scan, uint32_t thread)
{
    const struct selection *selection = scan->question->selection;
    return !selection->by_thread || selection->threads[thread];
}

bool scan_keeps_core(const struct relation_scan *scan, unsigned core)
{
    const struct selection *selection = scan->question->selection;
    return !selection->by_core || core_set_has(&selection->cores, core);
}

struct cell cell_core(unsigned core)
{
    return cell_int_if(core != NO_CORE, core);
}

bool is_thread_id(const struct model *model, int64_t thread)
{
    return thread >= FIRST_THREAD && (uint64_t)thread < model->threads.count;
}

struct cell cell_thread_id(const struct model *model, uint32_t thread)
{
    return cell_int_if(is_thread_id(model, thread), thread);
}

bool scan_next_index(struct relation_scan *scan, int64_t key, size_t first, size_t end)
{
    if (key != NO_KEY) {
        if (key < (int64_t)first || key >= (int64_t)end)
            return false;
        first = key;
        end = first + 1;
    }
    scan->index = scan->is_reading ? scan->index + 1 : first;
    scan->is_reading = true;
    return scan->index < end;
}

const struct relation *relation_named(const relation_list *relations, const char *name)
{
    array_each (relation, relations)
        if (strcasecmp(relation->name, name) == 0)
            return relation;
    return NULL;
}
