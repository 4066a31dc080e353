// Hands each request to a worker, and has workers forked as they are needed.
#include "viewer/server/workers.h"

#include "analyzer/threads/kept_sums.h"
#include "base/map.h"
#include "viewer/server/worker.h"

#include <dirent.h>
#include <errno.h>
#include <microhttpd.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

// One byte, with a descriptor attached.
struct parcel {
    char byte;
    struct iovec part;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
};

static struct cmsghdr *parcel_init(struct parcel *parcel)
{
    *parcel = (struct parcel){
        .part = {&parcel->byte, 1},
        .message = {.msg_iov = &parcel->part,
                    .msg_iovlen = 1,
                    .msg_control = parcel->control,
                    .msg_controllen = sizeof parcel->control},
    };
    return (struct cmsghdr *)parcel->control;
}

// A copy of a client's socket, or of a worker's, would keep it from closing.
static void close_sockets_but(int kept)
{
    DIR *folder = opendir("/proc/self/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        struct stat status;
        if (descriptor > STDERR_FILENO && descriptor != kept && fstat(descriptor, &status) == 0 &&
            S_ISSOCK(status.st_mode))
            close(descriptor);
    }
    if (folder)
        closedir(folder);
}

enum {
    LOWEST_PRIORITY = 19
};

// In a process of its own, which yields to the queries and ends with its parent.
static void start_making_overviews(struct viewer *viewer, int demands)
{
    pid_t parent = getpid();
    if ((!viewer->overviews[0] && !viewer->overviews[1]) || fork() != 0)
        return;
    close(demands);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    viewer_take_share(viewer, SHARE_OF_OVERVIEW);
    for (size_t i = 0; i < viewer->trace_count && getppid() == parent; i++)
        if (viewer->overviews[i])
            thread_overview_make(viewer->overviews[i], INT64_MAX);
    _exit(EXIT_SUCCESS);
}

// Workers are forked from this process, which has one thread, and not from among the server's many.
static _Noreturn void fork_on_demand(struct viewer *viewer, int demands)
{
    signal(SIGCHLD, SIG_IGN); // so that they leave no zombies
    close_sockets_but(demands);
    start_making_overviews(viewer, demands);
    for (;;) {
        struct parcel parcel;
        const struct cmsghdr *attached = parcel_init(&parcel);
        if (recvmsg(demands, &parcel.message, 0) <= 0)
            _exit(EXIT_SUCCESS);
        if (attached->cmsg_type != SCM_RIGHTS)
            continue;
        int socket;
        memcpy(&socket, CMSG_DATA(attached), sizeof socket);
        if (fork() == 0) {
            close(demands);
            worker_serve(viewer, socket);
        }
        close(socket);
    }
}

struct ccviz_error *workers_init(struct workers *workers)
{
    *workers = (struct workers){{-1, -1}, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, workers->forker))
        return error_errno("cannot start the server");
    return NULL;
}

struct ccviz_error *workers_start(struct workers *workers, struct viewer *viewer)
{
    viewer_take_share(viewer, SHARE_AT_REST);
    pid_t child = fork();
    if (child < 0)
        return error_errno("cannot start a process for the viewer's queries");
    if (!child) {
        for (size_t i = 0; i < viewer->trace_count; i++)
            viewer->kept_sums[i] = kept_sums_new(viewer->traces[i].model, viewer->traces[i].selection,
                                                 MOST_KEPT_SUMS_BYTES / viewer->trace_count);
        fork_on_demand(viewer, workers->forker[1]);
    }
    close_descriptor(&workers->forker[1]);
    return NULL;
}

void workers_stop(struct workers *workers)
{
    close_descriptor(&workers->forker[0]);
    close_descriptor(&workers->forker[1]);
    while (workers->idle_count)
        close(workers->idle[--workers->idle_count].socket);
}

// Gives its socket, or -1.
static int new_worker(const struct workers *workers)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return -1;
    struct parcel parcel;
    struct cmsghdr *attached = parcel_init(&parcel);
    *attached = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(attached), &ends[1], sizeof(int));
    if (sendmsg(workers->forker[0], &parcel.message, MSG_NOSIGNAL | MSG_DONTWAIT) < 0)
        close_descriptor(&ends[0]);
    close(ends[1]);
    return ends[0];
}

static int remove_idle(struct workers *workers, size_t index)
{
    int socket = workers->idle[index].socket;
    memmove(workers->idle + index, workers->idle + index + 1,
            (--workers->idle_count - index) * sizeof *workers->idle);
    return socket;
}

static int take_worker(struct workers *workers, uint64_t view)
{
    pthread_mutex_lock(&workers->lock);
    while (workers->busy_count == MOST_WORKERS)
        pthread_cond_wait(&workers->one_finished, &workers->lock);
    workers->busy_count++;
    for (size_t i = workers->idle_count; i--;) // one may have been killed while idle
        if (poll(&(struct pollfd){workers->idle[i].socket, POLLIN}, 1, 0) > 0)
            close(remove_idle(workers, i));
    size_t chosen = 0;
    for (size_t i = 0; i < workers->idle_count; i++)
        if (workers->idle[i].last_view == view)
            chosen = i;
    int socket = workers->idle_count ? remove_idle(workers, chosen) : new_worker(workers);
    pthread_mutex_unlock(&workers->lock);
    return socket;
}

// -1 stands for a worker that is gone.
static void return_worker(struct workers *workers, int socket, uint64_t view)
{
    pthread_mutex_lock(&workers->lock);
    if (socket >= 0 && workers->idle_count == MOST_IDLE_WORKERS)
        close(remove_idle(workers, 0));
    if (socket >= 0)
        workers->idle[workers->idle_count++] = (struct idle_worker){socket, view};
    workers->busy_count--;
    pthread_cond_signal(&workers->one_finished);
    pthread_mutex_unlock(&workers->lock);
}

// POLLOUT sends and POLLIN receives. False where the worker or the client has gone.
static bool transfer(int socket, short direction, void *bytes, size_t size, int client)
{
    // A script may close its sending side and still await the answer, as nc does. A quick query is let
    // finish.
    enum {
        GRACE_MS = 200
    };
    for (char *at = bytes; size;) {
        struct pollfd watched[] = {{socket, direction}, {client, POLLRDHUP}};
        if (poll(watched, 2, -1) < 0 && errno == EINTR)
            continue;
        if (!watched[0].revents && poll(watched, 1, GRACE_MS) <= 0)
            return false;
        ssize_t moved = direction == POLLIN ? recv(socket, at, size, MSG_DONTWAIT)
                                            : send(socket, at, size, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved <= 0)
            return false;
        at += moved;
        size -= moved;
    }
    return true;
}

struct reply {
    struct workers *workers;
    uint64_t view;
    int socket, client;
    bool has_more;
    struct response piece;
    size_t taken; // of the piece
};

static bool receive_piece(struct reply *reply)
{
    struct response_head head;
    struct buffer *body = &reply->piece.body;
    buffer_clear(body);
    reply->taken = 0;
    if (!transfer(reply->socket, POLLIN, &head, sizeof head, reply->client) ||
        !transfer(reply->socket, POLLIN, buffer_room(body, head.size), head.size, reply->client))
        return false;
    buffer_advance(body, head.size);
    reply->piece.status = head.status;
    reply->piece.content_type = head.content_type;
    reply->has_more = head.has_more;
    return true;
}

ssize_t reply_read(struct reply *reply, char *bytes, size_t most)
{
    while (reply->taken == reply->piece.body.size && reply->has_more)
        if (!receive_piece(reply))
            return -1;
    size_t size = MIN(most, reply->piece.body.size - reply->taken);
    memcpy(bytes, reply->piece.body.bytes + reply->taken, size);
    reply->taken += size;
    return (ssize_t)size;
}

void reply_free(struct reply *reply)
{
    if (reply->has_more)
        close_descriptor(&reply->socket);
    return_worker(reply->workers, reply->socket, reply->view);
    response_free(&reply->piece);
    free(reply);
}

static uint64_t view_hash(const char *address)
{
    const char *view = strstr(address, "view=") ?: "";
    return hash_mix(hash_bytes(address, strcspn(address, "?")), hash_bytes(view, strcspn(view, "&")));
}

struct response workers_route(struct workers *workers, const char *address, int client,
                              struct reply **long_one)
{
    struct reply *reply = allocate(1, sizeof *reply);
    uint64_t view = view_hash(address);
    *reply = (struct reply){workers, view, take_worker(workers, view), client, .has_more = true};
    size_t size = strlen(address);
    if (reply->socket < 0 || !transfer(reply->socket, POLLOUT, &size, sizeof size, client) ||
        !transfer(reply->socket, POLLOUT, (char *)address, size, client) || !receive_piece(reply)) {
        reply_free(reply);
        return response_refusal(MHD_HTTP_SERVICE_UNAVAILABLE,
                                "this query was ended, most likely for the memory that it needs; zoom in, "
                                "or pick fewer threads");
    }
    struct response response = reply->piece;
    if (reply->has_more) {
        *long_one = reply;
        response.body = (struct buffer){0};
    } else {
        reply->piece.body = (struct buffer){0};
        reply_free(reply);
    }
    return response;
}
