// Prints one view's JSON, or its error, through libccviz. With no words it lists the views.
// usage: ask [TRACE VIEW [NAME VALUE]...]
#include <ccviz/ccviz.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(struct ccviz_error *error)
{
    if (error) {
        puts(ccviz_error_message(error));
        exit(EXIT_FAILURE);
    }
}

int main(int count, char **words)
{
    if (count < 3) {
        for (size_t i = 0; ccviz_view_name(i); i++)
            puts(ccviz_view_name(i));
        return EXIT_SUCCESS;
    }
    struct ccviz_trace *trace, *after = NULL;
    struct ccviz_options *options = ccviz_options_new();
    struct ccviz_selection *selection = ccviz_selection_new();
    check(ccviz_trace_open(words[1], &trace));
    for (int i = 3; i + 1 < count; i += 2) {
        if (strcmp(words[i], "after") == 0)
            check(ccviz_trace_open(words[i + 1], &after));
        else if (strcmp(words[i], "thread") == 0)
            ccviz_selection_add_thread(selection, words[i + 1]);
        else
            ccviz_options_add(options, words[i], *words[i + 1] ? words[i + 1] : NULL);
    }
    ccviz_options_set_after(options, after);
    struct ccviz_result *result;
    check(ccviz_query(trace, words[2], selection, options, &result));
    char *json = ccviz_result_json(result);
    fputs(json, stdout);
    free(json);
    ccviz_result_free(result);
    ccviz_selection_free(selection);
    ccviz_options_free(options);
    ccviz_trace_close(after);
    ccviz_trace_close(trace);
    return EXIT_SUCCESS;
}
