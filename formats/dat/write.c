// Writes a version 7 trace.dat: the description, ccviz's own sections, the pages, and last the options that
// point to them.
#include "formats/dat/write.h"

#include "base/spill.h"
#include "formats/compression.h"
#include "formats/dat/command_lines.h"
#include "formats/dat/ids.h"
#include "formats/dat/own_sections.h"
#include "formats/dat/page_encoder.h"
#include "formats/ftrace/tracing_data.h"

#include <zstd.h>

enum {
    CHUNK_BYTES = 128 << 10,
    EVENTS_PER_SECTION = 1 << 16,
    SECTION_HEADER_BYTES = 16,
};

// One core's pages, which are compressed in chunks.
struct core_data {
    struct page_encoder encoder;
    struct buffer chunks; // not yet written
    struct spill earlier_chunks;
    uint32_t chunk_count;
    uint64_t offset, size; // in the file
};

struct dat_writer {
    FILE *stream;
    uint64_t size;
    const struct trace_facts *facts;
    struct dat_description made_up; // empty where the pages are a kernel's
    size_t page_size;
    struct own_writer *own; // NULL once the pages have begun
    struct buffer options, section_names;
    struct buffer buffer_options; // they go last, since readers want the count of cores first
    uint64_t first_options_field, buffer_section;
    ARRAY(struct core_data) cores;
    struct core_data *open_core;
    bool spills, failed;
    const char *buffer_name; // of the one being written; the top buffer's is empty
    uint32_t core_count;     // of the buffers that have ended
    struct command_lines *command_lines;
    struct map names, priorities; // of threads, by tid
};

static void put(struct dat_writer *writer, const void *bytes, size_t size)
{
    if (size)
        fwrite(bytes, 1, size, writer->stream);
    writer->size += size;
}

static void patch(struct dat_writer *writer, uint64_t offset, const void *bytes, size_t size)
{
    // Where seeking fails, it is because the flush before it did, and that shows in ferror.
    if (fseeko(writer->stream, offset, SEEK_SET) == 0)
        fwrite(bytes, 1, size, writer->stream);
    fseeko(writer->stream, writer->size, SEEK_SET);
}

static void add_packed(struct buffer *out, const void *plain, size_t size)
{
    AUTO_BUFFER struct buffer packed = {0};
    pack_block(CODEC_ZSTD, plain, size, &packed);
    buffer_u32(out, packed.size);
    buffer_u32(out, size);
    buffer_add(out, packed.bytes, packed.size);
}

static uint32_t name_section(struct dat_writer *writer, const char *name)
{
    struct buffer *names = &writer->section_names;
    for (size_t at = 0; at < names->size; at += strlen(names->bytes + at) + 1)
        if (strcmp(names->bytes + at, name) == 0)
            return at;
    buffer_add(names, name, strlen(name) + 1);
    return names->size - strlen(name) - 1;
}

static uint64_t put_section_header(struct dat_writer *writer, enum dat_id id, const char *name,
                                   uint16_t flags, uint64_t size)
{
    AUTO_BUFFER struct buffer header = {0};
    buffer_u16(&header, id);
    buffer_u16(&header, flags);
    buffer_u32(&header, name_section(writer, name));
    buffer_u64(&header, size);
    put(writer, header.bytes, header.size);
    return writer->size - header.size;
}

// Empties `content`, and gives the section's place.
static uint64_t put_section(struct dat_writer *writer, enum dat_id id, const char *name,
                            struct buffer *content)
{
    AUTO_BUFFER struct buffer packed = {0};
    add_packed(&packed, content->bytes, content->size);
    uint64_t offset = put_section_header(writer, id, name, DAT_SECTION_COMPRESSED, packed.size);
    put(writer, packed.bytes, packed.size);
    buffer_clear(content);
    return offset;
}

static void add_option(struct buffer *options, enum dat_id id, const void *bytes, size_t size)
{
    buffer_u16(options, id);
    buffer_u32(options, size);
    buffer_add(options, bytes, size);
}

static void put_listed_section(struct dat_writer *writer, enum dat_id id, const char *name,
                               struct buffer *content)
{
    uint64_t offset = put_section(writer, id, name, content);
    add_option(&writer->options, id, &offset, sizeof offset);
}

// Even an empty one is written, since `trace-cmd convert` needs it.
static void put_text_section(struct dat_writer *writer, enum dat_id id, const char *name, const char *text)
{
    AUTO_BUFFER struct buffer bytes = {0};
    size_t size = text ? strlen(text) : 0;
    if (id == DAT_CMDLINES)
        buffer_u64(&bytes, size);
    else
        buffer_u32(&bytes, size);
    buffer_add(&bytes, text ?: "", size);
    put_listed_section(writer, id, name, &bytes);
}

static void put_start(struct dat_writer *writer, const struct dat_description *description)
{
    AUTO_BUFFER struct buffer bytes = {0};
    buffer_add(&bytes, TRACING_MAGIC "7", sizeof TRACING_MAGIC "7");
    buffer_u8(&bytes, HOST_IS_BIG_ENDIAN);
    buffer_u8(&bytes, sizeof(long));
    buffer_u32(&bytes, description->page_size);
    buffer_add(&bytes, "zstd\0" ZSTD_VERSION_STRING, sizeof "zstd\0" ZSTD_VERSION_STRING);
    writer->first_options_field = bytes.size;
    buffer_u64(&bytes, 0);
    put(writer, bytes.bytes, bytes.size);

    buffer_clear(&bytes);
    dat_description_write_headers(description, &bytes);
    put_listed_section(writer, DAT_HEADER_INFO, "headers", &bytes);
    buffer_u32(&bytes, 0);
    put_listed_section(writer, DAT_FTRACE_EVENTS, "ftrace events", &bytes);
    dat_description_write_formats(description, &bytes);
    put_listed_section(writer, DAT_EVENT_FORMATS, "events format", &bytes);
    put_text_section(writer, DAT_KALLSYMS, "kallsyms", description->kallsyms);
    put_text_section(writer, DAT_PRINTK, "printk", description->printk_formats);
}

static struct dat_writer *start(FILE *stream, const struct trace_facts *facts,
                                const struct dat_description *kernel, const struct dat_description *more)
{
    struct dat_writer *writer = allocate(1, sizeof *writer);
    *writer = (struct dat_writer){
        .stream = stream, .facts = facts, .own = own_writer_new(facts), .buffer_name = ""};
    if (!kernel) {
        page_encoder_describe(&writer->made_up);
        array_each (format, &more->formats)
            dat_description_add_format(&writer->made_up, format->system, format->text);
        kernel = &writer->made_up;
    }
    writer->page_size = kernel->page_size;
    writer->command_lines = command_lines_new(kernel);
    put_start(writer, kernel);
    return writer;
}

struct dat_writer *dat_writer_start(FILE *stream, const struct trace_facts *facts,
                                    const struct dat_description *kernel)
{
    return start(stream, facts, kernel, &(struct dat_description){0});
}

struct dat_writer *dat_writer_start_made_up(FILE *stream, const struct trace_facts *facts,
                                            const struct dat_description *more)
{
    return start(stream, facts, NULL, more);
}

static struct core_data *core_data_of(struct dat_writer *writer, unsigned core)
{
    if (core >= writer->cores.count)
        array_extend(&writer->cores, core + 1 - writer->cores.count);
    return &writer->cores.items[core];
}

static void pack_pages(struct core_data *data, size_t least_bytes)
{
    struct buffer *pages = &data->encoder.pages;
    if (!pages->size || pages->size < least_bytes)
        return;
    add_packed(&data->chunks, pages->bytes, pages->size);
    data->chunk_count++;
    buffer_clear(pages);
}

static void put_own_section(struct dat_writer *writer)
{
    AUTO_BUFFER struct buffer content = {0};
    own_writer_take_section(writer->own, &content);
    put_section(writer, DAT_OWN, "ccviz", &content);
}

// The kernel's events always have names, so one that is missing is the thread's latest.
static string_id name_of(struct dat_writer *writer, int32_t tid, string_id told)
{
    if (told != NO_STRING)
        map_put(&writer->names, tid, told);
    string_id name = map_get(&writer->names, tid);
    return name == MAP_ABSENT ? NO_STRING : name;
}

static uint8_t priority_known(struct dat_writer *writer, int32_t tid, uint8_t told)
{
    if (told)
        map_put(&writer->priorities, tid, told);
    uint32_t priority = map_get(&writer->priorities, tid);
    return priority == MAP_ABSENT ? PRIORITY_UNKNOWN : priority;
}

static bool encode(struct dat_writer *writer, struct event event)
{
    if (event.kind == EVENT_FORK)
        map_put(&writer->names, event.tid, name_of(writer, event.other_tid, NO_STRING));
    bool is_hearsay = event.kind == EVENT_PROCESS && name_of(writer, event.tid, NO_STRING);
    if (event_traits[event.kind].names_thread && event.tid > 0 && !is_hearsay)
        event.name = name_of(writer, event.tid, event.name);
    if (event.core == NO_CORE)
        return false;
    if (event.kind == EVENT_SWITCH) {
        event.priority = priority_known(writer, event.tid, event.priority);
        event.other_priority = priority_known(writer, event.other_tid, event.other_priority);
    } else if (event.kind == EVENT_WAKE || event.kind == EVENT_MIGRATE || event.kind == EVENT_EXIT) {
        event.priority = priority_known(writer, event.tid, PRIORITY_UNKNOWN);
    }
    if (event.kind == EVENT_SWITCH && event.other_tid > 0)
        event.other_name = name_of(writer, event.other_tid, event.other_name);
    if (event.kind == EVENT_SWITCH && writer->facts->targets_only) { // the pages call everyone else idle
        event.tid = MAX(event.tid, TID_IDLE);
        event.other_tid = MAX(event.other_tid, TID_IDLE);
    }
    struct core_data *data = core_data_of(writer, event.core);
    bool encoded = page_encoder_add(&data->encoder, &event, &writer->facts->strings);
    pack_pages(data, CHUNK_BYTES);
    if (writer->spills && data->chunks.size) {
        spill_add(&data->earlier_chunks, data->chunks.bytes, data->chunks.size);
        buffer_clear(&data->chunks);
    }
    return encoded;
}

void dat_writer_add_event(struct dat_writer *writer, const struct event *event)
{
    command_lines_take_event(writer->command_lines, event, &writer->facts->strings);
    if (writer->made_up.page_size && encode(writer, *event))
        return;
    own_writer_add(writer->own, event);
    if (own_writer_pending_events(writer->own) == EVENTS_PER_SECTION)
        put_own_section(writer);
}

static void begin_buffer_section(struct dat_writer *writer)
{
    AUTO_FREE char *name = string_format("buffer flyrecord %s", writer->buffer_name);
    writer->buffer_section = put_section_header(writer, DAT_BUFFER, name, DAT_SECTION_COMPRESSED, 0);
}

static void begin_pages(struct dat_writer *writer)
{
    if (!writer->own)
        return;
    array_each (data, &writer->cores)
        if (data->encoder.loss.kind == EVENT_LOST)
            own_writer_add(writer->own, &data->encoder.loss);
    own_writer_add_facts(writer->own);
    put_own_section(writer);
    own_writer_free(STEAL(writer->own));
    begin_buffer_section(writer);
}

void dat_writer_spill(struct dat_writer *writer)
{
    writer->spills = true;
}

static void put_piece(void *writer, const void *bytes, size_t size)
{
    put(writer, bytes, size);
}

static void put_chunks(struct dat_writer *writer, struct core_data *data)
{
    if (data->chunk_count && !data->offset) {
        data->offset = writer->size;
        put(writer, &data->chunk_count, sizeof data->chunk_count);
    }
    uint64_t before = writer->size;
    writer->failed |= !spill_replay(&data->earlier_chunks, 1, put_piece, writer);
    spill_free(&data->earlier_chunks);
    put(writer, data->chunks.bytes, data->chunks.size);
    data->size += writer->size - before; // readers expect it to leave out the count
    buffer_clear(&data->chunks);
}

static void end_core(struct dat_writer *writer, struct core_data *data)
{
    page_encoder_end_page(&data->encoder);
    pack_pages(data, 0);
    put_chunks(writer, data);
    if (data->offset)
        patch(writer, data->offset, &data->chunk_count, sizeof data->chunk_count);
    page_encoder_free(&data->encoder);
    buffer_free(&data->chunks);
}

void dat_writer_add_pages(struct dat_writer *writer, unsigned core, const void *pages, size_t size)
{
    begin_pages(writer);
    if (writer->open_core && writer->open_core - writer->cores.items != core)
        end_core(writer, writer->open_core);
    struct core_data *data = writer->open_core = core_data_of(writer, core);
    for (size_t at = 0; at < size; at += writer->page_size) {
        if (!*writer->buffer_name)
            command_lines_take_page(writer->command_lines, (const uint8_t *)pages + at);
        buffer_add(&data->encoder.pages, (const char *)pages + at, writer->page_size);
        pack_pages(data, CHUNK_BYTES);
    }
    put_chunks(writer, data);
}

static void end_pages(struct dat_writer *writer)
{
    begin_pages(writer);
    uint32_t cores_with_data = 0;
    AUTO_BUFFER struct buffer table = {0}, option = {0};
    array_each (data, &writer->cores) {
        if (!writer->open_core || data == writer->open_core)
            end_core(writer, data);
        if (!data->offset)
            continue;
        cores_with_data++;
        buffer_u32(&table, data - writer->cores.items);
        buffer_u64(&table, data->offset);
        buffer_u64(&table, data->size);
    }
    uint64_t size = writer->size - writer->buffer_section - SECTION_HEADER_BYTES;
    patch(writer, writer->buffer_section + SECTION_HEADER_BYTES - sizeof size, &size, sizeof size);

    buffer_u64(&option, writer->buffer_section);
    buffer_add(&option, writer->buffer_name, strlen(writer->buffer_name) + 1);
    buffer_add(&option, "mono", sizeof "mono");
    buffer_u32(&option, writer->page_size);
    buffer_u32(&option, cores_with_data);
    buffer_add(&option, buffer_string(&table), table.size);
    add_option(&writer->buffer_options, DAT_BUFFER, option.bytes, option.size);
    writer->core_count = MAX(writer->core_count, writer->cores.count);
    writer->cores.count = 0;
    writer->open_core = NULL;
}

void dat_writer_begin_buffer(struct dat_writer *writer, const char *name)
{
    end_pages(writer);
    writer->buffer_name = name;
    begin_buffer_section(writer);
}

static void describe_machine(struct dat_writer *writer)
{
    const struct trace_facts *facts = writer->facts;
    uint32_t core_count = MAX(MAX(writer->core_count, facts->counted_cores), 1);
    core_set_each (core, &facts->online)
        core_count = MAX(core_count, core + 1);
    add_option(&writer->options, DAT_CPUCOUNT, &core_count, sizeof core_count);
    add_option(&writer->options, DAT_TRACECLOCK, "[mono]", sizeof "[mono]");
    add_option(&writer->options, DAT_VERSION, "ccviz " CCVIZ_VERSION, sizeof "ccviz " CCVIZ_VERSION);
}

uint64_t dat_writer_finish(struct dat_writer *writer)
{
    end_pages(writer);
    AUTO_BUFFER struct buffer command_lines = {0};
    command_lines_write(writer->command_lines, &command_lines);
    put_text_section(writer, DAT_CMDLINES, "command lines", buffer_string(&command_lines));
    describe_machine(writer);
    buffer_add(&writer->options, writer->buffer_options.bytes, writer->buffer_options.size);
    add_option(&writer->options, DAT_DONE, &(uint64_t){0}, sizeof(uint64_t));
    uint64_t options = put_section_header(writer, DAT_DONE, "options", 0, writer->options.size);
    put(writer, writer->options.bytes, writer->options.size);
    name_section(writer, "strings");
    AUTO_BUFFER struct buffer names = {0};
    buffer_add(&names, writer->section_names.bytes, writer->section_names.size);
    put_section(writer, DAT_STRINGS, "strings", &names);
    patch(writer, writer->first_options_field, &options, sizeof options);

    uint64_t size = writer->failed ? 0 : writer->size;
    dat_description_free(&writer->made_up);
    command_lines_free(writer->command_lines);
    buffer_free(&writer->options);
    buffer_free(&writer->buffer_options);
    buffer_free(&writer->section_names);
    array_free(&writer->cores);
    map_free(&writer->names);
    map_free(&writer->priorities);
    free(writer);
    return size;
}
