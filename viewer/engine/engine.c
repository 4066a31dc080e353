// The report's engine: the viewer's routes as a WebAssembly module, which page/core/report_engine.js calls.
#include "viewer/report/pack/traces.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/queries/queries.h"
#include "viewer/server/routes.h"

#include <microhttpd.h>

// The page allocates what it passes, and each call frees that. A call gives a status of HTTP, and leaves its
// answer as the text of engine_body().
#define EXPORT(name) __attribute__((export_name(#name))) name

void *EXPORT(engine_allocate)(size_t size);
const char *EXPORT(engine_body)(void);
unsigned EXPORT(engine_open)(void *traces, size_t size);
unsigned EXPORT(engine_route)(char *address);
unsigned EXPORT(engine_table)(char *query, void *result, size_t size); // a window on a finished result

static struct unpacked unpacked;
static struct response last;

static unsigned respond(struct response response)
{
    response_free(&last);
    last = response;
    return last.status;
}

static unsigned respond_to(struct ccviz_error *failure, struct buffer body)
{
    AUTO_ERROR struct ccviz_error *error = failure;
    return respond(error ? response_refusal(MHD_HTTP_BAD_REQUEST, error->message)
                         : (struct response){MHD_HTTP_OK, .body = body});
}

void *engine_allocate(size_t size)
{
    return allocate(size, 1);
}

const char *engine_body(void)
{
    return buffer_string(&last.body);
}

unsigned engine_open(void *traces, size_t size)
{
    AUTO_FREE void *bytes = traces;
    return respond_to(unpack_traces(&unpacked, bytes, size), (struct buffer){0});
}

unsigned engine_route(char *address)
{
    AUTO_FREE char *text = address;
    viewer_trim(&unpacked.viewer);
    return respond(route(&unpacked.viewer, text));
}

static struct ccviz_error *answer_from(struct result *result, const char *query, struct buffer *body)
{
    AUTO_REQUEST struct request request = {0};
    TRY(request_parse(&request, query));
    struct table *table = result_table(result, request.table) ?: result->tables.items[0];
    if (*request.sort)
        TRY(table_sort(table, request.sort));
    AUTO_JSON cJSON *answer = json_new();
    json_table_window(answer, result, table, &request);
    json_print(body, answer);
    return NULL;
}

unsigned engine_table(char *query, void *result, size_t size)
{
    AUTO_FREE char *text = query;
    AUTO_FREE void *bytes = result;
    AUTO_CODEC struct codec codec = {0};
    codec_start_reading(&codec, bytes, size);
    AUTO_RESULT struct result *finished = unpack_result(&codec);
    struct buffer body = {0};
    struct ccviz_error *error = answer_from(finished, text, &body);
    return respond_to(error, body);
}
