// Makes a trace of what a spool holds: the events of the stretch that it has whole, each core's pages
// together.
#include "collector/recording/assembly.h"

#include "base/output.h"
#include "base/text.h"
#include "collector/recording/page_trim.h"
#include "collector/samples/futexes.h"
#include "formats/dat/write.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

struct work {
    const struct assembly *plan;
    struct record_outcome *outcome;
    struct spool_contents contents;
    bool gives_back;
    struct dat_writer *writer;
    struct buffer bytes;
    uint64_t done_bytes;
    unsigned buffer; // whose pages are being written
};

struct ccviz_error *assembly_check_path(const char *path)
{
    struct stat file;
    bool is_special = lstat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISLNK(file.st_mode);
    if (is_special || !*path || output_is_stream(path))
        return error_usage("a trace must be an ordinary file, which '%s' is not; name one with -o", path);
    AUTO_FREE char *old = string_format("%s.old", path);
    if (lstat(old, &file) == 0 && S_ISDIR(file.st_mode))
        return error_new(
            "an earlier trace would be kept as %s, which is a directory; choose another name with -o", old);
    return NULL;
}

// What still holds when the stretch begins.
static bool is_lasting(const struct event *event)
{
    return event->kind == EVENT_PROCESS || event->kind == EVENT_TARGET || event->kind == EVENT_AFFINITY ||
           event->kind == EVENT_POLICY || event->kind == EVENT_RENAME || event->kind == EVENT_PAUSE ||
           event->kind == EVENT_RESUME;
}

static void add_event(struct work *work, struct event event)
{
    if (is_lasting(&event))
        event.time_ns = MAX(event.time_ns, work->contents.since_ns);
    if (event.time_ns < work->contents.since_ns || event.time_ns > work->contents.until_ns)
        return;
    if (event_traits[event.kind].has_stack && event.stack != NO_STACK && work->plan->stack_ids)
        event.stack = work->plan->stack_ids[event.stack];
    work->outcome->events += event_traits[event.kind].from_scheduler;
    if (event.kind == EVENT_WAIT_STACK && event.amount &&
        !stack_waits_on_futex(work->plan->facts, event.stack)) {
        event.amount = 0;
        event.name = NO_STRING;
    }
    work->outcome->samples += event.kind == EVENT_SAMPLE;
    work->outcome->lost_events += event.kind == EVENT_LOST ? event.amount : 0;
    work->outcome->lost_more |= event.kind == EVENT_LOST && !event.amount;
    dat_writer_add_event(work->writer, &event);
}

static void add_pages(struct work *work, struct block block)
{
    const struct dat_description *description = work->plan->description;
    struct page_layout layout = {description->page_size, dat_description_commit_size(description)};
    if (block.buffer > description->buffer_names.count)
        return; // an abandoned spool may hold anything
    for (size_t at = 0; at + layout.size <= work->bytes.size; at += layout.size) {
        uint8_t *page = (uint8_t *)work->bytes.bytes + at;
        struct page_contents kept =
            page_trim(&layout, page, work->contents.since_ns, work->contents.until_ns);
        if (!kept.events)
            continue;
        if (block.buffer != work->buffer)
            dat_writer_begin_buffer(work->writer, description->buffer_names.items[block.buffer - 1]);
        work->buffer = block.buffer;
        dat_writer_add_pages(work->writer, block.core, page, layout.size);
        work->outcome->events += kept.events;
        if (block.buffer)
            continue; // its losses leave no gap, and have a warning of their own
        work->outcome->lost_events += kept.lost_events;
        work->outcome->lost_more |= kept.follows_uncounted_loss;
    }
}

static struct ccviz_error *add_block(struct work *work, struct block block)
{
    bool is_events = block.kind == BLOCK_EVENTS && !work->plan->sections;
    bool is_pages = block.kind == BLOCK_PAGES && work->plan->description;
    if (is_events || is_pages)
        TRY(spool_read(work->plan->spool, block, &work->bytes));
    if (work->gives_back && (block.kind == BLOCK_EVENTS || is_pages))
        spool_give_back(work->plan->spool, block);
    if (is_pages)
        add_pages(work, block);
    for (size_t i = 0; is_events && i < work->bytes.size / sizeof(struct event); i++)
        add_event(work, ((const struct event *)work->bytes.bytes)[i]);
    progress_report(work->plan->progress, "writing the trace", work->done_bytes += block.size,
                    work->contents.size_bytes);
    return NULL;
}

static int in_writing_order(const void *left, const void *right)
{
    const struct block *a = left, *b = right;
    return COMPARE(a->kind == BLOCK_PAGES, b->kind == BLOCK_PAGES) ?: COMPARE(a->buffer, b->buffer) ?: COMPARE(a->core, b->core) ?: COMPARE(a->offset, b->offset);
}

static struct ccviz_error *add_all(struct work *work, FILE *stream)
{
    struct event event;
    while (work->plan->sections && own_reader_next(work->plan->sections, &event, 1))
        add_event(work, event);
    array_sort(&work->contents.blocks, in_writing_order);
    array_each (block, &work->contents.blocks)
        if (!ferror(stream))
            TRY(add_block(work, *block));
    return NULL;
}

static struct ccviz_error *put_in_place(const struct assembly *plan, struct output *output, bool *kept_old)
{
    int descriptor = fileno(output->stream);
    if (fflush(output->stream) != 0 || ferror(output->stream) ||
        (fdatasync(descriptor) < 0 && errno != EINVAL))
        return error_errno("cannot write %s", plan->path);
    if (plan->owner)
        (void)!fchown(descriptor, plan->owner, plan->group); // some file systems have no owners
    AUTO_FREE char *old = string_format("%s.old", plan->path);
    struct stat earlier;
    *kept_old = lstat(plan->path, &earlier) == 0 && S_ISREG(earlier.st_mode);
    if (*kept_old && rename(plan->path, old) < 0)
        return error_errno("cannot keep the earlier trace as %s", old);
    struct ccviz_error *error = output_commit(output);
    if (error && *kept_old && rename(old, plan->path) < 0)
        return error_within(error, "the earlier trace is now %s", old);
    return error;
}

static void work_free(struct work *work)
{
    array_free(&work->contents.blocks);
    buffer_free(&work->bytes);
}

struct ccviz_error *assemble_trace(const struct assembly *assembly, struct record_outcome *outcome)
{
    AUTO(work_free) struct work work = {assembly, outcome};
    struct spool_contents *contents = &work.contents;
    spool_list(assembly->spool, contents);
    if (assembly->last_ns)
        contents->since_ns = MAX(contents->since_ns, contents->until_ns - assembly->last_ns);
    assembly->facts->span = (struct event_span){true, contents->since_ns, contents->until_ns};
    outcome->duration_ns = contents->until_ns - contents->since_ns;
    TRY(assembly_check_path(assembly->path));
    work.gives_back = spool_begin_merge(assembly->spool, contents->size_bytes);
    AUTO_OUTPUT struct output output = {0};
    TRY(output_open_exactly(&output, assembly->path, 0600));
    work.writer = dat_writer_start(output.stream, assembly->facts, assembly->description);
    struct ccviz_error *error = add_all(&work, output.stream);
    outcome->file_bytes = dat_writer_finish(work.writer);
    return error ?: put_in_place(assembly, &output, &outcome->kept_old);
}
