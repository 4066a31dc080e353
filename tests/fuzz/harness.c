// Takes a fuzzer's bytes through a reader and the model to the main views, and checks what must hold for any
// trace.
#include "tests/fuzz/harness.h"

#include "analyzer/cores/legend.h"
#include "analyzer/events/interrupt_times.h"
#include "analyzer/events/spans.h"
#include "analyzer/model/contents.h"
#include "analyzer/model/invariants.h"
#include "analyzer/profile/summary.h"
#include "analyzer/threads/threads_view.h"
#include "views/exports/events.h"

#include <assert.h>
#include <stdio.h>

static void check_legend(const struct table *legend)
{
    int crossed = table_find_column(legend, "cross_core_switches"),
        total = table_find_column(legend, "total_switches"), ran = table_find_column(legend, "run_ns");
    array_each (row, &legend->rows) {
        assert(table_get(legend, row, crossed).integer <= table_get(legend, row, total).integer);
        assert(table_get(legend, row, ran).integer >= 0);
    }
}

static void check_spans(const struct span_set *set)
{
    array_each (lane, &set->lanes)
        array_each (span, &lane->spans)
            assert(span->start_ns <= span->end_ns &&
                   (span == lane->spans.items || span[-1].end_ns <= span->start_ns));
}

// The log is read by parsers of its own.
static void fuzz_events(const struct model *model, const struct selection *selection)
{
    AUTO_LISTING struct listing listing = {0};
    AUTO_ERROR struct ccviz_error *error =
        listing_open(&listing, model, selection, &(struct listing_request){0});
    if (error)
        return;
    AUTO(event_printer_free) struct event_printer *printer = event_printer_new(&listing, LISTING_JSON);
    AUTO_BUFFER struct buffer out = {0};
    for (const struct kernel_event *event; (event = listing_next(&listing)); buffer_clear(&out))
        print_listed_event(printer, &out, event);
    const struct span_rule *rules[] = {&system_call_spans, &disk_spans, &idle_steps, &atrace_counter_steps};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        check_spans(event_spans(model, rules[i]));
    AUTO_RESULT struct result *interrupts = NULL;
    ccviz_error_free(interrupts_query(model, selection, &interrupts));
}

static void run_views(const struct model *model, bool checked)
{
    AUTO_SELECTION struct selection selection = {0};
    AUTO_ERROR struct ccviz_error *error =
        selection_resolve(model, &(struct selection_request){.all = true}, &selection);
    if (error)
        return;
    AUTO_RESULT struct result *contents = contents_query(model, &selection), *summary = NULL;
    (void)contents;
    fuzz_events(model, &selection);
    ccviz_error_free(summary_query(model, &selection,
                                   &(struct summary_request){.functions = 3, .intervals = 3}, &summary));
    error = model_require_switches(model);
    if (error)
        return;
    AUTO_RESULT struct result *legend = legend_query(model, &selection),
                              *threads = threads_query(model, &selection);
    (void)threads;
    if (checked)
        check_legend(result_table(legend, "threads"));
}

void fuzz_views(const struct model *model)
{
    AUTO_ERROR struct ccviz_error *broken = model_check(model);
    if (broken) {
        fprintf(stderr, "%s\n", broken->message);
        abort();
    }
    run_views(model, true);
}

void fuzz_unchecked_views(const struct model *model)
{
    run_views(model, false);
}

struct model *fuzz_open(const uint8_t *data, size_t size)
{
    struct input input = {"input", data, size};
    struct model *model = NULL;
    AUTO_ERROR struct ccviz_error *error =
        model_open(input.name, &(struct read_options){.kept = &input}, &model);
    return error ? NULL : model;
}

int fuzz_reader(const struct reader *reader, const uint8_t *data, size_t size)
{
    if (!size || !reader->recognizes(&(struct input){"input", data, size}))
        return 0;
    AUTO_MODEL struct model *model = fuzz_open(data, size);
    if (model)
        fuzz_views(model);
    return 0;
}
