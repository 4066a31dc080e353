// Fuzzes the words of a selection. The input's lines are --zoom, --core, --thread, --process and --sort; a
// sixth turns on --absolute.
#include "analyzer/cores/legend.h"
#include "tests/fuzz/harness.h"

static const char trace[] = "a-1 [000] 5.000000: sched_switch: a:1 [120] S ==> b:2 [120]\n"
                            "c-3 (3) [001] 6.000000: sched_switch: c:3 [120] R ==> a:1 [120]\n"
                            "b-2 (1) [000] 9.000000: sched_switch: b:2 [120] D ==> c:3 [120]\n";

static const char *next_option(char **lines)
{
    const char *line = strsep(lines, "\n");
    return line && *line ? line : NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct model *model;
    if (!model)
        model = fuzz_open((const uint8_t *)trace, strlen(trace));
    AUTO_FREE char *text = string_copy_part((const char *)data, size);
    char *lines = text;
    const char *zoom = next_option(&lines), *cores = next_option(&lines), *thread = next_option(&lines),
               *process = next_option(&lines), *order = next_option(&lines);
    struct selection_request request = {
        zoom, lines != NULL, {&process, process != NULL}, {&thread, thread != NULL}, cores};
    AUTO_SELECTION struct selection selection = {0};
    AUTO_ERROR struct ccviz_error *error =
        selection_check(&request) ?: selection_resolve(model, &request, &selection);
    if (error)
        return 0;
    AUTO_RESULT struct result *result = legend_query(model, &selection);
    if (order)
        ccviz_error_free(table_sort(result_table(result, "threads"), order));
    return 0;
}
