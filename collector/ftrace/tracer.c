// Runs the ftrace instances of one recording together.
#include "collector/ftrace/tracer.h"

#include "base/file.h"
#include "base/units.h"

#include <tracefs.h>

enum {
    LEAST_DEFAULT_BUFFER = 1 << 20
};

static struct ccviz_error *open_group(struct tracer *tracer, const struct event_group *group,
                                      size_t buffer_bytes, struct trace_facts *facts)
{
    const struct event_request *request = &group->request;
    struct instance *instance = &array_extend(&tracer->traced, 1)->instance;
    size_t unfiltered = 0;
    TRY(instance_open(instance, buffer_bytes));
    if (request->filter)
        TRY(instance_filter(instance, group, &unfiltered));
    TRY(instance_add_events(instance, group, &tracer->description));
    if (!request->pattern)
        return instance_describe_pages(instance, &tracer->description);
    array_push(&tracer->description.buffer_names, string_copy(request->pattern));
    facts_detail(facts, "Also recorded", "%s%s%s: %zu kind%s of event", request->pattern,
                 request->filter ? " where " : "", request->filter ?: "", group->events.count,
                 plural(group->events.count));
    if (unfiltered)
        facts_warn(facts,
                   "the filter '%s' does not fit %zu of the %zu events of -e %s, which are recorded whole",
                   request->filter, unfiltered, group->events.count, request->pattern);
    return NULL;
}

struct ccviz_error *tracer_open(struct tracer *tracer, const struct record_options *options,
                                size_t buffer_bytes, struct trace_facts *facts)
{
    AUTO_FREE char *available =
        options->event_count ? tracefs_instance_file_read(NULL, "available_events", NULL) : NULL;
    TRY(event_groups_choose(options->events, options->event_count, available ?: "", &tracer->groups));
    // By default the other groups together take no more than the scheduler's, and one takes half.
    size_t others_bytes = (size_t)options->buffer_bytes
                              ?: MAX(buffer_bytes / MAX(tracer->groups.count - 1, 2), LEAST_DEFAULT_BUFFER);
    array_each (group, &tracer->groups)
        TRY(open_group(tracer, group, group->request.pattern ? others_bytes : buffer_bytes, facts));
    return NULL;
}

void tracer_close(struct tracer *tracer)
{
    tracer_stop_saving(tracer);
    array_each (traced, &tracer->traced)
        instance_close(&traced->instance);
    array_free(&tracer->traced);
    event_groups_free(&tracer->groups);
    dat_description_free(&tracer->description);
}

struct ccviz_error *tracer_start_saving(struct tracer *tracer, struct spool *spool, int alarm)
{
    array_each (traced, &tracer->traced)
        TRY(page_reader_start(&(struct page_source){&traced->instance, traced - tracer->traced.items,
                                                    tracer->description.page_size},
                              spool, alarm, &traced->pages));
    return NULL;
}

struct ccviz_error *tracer_flush(struct tracer *tracer, const struct core_set *cores)
{
    struct ccviz_error *first = NULL;
    array_each (traced, &tracer->traced) {
        AUTO_ERROR struct ccviz_error *error = traced->pages ? page_reader_flush(traced->pages, cores) : NULL;
        first = first ?: STEAL(error);
    }
    return first;
}

void tracer_stop_saving(struct tracer *tracer)
{
    array_each (traced, &tracer->traced)
        page_reader_stop(&traced->pages);
}

void tracer_enable(const struct tracer *tracer, bool enabled)
{
    for (size_t i = tracer->traced.count; i--;) // the scheduler's last, as a trace begins when it is on
        instance_enable(&tracer->traced.items[i].instance, enabled);
}

static bool prints_symbols(const struct dat_description *description)
{
    array_each (format, &description->formats)
        if (strcasestr(format->text, "%ps") || strcasestr(format->text, "%pf"))
            return true;
    return false;
}

void tracer_finish(struct tracer *tracer, struct trace_facts *facts)
{
    for (size_t i = 1; i < tracer->traced.count; i++) {
        struct event_totals totals = instance_totals(&tracer->traced.items[i].instance, &facts->online);
        if (totals.lost)
            facts_warn(facts,
                       "%s of the %s %s events were lost, which costs the other kinds none; raise "
                       "--buffer-size, or narrow them with -f",
                       format_count(totals.lost).text, format_count(totals.lost + totals.recorded).text,
                       tracer->groups.items[i].request.pattern);
    }
    if (tracer->traced.count < 2)
        return;
    tracer->description.printk_formats = tracefs_instance_file_read(NULL, "printk_formats", NULL);
    if (prints_symbols(&tracer->description))
        tracer->description.kallsyms = file_text("/proc/kallsyms");
}
