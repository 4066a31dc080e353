// A process that answers the viewer's requests, one at a time.
#include "viewer/server/worker.h"

#include "base/file.h"
#include "render/terminal/print.h"
#include "viewer/server/page_files.h"

#include <fcntl.h>
#include <malloc.h>
#include <microhttpd.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    RESTING_AFTER_MS = 2000
};

static void end_quietly(void)
{
    _exit(EXIT_FAILURE);
}

// A query may take half the machine's memory. Should the machine run out sooner, the kernel ends a worker
// first.
static void limit_memory(void)
{
    ccviz_on_out_of_memory(end_quietly);
    AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0)
        (void)!write(score, "1000", strlen("1000"));

    AUTO_CLOSE int sizes = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    char text[64] = "";
    struct rlimit limit;
    if (sizes < 0 || read(sizes, text, sizeof text - 1) <= 0 || getrlimit(RLIMIT_DATA, &limit))
        return;
    rlim_t pages = strtoull(text, NULL, 10) + sysconf(_SC_PHYS_PAGES) / 2;
    limit.rlim_cur = MIN(limit.rlim_cur, pages * sysconf(_SC_PAGESIZE));
    setrlimit(RLIMIT_DATA, &limit);
}

static bool receive(int socket, void *bytes, size_t size)
{
    return !size || recv(socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

static bool send_piece(int socket, const struct response *piece, bool has_more)
{
    struct response_head head;
    memset(&head, 0, sizeof head); // its padding is sent too
    head.status = piece->status;
    head.content_type = piece->content_type;
    head.size = piece->body.size;
    head.has_more = has_more;
    return write_fully(socket, &head, sizeof head) && write_fully(socket, piece->body.bytes, head.size);
}

struct socket_drain {
    struct drain drain;
    int socket;
};

// From the first piece on, a failed write tells that the client has gone. SIGIO would also come for a slow
// one.
static void send_csv_so_far(struct drain *drain, struct buffer *out)
{
    int socket = ((struct socket_drain *)drain)->socket;
    fcntl(socket, F_SETFL, 0);
    if (!send_piece(socket, &(struct response){MHD_HTTP_OK, content_type_of("csv"), *out}, true))
        end_quietly();
    buffer_clear(out);
}

// Nothing arrives during a query but the socket's closing, and SIGIO then ends the process.
static struct response route_while_wanted(struct viewer *viewer, const char *address, int socket)
{
    fcntl(socket, F_SETFL, O_ASYNC);
    if (poll(&(struct pollfd){socket, POLLIN}, 1, 0) > 0)
        end_quietly();
    struct response response = route(viewer, address);
    fcntl(socket, F_SETFL, 0);
    return response;
}

static bool answer_next(struct viewer *viewer, int socket)
{
    if (poll(&(struct pollfd){socket, POLLIN}, 1, RESTING_AFTER_MS) == 0)
        viewer_take_share(viewer, SHARE_AT_REST);
    size_t size;
    if (!receive(socket, &size, sizeof size))
        return false;
    viewer_take_share(viewer, SHARE_OF_QUERY);
    AUTO_FREE char *address = allocate(size + 1, 1);
    if (!receive(socket, address, size))
        return false;
    AUTO_RESPONSE struct response response = route_while_wanted(viewer, address, socket);
    return send_piece(socket, &response, false);
}

void worker_serve(struct viewer *viewer, int socket)
{
    sigset_t hang_up;
    sigemptyset(&hang_up);
    sigaddset(&hang_up, SIGIO);
    signal(SIGIO, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &hang_up, NULL);
    fcntl(socket, F_SETOWN, getpid());
    limit_memory();
    struct socket_drain drain = {{send_csv_so_far}, socket};
    viewer->drain = &drain.drain;
    while (answer_next(viewer, socket))
        if (viewer_trim(viewer))
            malloc_trim(0);
    _exit(EXIT_SUCCESS);
}
