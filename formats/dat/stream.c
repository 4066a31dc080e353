// Decodes one core's pages, a block at a time.
#include "formats/dat/stream.h"

enum {
    ALL_BLOCKS_BYTES = 4 << 20, // the streams share this, so that many cores take no more memory than few
    LARGEST_BLOCK_BYTES = 1 << 16,
    BLOCKS_A_RELEASE = 4,          // each interrupts the other threads
    MAPPED_AROUND_BYTES = 2 << 20, // a fault may map again what was given back, this far behind it
    MOST_DECODERS = 16,            // more would only wait for the builder, and each has its own tables
    SMALLEST_RECORD_BYTES = 8,
};

struct tools {
    struct tracepoint_decoder *decoder;
    struct unpacker unpacker;
    struct buffer plain;
    uint64_t counts[UINT16_MAX + 1]; // by event id
};

void decoding_start(struct decoding *decoding, const struct dat_file *file, size_t streams)
{
    *decoding = (struct decoding){file, pool_start(MIN(parallel_jobs(), MOST_DECODERS)),
                                  MIN(ALL_BLOCKS_BYTES / MAX(streams, 1), LARGEST_BLOCK_BYTES),
                                  PTHREAD_MUTEX_INITIALIZER};
}

static struct tools *borrow_tools(struct decoding *decoding)
{
    pthread_mutex_lock(&decoding->lock);
    struct tools *tools =
        decoding->spare_tools.count ? decoding->spare_tools.items[--decoding->spare_tools.count] : NULL;
    pthread_mutex_unlock(&decoding->lock);
    if (!tools) {
        tools = allocate(1, sizeof *tools);
        tools->decoder =
            tracepoint_decoder_new(decoding->file->tracing.tracepoints, &decoding->file->facts->strings);
        tools->unpacker.codec = decoding->file->codec;
    }
    return tools;
}

static void return_tools(struct decoding *decoding, struct tools *tools)
{
    pthread_mutex_lock(&decoding->lock);
    array_push(&decoding->spare_tools, tools);
    pthread_mutex_unlock(&decoding->lock);
}

void decoding_count_events(struct decoding *decoding)
{
    for (unsigned id = 0; id <= UINT16_MAX; id++) {
        uint64_t count = 0;
        array_each (tools, &decoding->spare_tools)
            count += (*tools)->counts[id];
        if (count)
            facts_count_events(
                decoding->file->facts,
                tracepoints_name(decoding->file->tracing.tracepoints, id) ?: "events with no format", count);
    }
}

void decoding_stop(struct decoding *decoding)
{
    pool_stop(&decoding->pool);
    array_each (tools, &decoding->spare_tools) {
        tracepoint_decoder_free((*tools)->decoder);
        unpacker_free(&(*tools)->unpacker);
        buffer_free(&(*tools)->plain);
        free(*tools);
    }
    array_free(&decoding->spare_tools);
}

static void note_first_record(struct stream *stream, struct block *block, int64_t time_ns)
{
    if (stream->loss.kind == EVENT_LOST)
        array_push(&block->decoded.events,
                   {time_ns, EVENT_LOST, .core = stream->core, .amount = stream->loss.amount});
    stream->loss = (struct event){0};
    if (!block->span.known)
        block->span = (struct event_span){true, time_ns};
}

static void decode_page(struct stream *stream, struct tools *tools, struct page page, struct block *block)
{
    const struct dat_clock *clock = &stream->decoding->file->clock;
    if (page.follows_loss) {
        bool counted = page.lost_events && (stream->loss.kind != EVENT_LOST || stream->loss.amount);
        stream->loss = (struct event){.kind = EVENT_LOST,
                                      .amount = counted ? stream->loss.amount + page.lost_events : 0};
    }
    struct page start = page;
    size_t size;
    if (page_next(&start, &size)) {
        note_first_record(stream, block, dat_clock_ns(clock, stream->core, start.time));
        array_reserve(&block->decoded.events, (page.end - page.at) / SMALLEST_RECORD_BYTES + 1);
        struct event *events = block->decoded.events.items + block->decoded.events.count;
        struct decoded_page decoded =
            tracepoint_decode_page(tools->decoder, page, stream->core, events, tools->counts);
        for (size_t i = 0; dat_clock_corrects(clock) && i < decoded.count; i++)
            events[i].time_ns = dat_clock_ns(clock, stream->core, events[i].time_ns);
        block->decoded.events.count += decoded.count;
        block->span.last_ns = dat_clock_ns(clock, stream->core, decoded.last_time);
        stream->damaged += decoded.damaged_records;
        start.damaged = decoded.is_damaged;
    }
    if (start.damaged) {
        stream->damaged++;
        stream->loss = (struct event){.kind = EVENT_LOST};
    }
}

static void decode_pages(struct stream *stream, struct tools *tools, struct cursor pages, struct block *block)
{
    struct page_layout layout = {stream->buffer->page_size, stream->decoding->file->tracing.commit_size,
                                 pages.swapped};
    while (cursor_left(&pages)) {
        struct cursor page = cursor_take(&pages, MIN(layout.size, cursor_left(&pages)));
        decode_page(stream, tools, page_open(&layout, page.at, cursor_left(&page)), block);
    }
}

// Gives the number of plain bytes.
static size_t decode_chunk(struct stream *stream, struct tools *tools, struct block *block)
{
    uint32_t packed_size = cursor_u32(&stream->rest), plain_size = cursor_u32(&stream->rest);
    const uint8_t *packed = cursor_bytes(&stream->rest, packed_size);
    stream->chunks_left--;
    stream->cut_short |= stream->rest.overran;
    if (!stream->rest.overran)
        stream->refusal = expansion_check(cursor_position(&stream->rest) - stream->start,
                                          stream->unpacked_bytes += plain_size);
    if (stream->rest.overran || stream->refusal) {
        stream->chunks_left = 0;
        return 0;
    }
    buffer_clear(&tools->plain);
    AUTO_ERROR struct ccviz_error *error =
        unpack_block(&tools->unpacker, packed, packed_size, plain_size, &tools->plain);
    if (error) {
        stream->damaged++;
        stream->loss = (struct event){.kind = EVENT_LOST};
    } else {
        decode_pages(stream, tools, cursor_over(tools->plain.bytes, tools->plain.size, stream->rest.swapped),
                     block);
    }
    return plain_size;
}

static void release_behind(struct stream *stream, size_t decoded_bytes, bool is_last)
{
    stream->held_bytes += decoded_bytes;
    if (!is_last && stream->held_bytes < BLOCKS_A_RELEASE * stream->decoding->block_bytes)
        return;
    size_t size =
        MIN(stream->held_bytes + MAPPED_AROUND_BYTES, cursor_position(&stream->rest) - stream->start);
    input_release(stream->decoding->file->input, stream->rest.at - size, size);
    stream->held_bytes = 0;
}

static bool decode_block(void *context, size_t piece, size_t slot)
{
    (void)piece;
    struct stream *stream = context;
    struct tools *tools = borrow_tools(stream->decoding);
    struct block *block = &stream->blocks[slot];
    size_t page_size = stream->buffer->page_size,
           wanted = MAX(stream->decoding->block_bytes / page_size, 1) * page_size;
    const uint8_t *start = stream->rest.at;
    block->decoded.events.count = 0;
    block->span.known = false;
    if (stream->buffer->compressed) {
        for (size_t done = 0; done < wanted && stream->chunks_left;)
            done += decode_chunk(stream, tools, block);
    } else {
        size_t size = MIN(wanted, cursor_left(&stream->rest));
        const uint8_t *pages = input_fetch(stream->decoding->file->input, cursor_bytes(&stream->rest, size),
                                           size, &tools->plain);
        decode_pages(stream, tools, cursor_over(pages, size, stream->rest.swapped), block);
    }
    event_block_measure(&block->decoded);
    bool is_last = stream->buffer->compressed ? !stream->chunks_left : !cursor_left(&stream->rest);
    block->file_bytes = stream->rest.at - start;
    if (stream->buffer->compressed)
        release_behind(stream, block->file_bytes, is_last);
    return_tools(stream->decoding, tools);
    return !is_last;
}

void stream_start(struct stream *stream, struct decoding *decoding, const struct dat_buffer *buffer,
                  const struct extent *extent)
{
    *stream = (struct stream){
        decoding, buffer, extent->core, {decoding->pool, decode_block, stream, SERIAL_SLOTS, UNKNOWN_PIECES}};
    struct cursor in = cursor_at(&decoding->file->whole, extent->offset);
    if (buffer->compressed) // the size leaves out this count
        stream->chunks_left = cursor_u32(&in);
    stream->start = cursor_position(&in);
    stream->rest = cursor_take(&in, extent->size);
    stream->cut_short = in.overran && (!buffer->compressed || !stream->chunks_left);
    pipeline_start(&stream->pipeline);
}

bool stream_advance(struct stream *stream)
{
    size_t slot;
    if (!pipeline_next(&stream->pipeline, &slot))
        return false;
    stream->current = &stream->blocks[slot];
    if (stream->current->span.known) {
        event_span_widen(&stream->span, stream->current->span.first_ns);
        event_span_widen(&stream->span, stream->current->span.last_ns);
    }
    return true;
}

void stream_free(struct stream *stream)
{
    for (size_t slot = 0; slot < SERIAL_SLOTS; slot++)
        array_free(&stream->blocks[slot].decoded.events);
    ccviz_error_free(stream->refusal);
}
