// Prints the legend of a trace, with libccviz.
//
//     cc legend.c $(pkg-config --cflags --libs ccviz) -o legend
//     ./legend trace.dat 2.0-3.5s
#include <ccviz/ccviz.h>
#include <stdio.h>
#include <stdlib.h>

static void print_cell(const struct ccviz_table *table, size_t row, const char *key, int width)
{
    char *text = ccviz_table_format(table, row, key);
    printf("%*s ", width, text);
    free(text);
}

static void print_legend(const struct ccviz_result *legend)
{
    const struct ccviz_table *threads = ccviz_result_table(legend, "threads");
    printf("%-16s %10s %10s %10s\n", "Thread", "Cross-Core", "Total", "Percent");
    for (size_t row = 0; row < ccviz_table_row_count(threads); row++) {
        print_cell(threads, row, "name", -16);
        print_cell(threads, row, "cross_core_switches", 10);
        print_cell(threads, row, "total_switches", 10);
        print_cell(threads, row, "cross_core_percent", 10);
        putchar('\n');
    }
    if (!ccviz_result_is_complete(legend))
        puts("Events are missing, so these are lower bounds.");
}

int main(int count, char **words)
{
    if (count < 2) {
        fputs("usage: legend TRACE [RANGE]\n", stderr);
        return 2;
    }
    struct ccviz_trace *trace = NULL;
    struct ccviz_result *legend = NULL;
    struct ccviz_selection *selection = ccviz_selection_new();
    ccviz_selection_set_zoom(selection, words[2]);

    struct ccviz_error *error = ccviz_trace_open(words[1], &trace);
    if (!error)
        error = ccviz_query_legend(trace, selection, &legend);
    if (error)
        fprintf(stderr, "legend: %s\n", ccviz_error_message(error));
    else
        print_legend(legend);

    int status = error ? EXIT_FAILURE : EXIT_SUCCESS;
    ccviz_error_free(error);
    ccviz_result_free(legend);
    ccviz_selection_free(selection);
    ccviz_trace_close(trace);
    return status;
}
