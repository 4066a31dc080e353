// Admits a request, and hands it to its route.
#include "viewer/server/routes.h"

#include "base/text.h"
#include "viewer/server/answers/answers.h"
#include "viewer/server/page_files.h"

#include <microhttpd.h>
#include <strings.h>

static const struct {
    const char *path;
    struct ccviz_error *(*answer)(const struct scope *scope, cJSON *answer);
} json_routes[] = {
    {"api/trace", answer_trace},   {"api/chart", answer_chart},
    {"api/tracks", answer_tracks}, {"api/table", answer_table},
    {"api/detail", answer_detail}, {"api/flame", answer_flame},
    {"api/views", answer_views},   {"api/counterparts", answer_counterparts},
};

void response_free(struct response *response)
{
    buffer_free(&response->body);
}

struct response response_refusal(unsigned status, const char *message)
{
    struct response response = {status, content_type_of("txt")};
    text_add_printable(&response.body, message);
    return response;
}

// That a trace lacks what a view needs is an answer like any other, which the page shows in the view's place.
static struct ccviz_error *answer_json(size_t index, const struct scope *scope, struct buffer *body)
{
    AUTO_JSON cJSON *answer = json_new();
    AUTO_ERROR struct ccviz_error *error = json_routes[index].answer(scope, answer);
    if (error && error->is_usage)
        return STEAL(error);
    if (error)
        json_text(answer, "unavailable", error->message);
    json_print(body, answer);
    return NULL;
}

static struct ccviz_error *answer(struct viewer *viewer, const char *path, const char *query,
                                  struct response *response)
{
    AUTO_REQUEST struct request request = {0};
    AUTO_SCOPE struct scope scope = {0};
    TRY(request_parse(&request, query));
    TRY(scope_open(&scope, viewer, &request));
    if (strcmp(path, "api/save") == 0) {
        response->content_type = content_type_of(request.format);
        return answer_save(&scope, &response->body);
    }
    response->content_type = content_type_of("json");
    for (size_t i = 0; i < COUNT_OF(json_routes); i++)
        if (strcmp(path, json_routes[i].path) == 0)
            return answer_json(i, &scope, &response->body);
    return error_usage("there is no such route");
}

struct response route(struct viewer *viewer, const char *address)
{
    AUTO_FREE char *path = string_copy_part(address, strcspn(address, "?"));
    struct response response = {MHD_HTTP_OK};
    if (starts_with(path, "api/")) {
        const char *mark = strchr(address, '?');
        AUTO_ERROR struct ccviz_error *error = answer(viewer, path, mark ? mark + 1 : "", &response);
        if (!error)
            return response;
        response_free(&response);
        return response_refusal(MHD_HTTP_BAD_REQUEST, error->message);
    }
    const struct page_file *file = page_file_find(*path ? path : "index.html");
    if (!file)
        return response_refusal(MHD_HTTP_NOT_FOUND, "there is no such file");
    response.content_type = content_type_of(strrchr(file->path, '.') + 1);
    buffer_text(&response.body, file->text);
    return response;
}

// Another site's page can point a name of its own at 127.0.0.1, but cannot send one of these. Any port will
// do, since ssh may forward a different one.
static bool is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        if (strncasecmp(host, names[i], strlen(names[i])))
            continue;
        const char *port = host + strlen(names[i]);
        return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
    }
    return false;
}

// Takes as long wherever the first difference is.
static bool starts_with_secret(const char *text, const char *secret)
{
    if (strlen(text) < strlen(secret))
        return false;
    volatile char difference = 0;
    for (size_t i = 0; secret[i]; i++)
        difference |= text[i] ^ secret[i];
    return !difference;
}

const char *visit_admit(const char *token, struct visit visit, struct response *refusal)
{
    AUTO_FREE char *prefix = string_format("/%s/", token);
    if (!is_loopback(visit.host))
        *refusal = response_refusal(MHD_HTTP_FORBIDDEN, "ccviz answers only to 127.0.0.1 and localhost");
    else if (!starts_with_secret(visit.target, prefix))
        *refusal =
            response_refusal(MHD_HTTP_FORBIDDEN,
                             "open the whole address that ccviz view printed, with its token and the last /");
    else if (strcmp(visit.method, "GET") && strcmp(visit.method, "HEAD"))
        *refusal = response_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "the viewer only reads");
    else
        return visit.target + strlen(prefix);
    return NULL;
}
