// Reads programs' rings of marks. A program may write anything there, at any time.
#include "collector/samples/mark_areas.h"

#include "base/file.h"
#include "base/text.h"
#include "base/units.h"
#include "collector/kernel_files.h"
#include "collector/own_threads.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUSY_REST_US = 2000, // a core that does nothing but mark takes about that long to fill its ring
    IDLE_REST_US = 15000,
    BUSY_CELLS = CCVIZ_MARK_CELLS_ / 16,
    MOST_HELD_CELLS = 4 << 20,
    MOST_UNFINISHED_CELLS = 1 << 12,
};

// A thread took it, and was interrupted before it had stamped it.
struct unfinished_cell {
    uint32_t ring, position;
};

struct area {
    struct ccviz_mark_area_ *shared;
    int file;
    ino_t inode;
    bool keeps_tids;
    int64_t clock_offset_ns;
    uint64_t heads[CCVIZ_MARK_RINGS_]; // as far as they are read
    ARRAY(struct unfinished_cell) unfinished;
};

struct mark_areas {
    pthread_t thread;
    atomic_bool stopping;
    pthread_mutex_t lock; // over all that follows
    ARRAY(struct area) followed;
    mark_cell_array held;
    uint64_t made, taken;
};

struct mark_areas *mark_areas_new(void)
{
    struct mark_areas *areas = allocate(1, sizeof *areas);
    pthread_mutex_init(&areas->lock, NULL);
    return areas;
}

static void area_close(struct area *area)
{
    munmap(area->shared, sizeof *area->shared);
    close(area->file);
    array_free(&area->unfinished);
}

static uint64_t head_of(const struct area *area, unsigned ring)
{
    return __atomic_load_n(&area->shared->top.state.rings[ring].head, __ATOMIC_ACQUIRE);
}

static bool is_overwritten(const struct area *area, unsigned ring, uint32_t position)
{
    atomic_thread_fence(memory_order_acquire);
    return (uint32_t)head_of(area, ring) - position > CCVIZ_MARK_CELLS_;
}

// Gives how many cells it has dealt with.
static uint32_t read_cell(struct mark_areas *areas, struct area *area, unsigned ring, uint32_t position)
{
    const union ccviz_mark_cell_ *cells = area->shared->cells[ring],
                                 *first = &cells[position % CCVIZ_MARK_CELLS_];
    uint32_t stamp = __atomic_load_n(&first->first.stamp, __ATOMIC_ACQUIRE);
    if (stamp != CCVIZ_MARK_FIRST_STAMP_(position)) {
        if (stamp != CCVIZ_MARK_MORE_STAMP_(position) && !is_overwritten(area, ring, position) &&
            area->unfinished.count < MOST_UNFINISHED_CELLS)
            array_push(&area->unfinished, {ring, position});
        return 1;
    }
    union ccviz_mark_cell_ mark = *first;
    uint32_t count = CCVIZ_MARK_CELLS_FOR_(mark.first.length);
    mark.first.time_ns = (uint64_t)mark.first.time_ns - area->clock_offset_ns;
    mark.first.tid = area->keeps_tids ? mark.first.tid : 0;
    array_push(&areas->held, mark);
    for (uint32_t i = 1; i < count; i++)
        array_push(&areas->held, cells[(position + i) % CCVIZ_MARK_CELLS_]);
    if (is_overwritten(area, ring, position))
        areas->held.count -= count;
    else
        areas->taken++;
    return count;
}

static void read_ring(struct mark_areas *areas, struct area *area, unsigned ring)
{
    uint64_t head = head_of(area, ring), added = head - area->heads[ring];
    area->heads[ring] = head;
    areas->made += added >> 32;
    if (areas->held.count >= MOST_HELD_CELLS)
        return;
    for (int64_t left = MIN((uint32_t)added, CCVIZ_MARK_CELLS_); left > 0;)
        left -= read_cell(areas, area, ring, head - left);
}

static void read_area(struct mark_areas *areas, struct area *area)
{
    AUTO_ARRAY __auto_type unfinished = area->unfinished;
    memset(&area->unfinished, 0, sizeof area->unfinished);
    array_each (cell, &unfinished)
        read_cell(areas, area, cell->ring, cell->position);
    for (unsigned ring = 0; ring < CCVIZ_MARK_RINGS_; ring++)
        read_ring(areas, area, ring);
}

// The program's lock on an area goes with the last process that has it.
static void read_areas(struct mark_areas *areas, bool drops_unused)
{
    size_t kept = 0;
    array_each (area, &areas->followed) {
        bool is_unused = drops_unused && flock(area->file, LOCK_EX | LOCK_NB) == 0;
        read_area(areas, area);
        if (is_unused)
            area_close(area);
        else
            areas->followed.items[kept++] = *area;
    }
    areas->followed.count = kept;
}

static void *keep_reading(void *context)
{
    struct mark_areas *areas = context;
    thread_raise_priority();
    for (unsigned rest_us = BUSY_REST_US; !areas->stopping;) {
        usleep(rest_us);
        pthread_mutex_lock(&areas->lock);
        uint64_t before = areas->made;
        read_areas(areas, false);
        uint64_t made = MAX(areas->made - before, 1);
        pthread_mutex_unlock(&areas->lock);
        rest_us = CLAMP_TO((uint64_t)rest_us * BUSY_CELLS / made, BUSY_REST_US, IDLE_REST_US);
    }
    return NULL;
}

// It is not opened unless its name is right, since opening a device may act on it.
static int open_area(pid_t tid, int descriptor, struct stat *status)
{
    AUTO_FREE char *link = string_format("/proc/%d/fd/%d", tid, descriptor);
    AUTO_CLOSE int place = open(link, O_PATH | O_CLOEXEC);
    if (place < 0)
        return -1;
    AUTO_FREE char *own_link = string_format("/proc/self/fd/%d", place);
    char name[64] = "";
    errno = EBADF;
    if (readlink(own_link, name, sizeof name - 1) < 0 ||
        !starts_with(name, "/memfd:" CCVIZ_MARK_AREA_NAME_ " ") || fstat(place, status) < 0 ||
        !S_ISREG(status->st_mode))
        return -1;
    int file = open(own_link, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return -1;
    int seals = fcntl(file, F_GET_SEALS); // one that could shrink would crash its reader
    if (seals < 0 || !(seals & F_SEAL_SHRINK) ||
        lseek(file, 0, SEEK_END) != sizeof(struct ccviz_mark_area_)) {
        close_descriptor(&file);
        errno = EBADF;
    }
    return file;
}

static struct area *find_area(struct mark_areas *areas, ino_t inode)
{
    array_each (area, &areas->followed)
        if (area->inode == inode)
            return area;
    return NULL;
}

static struct area *follow(struct mark_areas *areas, struct area area)
{
    area.shared = mmap(NULL, sizeof *area.shared, PROT_READ | PROT_WRITE, MAP_SHARED, area.file, 0);
    if (area.shared == MAP_FAILED)
        return NULL;
    for (unsigned ring = 0; ring < CCVIZ_MARK_RINGS_; ring++)
        area.heads[ring] = __atomic_load_n(&area.shared->top.state.rings[ring].head_found, __ATOMIC_RELAXED);
    array_push(&areas->followed, area);
    return array_last(&areas->followed);
}

bool mark_areas_add(struct mark_areas *areas, pid_t tid, int descriptor, bool keeps_tids)
{
    struct stat status;
    if (!areas->thread && !thread_start(&areas->thread, "ccviz-marks", keep_reading, areas))
        return false;
    int64_t clock_offset_ns = monotonic_offset_ns(tid);
    AUTO_CLOSE int file = open_area(tid, descriptor, &status);
    if (file < 0)
        return false;
    pthread_mutex_lock(&areas->lock);
    struct area *area = find_area(areas, status.st_ino);
    if (!area &&
        (area = follow(areas, (struct area){NULL, file, status.st_ino, keeps_tids, clock_offset_ns})))
        file = -1;
    if (area)
        __atomic_store_n(&area->shared->top.state.is_read, true, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&areas->lock);
    return area;
}

mark_cell_array mark_areas_take(struct mark_areas *areas)
{
    pthread_mutex_lock(&areas->lock);
    read_areas(areas, true);
    mark_cell_array cells = areas->held;
    areas->held = (mark_cell_array){0};
    pthread_mutex_unlock(&areas->lock);
    return cells;
}

uint64_t mark_areas_lost(struct mark_areas *areas)
{
    pthread_mutex_lock(&areas->lock);
    uint64_t known = areas->taken;
    array_each (area, &areas->followed)
        known += area->unfinished.count;
    uint64_t lost = areas->made - MIN(known, areas->made);
    pthread_mutex_unlock(&areas->lock);
    return lost;
}

void mark_areas_free(struct mark_areas *areas)
{
    if (!areas)
        return;
    areas->stopping = true;
    if (areas->thread)
        pthread_join(areas->thread, NULL);
    array_each (area, &areas->followed)
        area_close(area);
    array_free(&areas->followed);
    array_free(&areas->held);
    free(areas);
}
