// Where a recording is kept until it becomes a trace. Everything in it is aligned to the disk's blocks, so
// that what has been merged can be given back.
#include "collector/recording/spool.h"

#include "base/units.h"
#include "collector/kernel_files.h"
#include "collector/recording/spool_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define BATCH_MAGIC UINT64_C(0x316c6f6f70736363) // "ccspool1"

enum {
    ALIGNMENT = 4096,
    BLOCKS_PER_BATCH = 248,
    LARGEST_JOINED_BLOCK = 4 << 20,
    LARGEST_BLOCK = 1 << 30,
    LARGEST_BALLAST = 2 << 20,
    LARGEST_RESERVE = 512 << 20,
    LARGEST_IN_MEMORY = 1 << 30,
};

struct batch {
    uint64_t magic;
    uint64_t next_offset;
    int64_t since_ns, until_ns, committed_ns;
    uint32_t owner, group; // of the trace to be
    uint32_t given_back;   // in the first batch
    uint32_t block_count;
    struct block blocks[BLOCKS_PER_BATCH];
};

_Static_assert(sizeof(struct batch) <= ALIGNMENT, "a batch's header takes one block of the disk");

struct spool {
    pthread_mutex_t lock;
    int descriptor;
    char *path;
    struct batch batch; // the one being filled
    uint64_t first_offset, batch_offset, end_offset;
    uint64_t ballast_bytes; // room held right after the first header, to finish in when the disk fills
    uint64_t max_bytes, reserve_bytes;
    uint64_t settled_offset; // where it ended at the last spool_commit
    int64_t forgotten_ns;
    int write_error;
};

static uint64_t aligned(uint64_t size)
{
    return roundup(size, ALIGNMENT);
}

static uint64_t free_bytes(const struct spool *spool, uint64_t *total_bytes)
{
    struct statvfs disk;
    if (fstatvfs(spool->descriptor, &disk) < 0 || !disk.f_blocks)
        return UINT64_MAX; // a file system that does not say
    if (total_bytes)
        *total_bytes = (uint64_t)disk.f_blocks * disk.f_frsize;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

// Where the file system cannot, the room is only given back later.
static void punch(const struct spool *spool, uint64_t offset, uint64_t size)
{
    (void)!fallocate(spool->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

static struct spool *spool_new(int descriptor, char *path)
{
    struct spool *spool = allocate(1, sizeof *spool);
    *spool = (struct spool){PTHREAD_MUTEX_INITIALIZER, descriptor, path, .end_offset = ALIGNMENT};
    return spool;
}

static struct ccviz_error *keep_room(struct spool *spool, const char *trace_path)
{
    uint64_t total = 0, available = free_bytes(spool, &total);
    spool->reserve_bytes = MIN(MIN(total / 20, LARGEST_RESERVE), available / 2);
    spool->ballast_bytes = MIN(LARGEST_BALLAST, available / 8 / ALIGNMENT * ALIGNMENT);
    if (available < LARGEST_BALLAST / 8)
        return error_new("the disk that would hold %s has only %s free; make room, or choose another place "
                         "with -o",
                         trace_path, format_size(available).text);
    if (fallocate(spool->descriptor, 0, 0, ALIGNMENT + spool->ballast_bytes) < 0)
        spool->ballast_bytes = 0;
    spool->settled_offset = spool->end_offset += spool->ballast_bytes;
    return NULL;
}

static struct ccviz_error *create_in_memory(const struct record_options *options, struct spool **spool)
{
    int descriptor = memfd_create("ccviz spool", MFD_CLOEXEC);
    if (descriptor < 0)
        return error_errno("cannot set memory aside for --last");
    *spool = spool_new(descriptor, NULL);
    (*spool)->max_bytes = options->max_bytes ?: MIN(LARGEST_IN_MEMORY, machine_memory_bytes() / 8);
    return NULL;
}

struct ccviz_error *spool_create(const struct record_options *options, struct spool **spool)
{
    if (options->last_ns)
        return create_in_memory(options, spool);
    AUTO_FREE char *path = NULL;
    int descriptor = spool_file_create(options->path, &path);
    if (descriptor < 0)
        return error_new("cannot write %s: %s; choose another place with -o", options->path, strerror(errno));
    *spool = spool_new(descriptor, STEAL(path));
    (*spool)->max_bytes = options->max_bytes;
    // It stays the recorder's own, since the recorder trusts what it reads back.
    (*spool)->batch.owner = options->owner;
    (*spool)->batch.group = options->group;
    return keep_room(*spool, options->path);
}

// An abandoned spool may hold anything.
static bool read_batch(const struct spool *spool, uint64_t offset, struct batch *batch)
{
    bool sound = pread(spool->descriptor, batch, sizeof *batch, offset) == sizeof *batch &&
                 batch->magic == BATCH_MAGIC && batch->next_offset > offset &&
                 batch->next_offset < INT64_MAX && batch->block_count <= BLOCKS_PER_BATCH;
    for (const struct block *block = batch->blocks; sound && block < batch->blocks + batch->block_count;
         block++) {
        sound = block->offset >= offset && block->offset < batch->next_offset &&
                block->size <= LARGEST_BLOCK && block->size <= batch->next_offset - block->offset &&
                block->core < MAX_CORES;
        offset = block->offset + block->size;
    }
    return sound;
}

struct ccviz_error *spool_open(const char *path, struct spool **spool)
{
    int descriptor = spool_file_open(path);
    if (descriptor < 0)
        return error_new("cannot open %s: %s%s", path, strerror(errno), errno == EACCES ? "; use sudo" : "");
    *spool = spool_new(descriptor, string_copy(path));
    struct batch *first = &(*spool)->batch;
    if (!read_batch(*spool, 0, first))
        *first = (struct batch){0};
    else if (first->block_count && first->blocks[0].offset > ALIGNMENT)
        (*spool)->ballast_bytes = first->blocks[0].offset - ALIGNMENT;
    return NULL;
}

static bool fail(struct spool *spool)
{
    spool->write_error = spool->write_error ?: errno ?: EIO;
    return false;
}

static bool write_at(struct spool *spool, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t wrote = pwrite(spool->descriptor, (const char *)bytes + done, size - done, offset + done);
        if (wrote < 0 && errno != EINTR)
            return fail(spool);
        done += MAX(wrote, 0);
    }
    return true;
}

static uint64_t held_bytes(const struct spool *spool)
{
    return spool->end_offset - spool->first_offset - spool->ballast_bytes;
}

static void end_batch(struct spool *spool)
{
    spool->batch.magic = BATCH_MAGIC;
    spool->batch.next_offset = spool->end_offset;
    spool->batch.committed_ns = monotonic_ns();
    if (spool->write_error || !write_at(spool, &spool->batch, sizeof spool->batch, spool->batch_offset))
        return;
    spool->batch.block_count = 0;
    spool->batch_offset = spool->end_offset;
    spool->end_offset += ALIGNMENT;
}

void spool_commit(struct spool *spool, int64_t since_ns, int64_t until_ns)
{
    pthread_mutex_lock(&spool->lock);
    spool->batch.since_ns = since_ns;
    spool->batch.until_ns = until_ns;
    end_batch(spool);
    spool->settled_offset = spool->end_offset;
    pthread_mutex_unlock(&spool->lock);
}

static bool can_add(struct spool *spool)
{
    if (spool->batch.block_count == BLOCKS_PER_BATCH)
        end_batch(spool);
    return !spool->write_error;
}

static void list_block(struct spool *spool, struct block block)
{
    struct batch *batch = &spool->batch;
    struct block *last = &batch->blocks[MAX(batch->block_count, 1) - 1];
    block.offset = spool->end_offset;
    if (batch->block_count && block.kind == BLOCK_PAGES && last->kind == BLOCK_PAGES &&
        last->buffer == block.buffer && last->core == block.core && last->size < LARGEST_JOINED_BLOCK)
        last->size += block.size;
    else
        batch->blocks[batch->block_count++] = block;
    spool->end_offset += aligned(block.size);
}

static bool add_block(struct spool *spool, struct block block, const void *bytes)
{
    pthread_mutex_lock(&spool->lock);
    bool added = can_add(spool) && write_at(spool, bytes, block.size, spool->end_offset);
    if (added)
        list_block(spool, block);
    pthread_mutex_unlock(&spool->lock);
    return added;
}

bool spool_add(struct spool *spool, enum block_kind kind, const void *bytes, size_t size)
{
    return add_block(spool, (struct block){0, size, kind}, bytes);
}

bool spool_add_pages(struct spool *spool, unsigned buffer, unsigned core, const void *bytes, size_t size)
{
    return add_block(spool, (struct block){0, size, BLOCK_PAGES, buffer, core}, bytes);
}

static bool move_from_pipe(struct spool *spool, int pipe, size_t size)
{
    for (off_t at = spool->end_offset, end = at + size; at < end;) {
        if (splice(pipe, NULL, spool->descriptor, &at, end - at, SPLICE_F_MOVE) > 0)
            continue;
        if (errno != EINVAL)
            return fail(spool);
        char bytes[ALIGNMENT]; // this file system takes no splice
        ssize_t got = read(pipe, bytes, sizeof bytes);
        if (got <= 0 || !write_at(spool, bytes, got, at))
            return fail(spool);
        at += got;
    }
    return true;
}

bool spool_add_pages_from_pipe(struct spool *spool, unsigned buffer, unsigned core, int pipe, size_t size)
{
    pthread_mutex_lock(&spool->lock);
    bool added = can_add(spool) && move_from_pipe(spool, pipe, size);
    if (added)
        list_block(spool, (struct block){0, size, BLOCK_PAGES, buffer, core});
    pthread_mutex_unlock(&spool->lock);
    return added;
}

int spool_failure(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    int cause = spool->write_error;
    pthread_mutex_unlock(&spool->lock);
    return cause;
}

static uint64_t room_on_disk(const struct spool *spool)
{
    uint64_t available = free_bytes(spool, NULL);
    return available - MIN(available, spool->reserve_bytes);
}

// In memory, room is made a batch at a time.
bool spool_wants_commit(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    uint64_t limit = spool->max_bytes ?: UINT64_MAX, unsettled = spool->end_offset - spool->settled_offset;
    bool wanted = spool->write_error ||
                  (spool->path ? held_bytes(spool) >= limit || unsettled >= room_on_disk(spool) / 2
                               : unsettled >= limit / 8);
    pthread_mutex_unlock(&spool->lock);
    return wanted;
}

bool spool_is_full(struct spool *spool, enum record_end *why)
{
    int cause = spool_failure(spool);
    if (cause)
        *why = cause == ENOSPC || cause == EDQUOT ? END_DISK_FULL : END_WRITE_FAILED;
    else if (spool->path && spool->max_bytes && spool_size(spool) >= spool->max_bytes)
        *why = END_MAX_SIZE;
    else if (spool->path && !room_on_disk(spool))
        *why = END_DISK_FULL;
    else
        return false;
    return true;
}

uint64_t spool_size(struct spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    uint64_t size = held_bytes(spool);
    pthread_mutex_unlock(&spool->lock);
    return size;
}

void spool_forget(struct spool *spool, int64_t before_ns)
{
    pthread_mutex_lock(&spool->lock);
    struct batch oldest;
    while (read_batch(spool, spool->first_offset, &oldest) && oldest.committed_ns < spool->batch.until_ns &&
           (oldest.committed_ns < before_ns || held_bytes(spool) > spool->max_bytes)) {
        punch(spool, spool->first_offset, oldest.next_offset - spool->first_offset);
        spool->first_offset = oldest.next_offset;
        spool->forgotten_ns = oldest.committed_ns;
    }
    pthread_mutex_unlock(&spool->lock);
}

void spool_list(struct spool *spool, struct spool_contents *contents)
{
    pthread_mutex_lock(&spool->lock);
    struct batch batch;
    for (uint64_t offset = spool->first_offset; read_batch(spool, offset, &batch);
         offset = batch.next_offset) {
        memcpy(array_extend(&contents->blocks, batch.block_count), batch.blocks,
               batch.block_count * sizeof *batch.blocks);
        contents->since_ns = MAX(batch.since_ns, spool->forgotten_ns);
        contents->until_ns = batch.until_ns;
        contents->given_back |= batch.given_back;
        contents->size_bytes += batch.next_offset - offset;
    }
    pthread_mutex_unlock(&spool->lock);
}

struct ccviz_error *spool_read(const struct spool *spool, struct block block, struct buffer *bytes)
{
    buffer_clear(bytes);
    errno = ENODATA;
    if (pread(spool->descriptor, buffer_room(bytes, block.size), block.size, block.offset) != block.size)
        return error_errno("cannot read %s", spool->path ?: "the recording");
    buffer_advance(bytes, block.size);
    return NULL;
}

bool spool_begin_merge(struct spool *spool, uint64_t size_bytes)
{
    if (!spool->path)
        return false;
    if (spool->ballast_bytes)
        punch(spool, ALIGNMENT, spool->ballast_bytes);
    // Compression leaves far less than half. While there is room, a failed merge must cost nothing.
    return free_bytes(spool, NULL) < size_bytes / 2 &&
           write_at(spool, &(uint32_t){true}, sizeof(uint32_t), offsetof(struct batch, given_back));
}

void spool_give_back(struct spool *spool, struct block block)
{
    punch(spool, block.offset, aligned(block.size));
}

const char *spool_path(const struct spool *spool)
{
    return spool->path;
}

void spool_owner(const struct spool *spool, uid_t *owner, gid_t *group)
{
    struct stat file = {0};
    fstat(spool->descriptor, &file);
    *owner = file.st_uid ?: spool->batch.owner; // only root's spool may name someone else
    *group = file.st_uid ? file.st_gid : spool->batch.group;
}

void spool_close(struct spool *spool, bool keep_file)
{
    if (!spool)
        return;
    if (spool->path && !keep_file)
        unlink(spool->path);
    close(spool->descriptor);
    free(spool->path);
    free(spool);
}
