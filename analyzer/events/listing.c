// Chooses events.
#include "analyzer/events/listing.h"

#include "base/text.h"
#include "base/units.h"

static const struct column kind_columns[] = {
    {"name", "Event", COLUMN_TEXT},
    {"system", "System", COLUMN_TEXT},
    {"count", "Count", COLUMN_COUNT},
    {"fields", "Fields", COLUMN_TEXT},
};

struct ccviz_error *listing_check(const struct listing_request *request)
{
    for (size_t i = 0; i < request->conditions.count; i++) {
        AUTO(condition_free) struct condition *condition = NULL;
        TRY(error_within(condition_parse(request->conditions.items[i], &condition), "--where"));
    }
    return NULL;
}

static struct ccviz_error *no_such_event(const struct listing *listing, const char *glob)
{
    struct suggestion suggestion = {glob};
    array_each (type, &listing->log->types)
        suggestion_offer(&suggestion, (*type)->name);
    if (suggestion.best)
        return error_new("--name '%s' matches nothing in %s; did you mean '%s'?", glob, listing->model->name,
                         suggestion.best);
    return error_new(
        "--name '%s' matches nothing in %s; `ccviz events --count` lists what it holds, and `ccviz "
        "record -e` records more",
        glob, listing->model->name);
}

static struct ccviz_error *choose_types(struct listing *listing, struct text_list names)
{
    size_t count = listing->log->types.count;
    listing->types = allocate(count, sizeof *listing->types);
    memset(listing->types, !names.count, count);
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE bool *matched = event_log_match(listing->log, names.items[i]);
        if (!memchr(matched, true, count))
            return no_such_event(listing, names.items[i]);
        for (size_t type = 0; type < count; type++)
            listing->types[type] |= matched[type];
    }
    return NULL;
}

struct ccviz_error *listing_open(struct listing *listing, const struct model *model,
                                 const struct selection *selection, const struct listing_request *request)
{
    *listing = (struct listing){model, selection, facts_log(&model->facts), .lives = lives_of(model)};
    TRY(event_log_check(listing->log));
    if (!listing->log->types.count)
        return error_new("%s holds no kernel events%s; record some with `ccviz record -e`", model->name,
                         model->sample_count ? ", only samples, which `ccviz functions` shows" : "");
    TRY(choose_types(listing, request->names));
    for (size_t i = 0; i < request->conditions.count; i++) {
        struct condition **condition = array_extend(&listing->conditions, 1);
        TRY(error_within(condition_parse(request->conditions.items[i], condition), "--where"));
        TRY(error_within(condition_bind(*condition, listing->log, listing->types), "--where"));
    }
    listing->cursor = event_cursor_open(
        listing->log, &(struct event_range){selection->start_ns, selection->end_ns, listing->types,
                                            selection->by_core ? &selection->cores : NULL});
    return NULL;
}

static bool meets_conditions(const struct listing *listing, const struct kernel_event *event)
{
    array_each (condition, &listing->conditions)
        if (!condition_holds(*condition, event))
            return false;
    return true;
}

// What an idle core or an interrupt does belongs to no program, so only a choice of threads leaves it out.
static bool is_selected(struct listing *listing, const struct kernel_event *event)
{
    const struct selection *selection = listing->selection;
    uint32_t thread = listing->thread = lives_find(&listing->lives, kernel_event_tid(event), event->time_ns);
    bool is_chosen = thread != NO_THREAD && selection->threads[thread];
    if (is_chosen || selection->by_thread)
        return is_chosen;
    if (selection->all || !listing->model->facts.has_target || thread == OCCUPANT_IDLE ||
        event->bytes[COMMON_FLAGS_AT] & (FLAG_HARD_INTERRUPT | FLAG_SOFT_INTERRUPT))
        return true;
    listing->of_other_programs++;
    return false;
}

const struct kernel_event *listing_next(struct listing *listing)
{
    for (const struct kernel_event *event; (event = event_cursor_next(listing->cursor));) {
        listing->met_loss |= event->after_loss;
        if (meets_conditions(listing, event) && is_selected(listing, event))
            return event;
    }
    return NULL;
}

void listing_close(struct listing *listing)
{
    event_cursor_close(&listing->cursor);
    array_each (condition, &listing->conditions)
        condition_free(condition);
    array_free(&listing->conditions);
    lives_free(&listing->lives);
    free(STEAL(listing->types));
}

static void mark_incomplete(struct result *result)
{
    result_set(result, "complete", NULL, COLUMN_BOOL, cell_int(false));
}

void warn_of_log(const struct model *model, struct result *result)
{
    AUTO_ERROR struct ccviz_error *error = event_log_check(facts_log(&model->facts));
    if (error) {
        result_warn(result, "some events could not be read: %s", error->message);
        mark_incomplete(result);
    }
}

struct result *listing_result(const struct listing *listing)
{
    struct result *result = selection_result(listing->model, listing->selection);
    warn_of_log(listing->model, result);
    if (listing->met_loss && result_get(result, "complete").integer) {
        result_warn(result, "some events were lost; record with a larger buffer, or fewer kinds");
        mark_incomplete(result);
    }
    if (listing->of_other_programs)
        result_warn(result, "%s event%s of other programs %s left out; --all lists them",
                    format_count(listing->of_other_programs).text, plural(listing->of_other_programs),
                    listing->of_other_programs == 1 ? "is" : "are");
    return result;
}

struct table *listing_count(struct listing *listing)
{
    AUTO_FREE uint64_t *counts = allocate(listing->log->types.count, sizeof *counts);
    for (const struct kernel_event *event; (event = listing_next(listing));)
        counts[event->type->index]++;
    struct table *table = table_new("kinds", NULL, kind_columns, COUNT_OF(kind_columns));
    array_each (each, &listing->log->types) {
        const struct event_type *type = *each;
        AUTO_BUFFER struct buffer fields = {0};
        array_each (field, &type->fields)
            buffer_printf(&fields, "%s%s", fields.size ? " " : "", field->name);
        if (counts[type->index])
            table_add(table, cell_text(type->name), cell_text(type->system), cell_int(counts[type->index]),
                      cell_text(buffer_string(&fields)));
    }
    ccviz_error_free(table_sort(table, "count"));
    return table;
}
