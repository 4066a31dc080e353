// A process that answers the viewer's requests, one at a time.
#include "viewer/server/worker.h"

#include "base/file.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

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
    size_t size;
    if (!receive(socket, &size, sizeof size))
        return false;
    AUTO_FREE char *address = allocate(size + 1, 1);
    if (!receive(socket, address, size))
        return false;
    AUTO_RESPONSE struct response response = route_while_wanted(viewer, address, socket);
    struct response_head head = {response.status, response.content_type, response.body.size};
    return write_fully(socket, &head, sizeof head) && write_fully(socket, response.body.bytes, head.size);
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
    while (answer_next(viewer, socket))
        if (viewer_trim(viewer))
            malloc_trim(0);
    _exit(EXIT_SUCCESS);
}
