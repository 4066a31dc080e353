// Moves pages by splice, on a timer. Waiting for the buffers to fill would wake it less often still, but many
// kernels then interrupt the traced core at every event.
#include "collector/ftrace/pump.h"

#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20,
    FASTEST_BYTES_PER_MS = 160 << 10, // three million events a second: about twice what a core can make
    SHORTEST_REST_MS = 5,
    LONGEST_REST_MS = 250,
};

struct pump {
    const struct instance *instance;
    struct spool *spool;
    int alarm, quit, pipe[2];
    bool splice_may_stick;
    pthread_t thread;
    pthread_mutex_t lock; // over all that follows, and the order of each core's pages
    ARRAY(int) pages_of_core;
    uint64_t *page;
};

int hurry_this_thread(void)
{
    int before = getpriority(PRIO_PROCESS, 0);
    setpriority(PRIO_PROCESS, 0, PRIO_MIN);
    return before;
}

// A core may fill pages as fast as they go. After a buffer's worth, all that it had at first has gone.
static size_t move_full_pages(struct pump *pump, unsigned core)
{
    size_t moved = 0;
    while (moved <= pump->instance->buffer_bytes) {
        ssize_t size = splice(pump->pages_of_core.items[core], NULL, pump->pipe[1], NULL, PIPE_BYTES,
                              SPLICE_F_MOVE | SPLICE_F_NONBLOCK);
        if (size <= 0 || !spool_add_pages_from_pipe(pump->spool, core, pump->pipe[0], size))
            break;
        moved += size;
    }
    return moved;
}

// False once nothing from before that time is left.
static bool copy_page(struct pump *pump, unsigned core, int64_t before_ns)
{
    ssize_t size = pump->instance->description.page_size;
    return read(pump->pages_of_core.items[core], pump->page, size) == size &&
           spool_add(pump->spool, BLOCK_PAGES, core, pump->page, size) && (int64_t)pump->page[0] < before_ns;
}

// Splice takes only full pages; and before Linux 6.1 it takes none while one is partly read.
static void move_pages(struct pump *pump, bool all)
{
    int64_t now_ns = monotonic_ns();
    for (unsigned core = 0; core < pump->pages_of_core.count; core++) {
        if (pump->pages_of_core.items[core] < 0 || spool_failure(pump->spool))
            continue;
        bool may_be_stuck = !move_full_pages(pump, core) && pump->splice_may_stick;
        while ((all || may_be_stuck) && copy_page(pump, core, now_ns))
            may_be_stuck = !move_full_pages(pump, core);
    }
}

static void *run(void *context)
{
    struct pump *pump = context;
    hurry_this_thread();
    int rest_ms =
        CLAMP_TO(pump->instance->buffer_bytes / FASTEST_BYTES_PER_MS, SHORTEST_REST_MS, LONGEST_REST_MS);
    while (poll(&(struct pollfd){pump->quit, POLLIN}, 1, rest_ms) <= 0) {
        pthread_mutex_lock(&pump->lock);
        move_pages(pump, false);
        pthread_mutex_unlock(&pump->lock);
        if (spool_wants_commit(pump->spool))
            eventfd_write(pump->alarm, 1);
    }
    return NULL;
}

struct ccviz_error *pump_start(const struct instance *instance, struct spool *spool, int alarm,
                               struct pump **started)
{
    struct pump *pump = *started = allocate(1, sizeof *pump);
    *pump = (struct pump){instance,
                          spool,
                          alarm,
                          eventfd(0, EFD_CLOEXEC),
                          {-1, -1},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .page = allocate(1, instance->description.page_size)};
    struct utsname kernel;
    pump->splice_may_stick = uname(&kernel) < 0 || strverscmp(kernel.release, "6.1") < 0;
    if (pump->quit < 0 || pipe2(pump->pipe, O_CLOEXEC) < 0)
        return error_errno("cannot make a pipe for ftrace's pages");
    fcntl(pump->pipe[0], F_SETPIPE_SZ, PIPE_BYTES); // a smaller one only takes more calls
    pthread_t thread;
    errno = pthread_create(&thread, NULL, run, pump);
    if (errno)
        return error_errno("cannot start the thread that saves ftrace's pages");
    pump->thread = thread;
    pthread_setname_np(thread, "ccviz-pages");
    return NULL;
}

static struct ccviz_error *add_cores(struct pump *pump, const struct core_set *cores)
{
    core_set_each (core, cores) {
        while (pump->pages_of_core.count <= core)
            array_push(&pump->pages_of_core, -1);
        int *pages = &pump->pages_of_core.items[core];
        if (*pages < 0)
            *pages = instance_open_pages(pump->instance, core);
        if (*pages < 0)
            return error_errno("cannot read the events of core %u", core);
    }
    return NULL;
}

struct ccviz_error *pump_flush(struct pump *pump, const struct core_set *cores)
{
    pthread_mutex_lock(&pump->lock);
    struct ccviz_error *error = add_cores(pump, cores);
    move_pages(pump, true);
    pthread_mutex_unlock(&pump->lock);
    return error;
}

void pump_stop(struct pump **stopped)
{
    struct pump *pump = STEAL(*stopped);
    if (!pump)
        return;
    if (pump->thread) {
        eventfd_write(pump->quit, 1);
        pthread_join(pump->thread, NULL);
    }
    array_each (pages, &pump->pages_of_core)
        close_descriptor(pages);
    array_free(&pump->pages_of_core);
    close_descriptor(&pump->quit);
    close_descriptor(&pump->pipe[0]);
    close_descriptor(&pump->pipe[1]);
    free(pump->page);
    free(pump);
}
