// Takes a fuzzer's bytes through a reader and the model to the main views, and checks what must hold for any
// trace.
#include "tests/fuzz/harness.h"

#include "analyzer/cores/legend.h"
#include "analyzer/model/contents.h"
#include "analyzer/model/invariants.h"
#include "analyzer/profile/summary.h"
#include "analyzer/threads/threads_view.h"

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

void fuzz_views(const struct model *model)
{
    AUTO_ERROR struct ccviz_error *broken = model_check(model);
    if (broken) {
        fprintf(stderr, "%s\n", broken->message);
        abort();
    }
    AUTO_SELECTION struct selection selection = {0};
    AUTO_ERROR struct ccviz_error *error =
        selection_resolve(model, &(struct selection_request){.all = true}, &selection);
    if (error)
        return;
    AUTO_RESULT struct result *contents = contents_query(model, &selection), *summary = NULL;
    (void)contents;
    ccviz_error_free(summary_query(model, &selection,
                                   &(struct summary_request){.functions = 3, .intervals = 3}, &summary));
    error = model_require_switches(model);
    if (error)
        return;
    AUTO_RESULT struct result *legend = legend_query(model, &selection),
                              *threads = threads_query(model, &selection);
    (void)threads;
    check_legend(result_table(legend, "threads"));
}

struct model *fuzz_load(const uint8_t *data, size_t size)
{
    struct input input = {"input", data, size};
    struct model *model = NULL;
    AUTO_ERROR struct ccviz_error *error =
        model_load(input.name, &(struct read_options){.kept = &input}, &model);
    return error ? NULL : model;
}

int fuzz_reader(const struct reader *reader, const uint8_t *data, size_t size)
{
    if (!size || !reader->recognizes(&(struct input){"input", data, size}))
        return 0;
    AUTO_MODEL struct model *model = fuzz_load(data, size);
    if (model)
        fuzz_views(model);
    return 0;
}
