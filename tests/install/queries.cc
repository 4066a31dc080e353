// Prints libccviz's version and each query's JSON, in the locale of the environment.
// usage: queries TRACE [--all | --starve]
#include <ccviz/ccviz.h>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <sys/resource.h>

static void check(ccviz_error *error)
{
    if (error) {
        std::puts(ccviz_error_message(error));
        std::exit(EXIT_FAILURE);
    }
}

static void starve(ccviz_selection *selection)
{
    ccviz_on_out_of_memory([] {
        std::puts("out of memory");
        std::exit(42);
    });
    std::string pattern(1 << 20, 'x');
    rlimit nothing_more = {1, 1};
    setrlimit(RLIMIT_AS, &nothing_more);
    for (int i = 0; i < 100; i++)
        ccviz_selection_add_thread(selection, pattern.c_str());
}

int main(int count, char **words)
{
    std::string option = count > 2 ? words[2] : "";
    std::setlocale(LC_ALL, "");
    std::puts(ccviz_version());
    ccviz_selection *selection = ccviz_selection_new();
    ccviz_selection_set_all(selection, option == "--all");
    if (option == "--starve")
        starve(selection);
    ccviz_trace *trace;
    check(ccviz_trace_open(words[1], &trace));
    for (auto query : {ccviz_query_legend, ccviz_query_threads, ccviz_query_functions}) {
        ccviz_result *result;
        check(query(trace, selection, &result));
        char *json = ccviz_result_json(result);
        std::fputs(json, stdout);
        std::free(json);
        ccviz_result_free(result);
    }
    ccviz_selection_free(selection);
    ccviz_trace_close(trace);
    std::printf("%.1f\n", 0.5);
}
