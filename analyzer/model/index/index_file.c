// Writes a model's parts to an index, and reads them back.
#include "analyzer/model/index/index_file.h"

#include "analyzer/model/index/head.h"
#include "analyzer/model/lifecycle.h"
#include "base/file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define INDEX_VERSION "ccviz index 3, " CCVIZ_VERSION

enum {
    PROBES = 32,
    PROBE_BYTES = 4096,
};

struct footer {
    uint64_t head_at, head_size; // the footer follows the head
    uint32_t asked_chunk_rows, chunk_rows;
    struct trace_identity trace;
    uint64_t model_size; // tells machines' layouts and byte orders apart
    char version[40];
};

struct index_file {
    struct backing backing;
    const struct model *model;
    int descriptor;
    uint64_t origin, size; // of the parts, in the file
    struct index_home home;
    bool opened, keeps, failed;
    pthread_mutex_t lock;
    ARRAY(struct tools *) spare_tools;

    struct model *(*rebuild)(const char *path, size_t chunk_rows); // NULL once it has been tried
    char *path;
    struct model *rebuilt;
    pthread_mutex_t rebuilding;
};

struct tools {
    struct packer packer;
    struct buffer packed;
};

static bool write_at(int descriptor, const void *bytes, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (!put || (put < 0 && errno != EINTR))
            return false;
        done += MAX(put, 0);
    }
    return true;
}

bool trace_identify(int descriptor, uint64_t size, struct trace_identity *identity)
{
    *identity = (struct trace_identity){size};
    char probe[PROBE_BYTES];
    size_t length = MIN(size, sizeof probe);
    for (uint64_t i = 0; i <= PROBES; i++) {
        if (!read_fully_at(descriptor, probe, length,
                           i < PROBES ? (size - length) / PROBES * i : size - length))
            return false;
        identity->probe_hash = hash_mix(identity->probe_hash, hash_bytes(probe, length));
    }
    return true;
}

static struct tools *borrow_tools(struct index_file *file)
{
    pthread_mutex_lock(&file->lock);
    struct tools *tools = file->spare_tools.count ? file->spare_tools.items[--file->spare_tools.count] : NULL;
    pthread_mutex_unlock(&file->lock);
    tools = tools ?: allocate(1, sizeof *tools);
    buffer_clear(&tools->packed);
    return tools;
}

static void return_tools(struct index_file *file, struct tools *tools)
{
    pthread_mutex_lock(&file->lock);
    array_push(&file->spare_tools, tools);
    pthread_mutex_unlock(&file->lock);
}

static bool takes_part(struct index_file *file, bool crowded)
{
    pthread_mutex_lock(&file->lock);
    if (!file->opened)
        file->descriptor = file->home.open(file->home.context, &file->keeps);
    file->opened = true;
    bool takes = file->descriptor >= 0 && !file->failed && (file->keeps || crowded);
    pthread_mutex_unlock(&file->lock);
    return takes;
}

static void write_part(struct backing *backing, struct part *part, bool crowded)
{
    struct index_file *file = (struct index_file *)backing;
    if (!takes_part(file, crowded))
        return;
    struct tools *tools = borrow_tools(file);
    pack_rows(&tools->packer, &part_layouts[part->kind], part->rows, part->count, &tools->packed);
    part->stored_at = __atomic_fetch_add(&file->size, tools->packed.size, __ATOMIC_RELAXED);
    if (write_at(file->descriptor, tools->packed.bytes, tools->packed.size, part->stored_at)) {
        part->stored_size = tools->packed.size;
    } else {
        pthread_mutex_lock(&file->lock);
        file->failed = true;
        pthread_mutex_unlock(&file->lock);
    }
    return_tools(file, tools);
}

static bool unpack_part(struct index_file *file, struct part *part)
{
    uint64_t size = __atomic_load_n(&file->size, __ATOMIC_RELAXED);
    if (part->stored_at > size || part->stored_size > size - part->stored_at)
        return false;
    const struct row_layout *layout = &part_layouts[part->kind];
    struct tools *tools = borrow_tools(file);
    char *bytes = buffer_room(&tools->packed, part->stored_size);
    struct cursor packed = cursor_over(bytes, part->stored_size, false);
    uint64_t bounds[BOUNDS];
    if (!file->opened) // otherwise this process wrote it
        bounds_of(file->model, bounds);
    bool sound =
        read_fully_at(file->descriptor, bytes, part->stored_size, file->origin + part->stored_at) &&
        packer_open(&tools->packer, layout, &packed, part->count) &&
        packer_fill_checked(&tools->packer, layout, part->rows, part->count, file->opened ? NULL : bounds);
    return_tools(file, tools);
    return sound;
}

static struct part *same_part(const struct store *store, const struct part *part)
{
    if (part->kind < CHUNK_PARTS)
        return part->chunk < store->chunks.count ? chunk_part(store, part->chunk, part->kind) : NULL;
    const part_list *list = store_list_of(store, part);
    return part->position < list->count ? list->items[part->position] : NULL;
}

// A trace always gives the same parts, so a model that is built anew has the one that the index lost.
static bool take_from_rebuilt(struct index_file *file, struct part *part)
{
    const struct model *model = file->model;
    pthread_mutex_lock(&file->rebuilding);
    if (file->rebuild)
        file->rebuilt = STEAL(file->rebuild)(file->path, model->store->asked_chunk_rows);
    pthread_mutex_unlock(&file->rebuilding);
    const struct model *rebuilt = file->rebuilt;
    if (!rebuilt || rebuilt->end_ns != model->end_ns || rebuilt->threads.count != model->threads.count ||
        rebuilt->cores.count != model->cores.count)
        return false;
    struct part *same = same_part(rebuilt->store, part);
    if (!same || same->count != part->count)
        return false;
    AUTO_PIN struct pin pin = store_pin(rebuilt->store, same);
    memcpy(part->rows, same->rows, part->count * part_row_sizes[part->kind]);
    return !model_lost_rows(rebuilt);
}

static bool read_part(struct backing *backing, struct part *part)
{
    struct index_file *file = (struct index_file *)backing;
    return unpack_part(file, part) || take_from_rebuilt(file, part);
}

static void free_file(struct backing *backing)
{
    struct index_file *file = (struct index_file *)backing;
    close_descriptor(&file->descriptor);
    array_each (tools, &file->spare_tools) {
        packer_free(&(*tools)->packer);
        buffer_free(&(*tools)->packed);
        free(*tools);
    }
    array_free(&file->spare_tools);
    model_free(file->rebuilt);
    free(file->path);
    free(file);
}

static struct index_file *attach_file(struct model *model)
{
    struct index_file *file = allocate(1, sizeof *file);
    *file = (struct index_file){{write_part, read_part, free_file}, model, -1};
    pthread_mutex_init(&file->lock, NULL);
    pthread_mutex_init(&file->rebuilding, NULL);
    model->store->backing = &file->backing;
    return file;
}

void index_begin(struct model *model, struct index_home home)
{
    attach_file(model)->home = home;
}

int index_complete(struct model *model, const struct trace_identity *identity)
{
    struct index_file *file = (struct index_file *)model->store->backing;
    if (file->descriptor < 0 || !file->keeps || file->failed || model_lost_rows(model))
        return -1;
    AUTO_BUFFER struct buffer end = {0};
    head_write(model, &end);
    struct footer footer = {
        file->size,    end.size,     model->store->asked_chunk_rows, model->store->chunk_rows, *identity,
        sizeof *model, INDEX_VERSION};
    buffer_add(&end, &footer, sizeof footer);
    return write_at(file->descriptor, end.bytes, end.size, file->size) ? file->descriptor : -1;
}

// Gives where the index begins.
static bool read_footer(int descriptor, struct footer *footer, uint64_t *origin)
{
    static const struct footer ours = {.version = INDEX_VERSION};
    struct stat status;
    if (fstat(descriptor, &status) < 0 || status.st_size < (off_t)sizeof *footer)
        return false;
    uint64_t before = status.st_size - sizeof *footer;
    if (!read_fully_at(descriptor, footer, sizeof *footer, before) ||
        memcmp(footer->version, ours.version, sizeof ours.version) != 0 ||
        footer->model_size != sizeof(struct model) || footer->head_size > before ||
        footer->head_at > before - footer->head_size)
        return false;
    *origin = before - footer->head_size - footer->head_at;
    return footer->asked_chunk_rows && footer->asked_chunk_rows <= footer->chunk_rows &&
           footer->chunk_rows <= MOST_CHUNK_ROWS;
}

struct model *index_open(const char *name, int *descriptor, const struct trace_identity *identity,
                         struct index_remedy remedy)
{
    struct footer footer;
    struct trace_identity own;
    uint64_t origin;
    if (!read_footer(*descriptor, &footer, &origin))
        return NULL;
    if (!identity && (origin < INDEX_SECTION_HEADER_BYTES ||
                      !trace_identify(*descriptor, origin - INDEX_SECTION_HEADER_BYTES, &own)))
        return NULL;
    if (memcmp(identity ?: &own, &footer.trace, sizeof own) != 0)
        return NULL;
    AUTO_FREE uint8_t *head = reallocate(NULL, footer.head_size, 1);
    AUTO_MODEL struct model *model = model_new(name);
    if (!read_fully_at(*descriptor, head, footer.head_size, origin + footer.head_at) ||
        !head_read(model, cursor_over(head, footer.head_size, false)))
        return NULL;
    model->store->asked_chunk_rows = footer.asked_chunk_rows;
    model->store->chunk_rows = footer.chunk_rows;
    struct index_file *file = attach_file(model);
    file->descriptor = *descriptor;
    *descriptor = -1;
    file->origin = origin;
    file->size = footer.head_at;
    file->rebuild = remedy.rebuild;
    file->path = string_copy(remedy.path);
    return STEAL(model);
}
