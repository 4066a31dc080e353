// Moves pages by splice, on a timer. Waiting for the buffers to fill would wake it less often still, but many
// kernels then interrupt the traced core at every event.
#include "collector/ftrace/page_reader.h"

#include "base/units.h"
#include "collector/own_threads.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20,
    FASTEST_BYTES_PER_MS = 160 << 10, // three million events a second: about twice what a core can make
    SHORTEST_REST_MS = 5,
    LONGEST_REST_MS = 250,
};

struct page_reader {
    struct page_source source;
    struct spool *spool;
    int alarm, quit, pipe[2];
    bool splice_may_stick;
    pthread_t thread;
    pthread_mutex_t lock; // over all that follows, and the order of each core's pages
    ARRAY(int) pages_of_core;
    uint64_t *page;
};

// A core may fill pages as fast as they go. After a buffer's worth, all that it had at first has gone.
static size_t move_full_pages(struct page_reader *reader, unsigned core)
{
    size_t moved = 0;
    while (moved <= reader->source.instance->buffer_bytes) {
        ssize_t size = splice(reader->pages_of_core.items[core], NULL, reader->pipe[1], NULL, PIPE_BYTES,
                              SPLICE_F_MOVE | SPLICE_F_NONBLOCK);
        if (size <= 0 ||
            !spool_add_pages_from_pipe(reader->spool, reader->source.buffer, core, reader->pipe[0], size))
            break;
        moved += size;
    }
    return moved;
}

// False once nothing from before that time is left.
static bool copy_page(struct page_reader *reader, unsigned core, int64_t before_ns)
{
    ssize_t size = reader->source.page_size;
    return read(reader->pages_of_core.items[core], reader->page, size) == size &&
           spool_add_pages(reader->spool, reader->source.buffer, core, reader->page, size) &&
           (int64_t)reader->page[0] < before_ns;
}

// Splice takes only full pages; and before Linux 6.1 it takes none while one is partly read.
static void move_pages(struct page_reader *reader, bool all)
{
    int64_t now_ns = monotonic_ns();
    for (unsigned core = 0; core < reader->pages_of_core.count; core++) {
        if (reader->pages_of_core.items[core] < 0 || spool_failure(reader->spool))
            continue;
        bool may_be_stuck = !move_full_pages(reader, core) && reader->splice_may_stick;
        while ((all || may_be_stuck) && copy_page(reader, core, now_ns))
            may_be_stuck = !move_full_pages(reader, core);
    }
}

static void *keep_reading(void *context)
{
    struct page_reader *reader = context;
    thread_raise_priority();
    int rest_ms = CLAMP_TO(reader->source.instance->buffer_bytes / FASTEST_BYTES_PER_MS, SHORTEST_REST_MS,
                           LONGEST_REST_MS);
    while (poll(&(struct pollfd){reader->quit, POLLIN}, 1, rest_ms) <= 0) {
        pthread_mutex_lock(&reader->lock);
        move_pages(reader, false);
        pthread_mutex_unlock(&reader->lock);
        if (spool_wants_commit(reader->spool))
            eventfd_write(reader->alarm, 1);
    }
    return NULL;
}

struct ccviz_error *page_reader_start(const struct page_source *source, struct spool *spool, int alarm,
                                      struct page_reader **started)
{
    struct page_reader *reader = *started = allocate(1, sizeof *reader);
    *reader = (struct page_reader){*source,
                                   spool,
                                   alarm,
                                   eventfd(0, EFD_CLOEXEC),
                                   {-1, -1},
                                   .lock = PTHREAD_MUTEX_INITIALIZER,
                                   .page = allocate(1, source->page_size)};
    struct utsname kernel;
    reader->splice_may_stick = uname(&kernel) < 0 || strverscmp(kernel.release, "6.1") < 0;
    if (reader->quit < 0 || pipe2(reader->pipe, O_CLOEXEC) < 0)
        return error_errno("cannot make a pipe for ftrace's pages");
    fcntl(reader->pipe[0], F_SETPIPE_SZ, PIPE_BYTES); // a smaller one only takes more calls
    if (!thread_start(&reader->thread, "ccviz-pages", keep_reading, reader))
        return error_errno("cannot start the thread that saves ftrace's pages");
    return NULL;
}

static struct ccviz_error *add_cores(struct page_reader *reader, const struct core_set *cores)
{
    core_set_each (core, cores) {
        while (reader->pages_of_core.count <= core)
            array_push(&reader->pages_of_core, -1);
        int *pages = &reader->pages_of_core.items[core];
        if (*pages < 0)
            *pages = instance_open_pages(reader->source.instance, core);
        if (*pages < 0)
            return error_errno("cannot read the events of core %u", core);
    }
    return NULL;
}

struct ccviz_error *page_reader_flush(struct page_reader *reader, const struct core_set *cores)
{
    pthread_mutex_lock(&reader->lock);
    struct ccviz_error *error = add_cores(reader, cores);
    move_pages(reader, true);
    pthread_mutex_unlock(&reader->lock);
    return error;
}

void page_reader_stop(struct page_reader **stopped)
{
    struct page_reader *reader = STEAL(*stopped);
    if (!reader)
        return;
    if (reader->thread) {
        eventfd_write(reader->quit, 1);
        pthread_join(reader->thread, NULL);
    }
    array_each (pages, &reader->pages_of_core)
        close_descriptor(pages);
    array_free(&reader->pages_of_core);
    close_descriptor(&reader->quit);
    close_descriptor(&reader->pipe[0]);
    close_descriptor(&reader->pipe[1]);
    free(reader->page);
    free(reader);
}
