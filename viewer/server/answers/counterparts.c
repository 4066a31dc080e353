// What the other trace of a comparison calls some threads and a function. Each trace numbers its own.
#include "analyzer/profile/names.h"
#include "viewer/server/answers/answers.h"

static bool same_text(const char *a, const char *b)
{
    return strcmp(a ?: "", b ?: "") == 0;
}

static uint32_t same_function(const struct model *from, uint32_t function, const struct model *to)
{
    struct function_facts wanted = function_describe(from, function);
    uint32_t found = NO_FUNCTION;
    for (uint32_t other = 0; other < function_count(to); other++) {
        struct function_facts facts = function_describe(to, other);
        if (same_text(facts.name, wanted.name) && same_text(facts.module, wanted.module) &&
            (found == NO_FUNCTION || same_text(facts.file, wanted.file)))
            found = other;
    }
    return found;
}

struct ccviz_error *answer_counterparts(const struct scope *scope, cJSON *answer)
{
    const struct request *request = scope->request;
    if (scope->viewer->trace_count < 2)
        return error_usage("there is no second trace");
    struct compared_trace here = scope->viewer->traces[request->trace],
                          there = scope->viewer->traces[!request->trace];
    AUTO_FREE uint32_t *matches = match_threads(here, there);
    cJSON *threads = json_array(answer, "threads");
    for (uint32_t thread = FIRST_THREAD; thread < there.model->threads.count; thread++)
        if (matches[thread] != NO_THREAD && id_list_has(&request->threads, matches[thread]))
            json_integer(threads, NULL, thread);
    uint32_t function = NO_FUNCTION;
    if (request->function != NOT_GIVEN) {
        TRY(scope_function(scope, &function));
        function = same_function(here.model, function, there.model);
    }
    json_integer_if(answer, "function", function != NO_FUNCTION, function);
    return NULL;
}
