// Takes a fuzzer's bytes through a reader and the model to a legend, and checks what must hold for any trace.
#include "tests/fuzz/harness.h"

#include "analyzer/legend.h"

#include <assert.h>

static void check_legend(const struct table *legend)
{
    int crossed = table_find_column(legend, "cross_core_switches"),
        total = table_find_column(legend, "total_switches"), ran = table_find_column(legend, "run_ns");
    array_each (row, &legend->rows) {
        assert(table_get(legend, row, crossed).integer <= table_get(legend, row, total).integer);
        assert(table_get(legend, row, ran).integer >= 0);
    }
}

struct model *fuzz_load(const uint8_t *data, size_t size)
{
    struct input input = {"input", data, size};
    struct model *model = NULL;
    AUTO_ERROR struct ccviz_error *error =
        model_load(input.name, &(struct read_options){.kept = &input}, &model);
    if (error)
        return NULL;
    AUTO_SELECTION struct selection selection = {0};
    error = model_require_switches(model)
                ?: selection_resolve(model, &(struct selection_request){.all = true}, &selection);
    if (!error) {
        AUTO_RESULT struct result *result = legend_query(model, &selection);
        check_legend(result_table(result, "threads"));
    }
    return model;
}

int fuzz_readers(const struct reader *const *readers, size_t count, const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < count && size; i++) {
        if (readers[i]->recognizes(&(struct input){"input", data, size})) {
            AUTO_MODEL struct model *model = fuzz_load(data, size);
            (void)model;
            return 0;
        }
    }
    return 0;
}
