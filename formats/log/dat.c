// A trace.dat's log: its blocks are the file's own pages, or its compressed chunks.
#include "formats/dat/open.h"
#include "formats/dat/versions.h"
#include "formats/ftrace/page.h"
#include "formats/log/kernel_types.h"
#include "formats/log/open.h"
#include "formats/log/printk.h"

enum {
    BLOCK_BYTES = 32 << 10,
    RELEASE_BYTES = 1 << 20,
};

// bprint or bputs. Its records are rewritten, so that their field "buf" is the message.
struct printk_type {
    const struct event_type *type;
    struct event_field format;
    size_t arguments_at; // 0 where there are none
};

struct dat_source {
    struct log_source source;
    struct trace_facts facts; // the model has these already
    struct dat_file file;
    kernel_types types;
    ARRAY(struct printk_type) printk_types;
    struct printk_formats printk_formats;
    ARRAY(struct unpacker) spare_unpackers;
    pthread_mutex_t lock;
};

static bool unpack_chunk(struct dat_source *dat, struct cursor chunk, struct buffer *plain)
{
    pthread_mutex_lock(&dat->lock);
    struct unpacker unpacker = dat->spare_unpackers.count
                                   ? dat->spare_unpackers.items[--dat->spare_unpackers.count]
                                   : (struct unpacker){dat->file.codec};
    pthread_mutex_unlock(&dat->lock);
    cursor_skip(&chunk, sizeof(uint32_t)); // its packed size
    uint32_t plain_size = cursor_u32(&chunk);
    AUTO_ERROR struct ccviz_error *error =
        unpack_block(&unpacker, chunk.at, cursor_left(&chunk), plain_size, plain);
    pthread_mutex_lock(&dat->lock);
    array_push(&dat->spare_unpackers, unpacker);
    pthread_mutex_unlock(&dat->lock);
    return !error;
}

static void decode_page(const struct dat_source *dat, unsigned core, struct page page,
                        struct decoded_block *decoded)
{
    bool lost = decoded->ends_in_loss || page.follows_loss;
    array_reserve(&decoded->events, (page.end - page.at) / COMMON_BYTES);
    size_t size;
    for (const uint8_t *record; (record = page_next(&page, &size));) {
        const struct event_type *type = kernel_types_find(&dat->types, record, size, page.swapped);
        if (!type)
            continue;
        decoded->events.items[decoded->events.count++] = (struct kernel_event){
            dat_clock_ns(&dat->file.clock, core, page.time), type, record, size, core, lost};
        lost = false;
    }
    decoded->ends_in_loss = lost || page.damaged;
}

static const struct printk_type *printk_type_of(const struct dat_source *dat,
                                                const struct kernel_event *event)
{
    array_each (printk, &dat->printk_types)
        if (printk->type == event->type && event->size >= (size_t)printk->format.offset + printk->format.size)
            return printk;
    return NULL;
}

static void spell_out_messages(const struct dat_source *dat, struct decoded_block *decoded)
{
    array_each (event, &decoded->events) {
        const struct printk_type *printk = printk_type_of(dat, event);
        if (!printk)
            continue;
        size_t start = decoded->made.size, at = MIN(printk->arguments_at, event->size);
        struct cursor arguments = cursor_over(event->bytes + at, event->size - at, event->type->swapped);
        buffer_add(&decoded->made, event->bytes, printk->format.offset);
        printk_message(&dat->printk_formats, field_integer(event, &printk->format, 0), at ? &arguments : NULL,
                       &decoded->made);
        event->bytes = NULL;
        event->size = decoded->made.size - start;
    }
    size_t offset = 0; // the bytes no longer move
    array_each (event, &decoded->events) {
        if (!event->bytes) {
            event->bytes = (const uint8_t *)decoded->made.bytes + offset;
            offset += event->size;
        }
    }
}

// On passing each step, gives back the one before it.
static void release_behind(const struct input *input, uint64_t offset, uint64_t size)
{
    uint64_t step = (offset + size) / RELEASE_BYTES;
    if (step > 1 && step != offset / RELEASE_BYTES)
        input_release(input, input->bytes + (step - 2) * RELEASE_BYTES, (size_t)2 * RELEASE_BYTES);
}

static void decode_block(struct log_source *source, const struct log_stream *stream,
                         const struct log_block *block, struct decoded_block *decoded)
{
    struct dat_source *dat = (struct dat_source *)source;
    const struct dat_buffer *buffer = &dat->file.buffers.items[stream->buffer];
    struct cursor rest = cursor_at(&dat->file.whole, block->offset), pages = cursor_take(&rest, block->size);
    release_behind(dat->file.input, block->offset, block->size);
    if (buffer->compressed) {
        decoded->ends_in_loss = !unpack_chunk(dat, pages, &decoded->bytes);
        pages =
            cursor_over(decoded->bytes.bytes, decoded->ends_in_loss ? 0 : decoded->bytes.size, pages.swapped);
    }
    struct page_layout layout = {buffer->page_size, dat->file.tracing.commit_size, pages.swapped};
    while (cursor_left(&pages)) {
        struct cursor page = cursor_take(&pages, MIN(layout.size, cursor_left(&pages)));
        decode_page(dat, stream->core, page_open(&layout, page.at, cursor_left(&page)), decoded);
    }
    if (dat->printk_types.count)
        spell_out_messages(dat, decoded);
}

static void list_blocks(const struct dat_file *file, const struct dat_buffer *buffer,
                        const struct extent *extent, struct log_stream *stream)
{
    struct cursor in = cursor_at(&file->whole, extent->offset);
    uint64_t left = buffer->compressed ? cursor_u32(&in) : UINT64_MAX;
    size_t plain_size = MAX(BLOCK_BYTES / buffer->page_size, 1) * buffer->page_size;
    for (struct cursor rest = cursor_take(&in, extent->size); left && cursor_left(&rest); left--) {
        size_t offset = cursor_position(&rest);
        if (buffer->compressed)
            cursor_skip(&rest, (uint64_t)cursor_u32(&rest) + sizeof(uint32_t));
        else
            cursor_skip(&rest, MIN(plain_size, cursor_left(&rest)));
        if (rest.overran)
            return;
        array_push(&stream->blocks, {offset, cursor_position(&rest) - offset});
        if (buffer->compressed)
            release_behind(file->input, offset, cursor_position(&rest) - offset);
    }
}

// The reader leaves out an instance that is on another clock than the one that it names last: an
// export first names that of its source.
static bool is_on_the_clock(const struct dat_buffer *buffer, const struct trace_facts *facts)
{
    const char *clock = buffer->clock;
    array_each (detail, &facts->details)
        if (strcmp(strings_text(&facts->strings, detail->label), "Clock") == 0)
            clock = strings_text(&facts->strings, detail->value);
    return !buffer->clock || strcmp(clock, buffer->clock) == 0;
}

static void add_counted_types(struct dat_source *dat, const struct trace_facts *facts, struct event_log *log)
{
    for (unsigned id = 0; id <= UINT16_MAX; id++) {
        const char *name = tracepoints_name(dat->file.tracing.tracepoints, id);
        if (!name)
            continue;
        array_each (counted, &facts->event_counts)
            if (strcmp(strings_text(&facts->strings, counted->name), name) == 0)
                kernel_types_need(&dat->types, &dat->file.tracing, id, log)->count = counted->count;
    }
}

// Their fields are ip, then fmt and the packed buf, or else str.
static void find_printk_types(struct dat_source *dat, struct event_log *log)
{
    array_each (each, &log->types) {
        struct event_type *type = *each;
        struct event_field *fields = type->fields.items;
        bool packs = strcmp(type->name, "bprint") == 0;
        if ((!packs && strcmp(type->name, "bputs") != 0) || type->fields.count != (packs ? 3 : 2) ||
            fields[1].type != FIELD_ADDRESS || fields[1].offset < COMMON_BYTES)
            continue;
        array_push(&dat->printk_types, {type, fields[1], packs ? fields[2].offset : 0});
        while (type->fields.count > 1)
            free(fields[--type->fields.count].name);
        array_push(&type->fields, {string_copy("buf"), FIELD_TEXT, PLACE_FIXED, fields[1].offset, 0, 1});
        free(STEAL(type->format));
    }
    AUTO_BUFFER struct buffer storage = {0};
    dat->printk_formats.long_size = dat->file.tracing.commit_size;
    if (dat->printk_types.count)
        printk_formats_read(&dat->printk_formats, dat_printk_formats(&dat->file, &storage));
}

static void free_source(struct log_source *source)
{
    struct dat_source *dat = (struct dat_source *)source;
    array_each (unpacker, &dat->spare_unpackers)
        unpacker_free(unpacker);
    array_free(&dat->spare_unpackers);
    array_free(&dat->types);
    array_free(&dat->printk_types);
    printk_formats_free(&dat->printk_formats);
    dat_file_close(&dat->file);
    facts_free(&dat->facts);
    free(dat);
}

struct ccviz_error *dat_open_log(const struct input *input, const struct trace_facts *facts,
                                 struct event_log *log)
{
    struct dat_source *dat = allocate(1, sizeof *dat);
    dat->source = (struct log_source){decode_block, free_source};
    log->source = &dat->source;
    TRY(dat_file_open(&dat->file, input, &dat->facts));
    add_counted_types(dat, facts, log);
    find_printk_types(dat, log);
    array_each (buffer, &dat->file.buffers) {
        if (!is_on_the_clock(buffer, facts))
            continue;
        array_each (extent, &buffer->extents) {
            array_push(&log->streams, {extent->core, buffer - dat->file.buffers.items});
            list_blocks(&dat->file, buffer, extent, array_last(&log->streams));
        }
    }
    return NULL;
}
