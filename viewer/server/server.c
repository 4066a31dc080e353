// Carries requests and responses between libmicrohttpd and the routes.
#include "viewer/server/server.h"

#include "base/text.h"
#include "viewer/server/json.h"
#include "viewer/server/page_files.h"
#include "viewer/server/request.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>

enum {
    MOST_CONNECTIONS = 900, // each takes a thread and a descriptor, of the usual 1,024
    STACK_BYTES = 512 << 10,
    IDLE_SECONDS = 60,
    PIECE_BYTES = 64 << 10,
};

static const char *const headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"Cache-Control", "no-store"},
    {"Allow", "GET, HEAD"},
};

struct exchange {
    char *target; // as it was sent: the library's own copy is unescaped and lacks the query
    bool has_headers;
};

static void *begin_exchange(void *unused, const char *target, struct MHD_Connection *connection)
{
    (void)unused, (void)connection;
    struct exchange *exchange = allocate(1, sizeof *exchange);
    exchange->target = string_copy(target ?: "");
    return exchange;
}

static void end_exchange(void *unused, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode why)
{
    (void)unused, (void)connection, (void)why;
    AUTO_FREE struct exchange *exchange = STEAL(*context);
    if (exchange)
        free(exchange->target);
}

static struct response tell_progress(const struct server *server)
{
    struct response response = {MHD_HTTP_OK, content_type_of("json")};
    AUTO_JSON cJSON *answer = json_new();
    json_text(answer, "doing", server->doing);
    json_integer(answer, "percent", server->percent);
    bool is_ready = !server->doing;
    for (size_t i = 0; is_ready && i < COUNT_OF(server->overviews); i++)
        is_ready = !server->overviews[i] || server->overviews[i]->tiles->is_finished;
    json_bool(answer, "overviews_made", is_ready);
    json_print(&response.body, answer);
    return response;
}

static struct response answer_visit(struct server *server, struct MHD_Connection *connection,
                                    struct visit visit, struct reply **long_one)
{
    struct response refusal;
    const char *address = visit_admit(server->token, visit, &refusal);
    if (!address)
        return refusal;
    if (!starts_with(address, "api/"))
        return route(NULL, address);
    if (strcmp(address, "api/progress") == 0)
        return tell_progress(server);
    int client = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    return workers_route(&server->workers, address, client, long_one);
}

static ssize_t read_long_reply(void *reply, uint64_t position, char *bytes, size_t most)
{
    (void)position;
    ssize_t size = reply_read(reply, bytes, most);
    return size > 0 ? size : size ? MHD_CONTENT_READER_END_WITH_ERROR : MHD_CONTENT_READER_END_OF_STREAM;
}

static void free_long_reply(void *reply)
{
    reply_free(reply);
}

// Takes over the body, or the long reply.
static struct MHD_Response *reply_of(struct buffer *body, struct reply *long_one)
{
    struct MHD_Response *reply =
        long_one ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, read_long_reply, long_one,
                                                     free_long_reply)
                 : MHD_create_response_from_buffer(body->size, body->bytes, MHD_RESPMEM_MUST_FREE);
    if (reply)
        *body = (struct buffer){0};
    else if (long_one)
        reply_free(long_one);
    return reply;
}

static enum MHD_Result respond(void *owner, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *upload,
                               size_t *upload_size, void **context)
{
    (void)path, (void)version, (void)upload;
    struct server *server = owner;
    struct exchange *exchange = *context;
    // Answering at the first call, before the request's end, would close the connection.
    if (!exchange->has_headers || *upload_size) {
        exchange->has_headers = true;
        *upload_size = 0;
        return MHD_YES;
    }
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
    struct reply *long_one = NULL;
    AUTO_RESPONSE struct response response =
        answer_visit(server, connection, (struct visit){method, host, exchange->target}, &long_one);
    struct MHD_Response *reply = reply_of(&response.body, long_one);
    bool is_ready =
        reply && MHD_add_response_header(reply, MHD_HTTP_HEADER_CONTENT_TYPE, response.content_type);
    for (size_t i = 0; is_ready && i < COUNT_OF(headers); i++)
        is_ready = MHD_add_response_header(reply, headers[i][0], headers[i][1]);
    enum MHD_Result queued = is_ready ? MHD_queue_response(connection, response.status, reply) : MHD_NO;
    MHD_destroy_response(reply);
    return queued;
}

// The library could open it, but would not say why it failed.
static struct ccviz_error *listen_on_loopback(uint16_t *port, int *listener)
{
    struct sockaddr_in address = {AF_INET, htons(*port), {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*listener < 0 || setsockopt(*listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(*listener, (struct sockaddr *)&address, size) || listen(*listener, MOST_CONNECTIONS) ||
        getsockname(*listener, (struct sockaddr *)&address, &size))
        return error_errno("cannot listen on 127.0.0.1:%u (with no --port, ccviz takes a free one)", *port);
    *port = ntohs(address.sin_port);
    return NULL;
}

struct ccviz_error *server_listen(struct server *server, uint16_t port)
{
    *server = (struct server){.listener = -1, .port = port, .doing = "opening"};
    TRY(workers_init(&server->workers));
    uint8_t secret[TOKEN_BYTES];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return error_errno("cannot make a random token");
    for (size_t i = 0; i < sizeof secret; i++)
        snprintf(server->token + 2 * i, 3, "%02x", secret[i]);
    return listen_on_loopback(&server->port, &server->listener);
}

struct ccviz_error *server_start(struct server *server)
{
    if (server->daemon)
        return NULL;
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, server->listener},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)begin_exchange},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)end_exchange},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 2 * MOST_QUERY_BYTES},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
        {MHD_OPTION_THREAD_STACK_SIZE, STACK_BYTES},
        {MHD_OPTION_END},
    };
    // Its threads inherit the mask, which leaves every signal to the caller's.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    server->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL,
                         NULL, respond, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!server->daemon)
        return error_errno("cannot start the server");
    server->listener = -1; // the library closes it
    return NULL;
}

struct ccviz_error *server_show(struct server *server, struct viewer *viewer)
{
    for (size_t i = 0; i < viewer->trace_count; i++) {
        const struct compared_trace *trace = &viewer->traces[i];
        server->overviews[i] = viewer->overviews[i] =
            thread_overview_new(trace->model, trace->selection, thread_overview_plan(trace->model));
    }
    TRY(workers_start(&server->workers, viewer));
    server->doing = NULL;
    return server_start(server);
}

void server_stop(struct server *server)
{
    if (server->daemon)
        MHD_stop_daemon(STEAL(server->daemon));
    close_descriptor(&server->listener);
    workers_stop(&server->workers);
    for (size_t i = 0; i < COUNT_OF(server->overviews); i++)
        thread_overview_free(STEAL(server->overviews[i]));
}
