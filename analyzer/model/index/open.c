// Opens a trace: from its index where it has one; else by reading it, which leaves one.
#include "analyzer/model/index/index_cache.h"
#include "analyzer/model/index/index_file.h"
#include "analyzer/model/lifecycle.h"
#include "base/file.h"
#include "base/text.h"
#include "base/units.h"

#include <assert.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum {
    INDEX_SECTION_ID =
        0xcc02, // DAT_INDEX. No option points to it, so every reader of trace.dat passes it over
};

struct source {
    const char *path;
    const struct read_options *options;
};

static struct ccviz_error *read_source(void *context, struct event_sink *sink)
{
    const struct source *source = context;
    return formats_read(source->path, source->options, sink);
}

// A regular file, as it is now.
struct trace_file {
    int descriptor;
    struct stat status;
    struct trace_identity identity;
};

static bool trace_file_open(struct trace_file *file, const char *path, int access)
{
    file->descriptor = -1;
    if (stat(path, &file->status) < 0 || !S_ISREG(file->status.st_mode)) // opening a pipe would disturb it
        return false;
    file->descriptor = open(path, access | O_CLOEXEC | O_NOCTTY);
    const struct stat *status = &file->status;
    if (file->descriptor < 0 || fstat(file->descriptor, &file->status) < 0 ||
        !trace_identify(file->descriptor, status->st_size, &file->identity))
        return false;
    file->identity.modified_ns =
        (int64_t)((uint64_t)status->st_mtim.tv_sec * NS_PER_S + status->st_mtim.tv_nsec);
    file->identity.changed_ns =
        (int64_t)((uint64_t)status->st_ctim.tv_sec * NS_PER_S + status->st_ctim.tv_nsec);
    return true;
}

static void trace_file_close(struct trace_file *file)
{
    close_descriptor(&file->descriptor);
}

static bool is_unchanged(const struct trace_file *before, const char *path)
{
    AUTO(trace_file_close) struct trace_file now = {-1};
    return trace_file_open(&now, path, O_RDONLY) && now.status.st_ino == before->status.st_ino &&
           memcmp(&now.identity, &before->identity, sizeof now.identity) == 0;
}

static int open_temporary(void *keeps_all, bool *keeps)
{
    *keeps = keeps_all;
    return temporary_file_open();
}

static int open_in_cache(void *context, bool *keeps)
{
    (void)context;
    int descriptor = index_cache_create();
    *keeps = descriptor >= 0;
    return *keeps ? descriptor : temporary_file_open();
}

// Only a trace.dat holds its own names. Another's come from files that may change while the trace does not.
static bool stands_alone(const struct model *model)
{
    return !model->facts.stacks.stacks.count ||
           !starts_with(model_text(model, model->facts.format), "perf.data");
}

// With a NULL file the index is not kept.
static struct ccviz_error *read_trace(struct model *model, struct source source,
                                      const struct trace_file *file)
{
    index_begin(model, (struct index_home){file ? open_in_cache : open_temporary});
    TRY(model_fill(model, read_source, &source));
    int index = file && model->store->is_large && stands_alone(model) && is_unchanged(file, source.path)
                    ? index_complete(model, &file->identity)
                    : -1;
    if (index >= 0)
        index_cache_keep(index, &file->status);
    return NULL;
}

static struct model *rebuild(const char *path, size_t chunk_rows)
{
    AUTO(trace_file_close) struct trace_file file = {-1};
    AUTO_MODEL struct model *model = model_new(path);
    model->store->asked_chunk_rows = chunk_rows;
    model->store->budget_bytes /= 4;
    if (!trace_file_open(&file, path, O_RDONLY))
        return NULL;
    AUTO_ERROR struct ccviz_error *error = read_trace(model, (struct source){path, &(struct read_options){0}},
                                                      index_cache_is_on() ? &file : NULL);
    return error ? NULL : STEAL(model);
}

// The cache comes first: it has a trace's index only where the trace's own is missing or damaged.
static struct model *open_index(const char *path, struct trace_file *file)
{
    struct index_remedy remedy = {rebuild, path};
    AUTO_CLOSE int cached = index_cache_is_on() ? index_cache_find(&file->status) : -1;
    struct model *model = cached < 0 ? NULL : index_open(path, &cached, &file->identity, remedy);
    return model ?: index_open(path, &file->descriptor, NULL, remedy);
}

struct ccviz_error *model_open(const char *path, const struct read_options *options, struct model **model)
{
    bool is_piped = strcmp(path, "-") == 0;
    AUTO(trace_file_close) struct trace_file file = {-1};
    bool has_index =
        !is_piped && !options->event && !options->topology_path && trace_file_open(&file, path, O_RDONLY);
    AUTO_MODEL struct model *opened = has_index ? open_index(path, &file) : NULL;
    if (opened) {
        TRY(formats_attach(path, options, &opened->facts));
    } else {
        opened = model_new(is_piped ? "standard input" : path);
        TRY(read_trace(opened, (struct source){path, options},
                       has_index && index_cache_is_on() ? &file : NULL));
    }
    *model = STEAL(opened);
    return NULL;
}

static bool append_index(int trace, int index)
{
    off_t size = lseek(index, 0, SEEK_END), done = 0;
    struct {
        uint16_t id, flags;
        uint32_t name;
        uint64_t size;
    } header = {INDEX_SECTION_ID, .size = size};
    static_assert(sizeof header == INDEX_SECTION_HEADER_BYTES, "a section's header");
    if (lseek(trace, 0, SEEK_END) < 0 || !write_fully(trace, &header, sizeof header))
        return false;
    while (done < size)
        if (sendfile(trace, index, &done, size - done) <= 0)
            return false;
    return true;
}

bool model_is_worth_an_index(uint64_t events)
{
    return events >= 2 * usual_chunk_rows();
}

struct ccviz_error *model_index_recording(const char *path, struct progress *progress)
{
    AUTO(trace_file_close) struct trace_file file = {-1};
    if (!trace_file_open(&file, path, O_RDWR | O_NOFOLLOW))
        return NULL;
    // The folder may be another user's, so the file is read through the descriptor that will be written.
    AUTO_FREE char *same = string_format("/proc/self/fd/%d", file.descriptor);
    AUTO_MODEL struct model *model = model_new(same);
    index_begin(model, (struct index_home){open_temporary, model});
    struct source source = {same, &(struct read_options){.progress = progress}};
    TRY(error_within(model_fill(model, read_source, &source), "cannot add an index to %s", path));
    int index = index_complete(model, &(struct trace_identity){file.identity.size, file.identity.probe_hash});
    if (index < 0 || append_index(file.descriptor, index))
        return NULL;
    struct ccviz_error *error = error_errno("cannot add an index to %s", path);
    return ftruncate(file.descriptor, file.status.st_size) == 0 ? error
                                                                : error_within(error, "its end is damaged");
}
