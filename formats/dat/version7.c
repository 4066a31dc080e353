// The headers of a version 7 trace.dat: sections, which a chain of options points to.
#include "formats/dat/ids.h"
#include "formats/dat/versions.h"

enum {
    MOST_OPTION_SECTIONS = 1024,
    FIRST_PRIVATE_ID = 0x8000,
};

struct section {
    unsigned id;
    bool compressed;
    struct cursor body;
};

static struct ccviz_error *read_section_header(struct cursor *in, struct section *section)
{
    section->id = cursor_u16(in);
    section->compressed = cursor_u16(in) & DAT_SECTION_COMPRESSED;
    cursor_skip(in, sizeof(uint32_t)); // its description, which nothing shows
    section->body = cursor_take(in, cursor_u64(in));
    return cursor_check(in, "a section");
}

// Afterwards the body is plain. It may then lie in `storage`.
static struct ccviz_error *unpack_section(struct dat_file *file, struct section *section,
                                          struct buffer *storage)
{
    if (!section->compressed)
        return NULL;
    uint32_t packed_size = cursor_u32(&section->body), plain_size = cursor_u32(&section->body);
    const uint8_t *packed = cursor_bytes(&section->body, packed_size);
    TRY(cursor_check(&section->body, "a compressed section"));
    if (!file->codec)
        return error_new(
            "a section is compressed, though its header names no method; copy or record it again");
    TRY(expansion_check(file->input->size, file->unpacked_bytes += plain_size));
    AUTO_UNPACKER struct unpacker unpacker = {file->codec};
    TRY(unpack_block(&unpacker, packed, packed_size, plain_size, storage));
    section->body = cursor_over(storage->bytes, storage->size, file->whole.swapped);
    return NULL;
}

static struct ccviz_error *open_section(struct dat_file *file, uint64_t offset, unsigned id,
                                        struct buffer *storage, struct cursor *body)
{
    struct cursor in = cursor_at(&file->whole, offset);
    struct section section;
    TRY(read_section_header(&in, &section));
    if (section.id != id)
        return error_new(
            "the section at byte %zu is not the one that points there expects; copy or record it again",
            (size_t)offset);
    TRY(unpack_section(file, &section, storage));
    *body = section.body;
    return NULL;
}

static struct ccviz_error *take_buffer(struct dat_file *file, struct cursor *option)
{
    struct cursor header = cursor_at(&file->whole, cursor_u64(option));
    struct dat_buffer *buffer;
    TRY(dat_add_buffer(file, cursor_string(option), &buffer));
    cursor_skip(&header,
                sizeof(uint16_t)); // only the flags count, since a cut file may still hold some pages
    buffer->compressed = cursor_u16(&header) & DAT_SECTION_COMPRESSED && file->codec;
    buffer->clock = string_copy(cursor_string(option));
    buffer->page_size = cursor_u32(option);
    for (uint32_t cores = cursor_u32(option); cores && !option->overran; cores--) {
        struct extent extent = {.core = cursor_u32(option)};
        extent.offset = cursor_u64(option);
        extent.size = cursor_u64(option);
        TRY(dat_add_extent(buffer, extent));
    }
    TRY(cursor_check(option, "its table of cores"));
    return tracing_data_check_page_size(buffer->page_size);
}

static const struct described_part {
    unsigned id;
    struct ccviz_error *(*read)(struct tracing_data *data, struct cursor *in);
} described_parts[] = {
    {DAT_HEADER_INFO, tracing_data_read_headers},
    {DAT_FTRACE_EVENTS, tracing_data_read_ftrace_formats},
    {DAT_EVENT_FORMATS, tracing_data_read_event_formats},
};

struct chain {
    uint64_t next_offset;
    uint64_t part_offsets[COUNT_OF(described_parts)];
};

static struct ccviz_error *read_options(struct dat_file *file, struct chain *chain)
{
    AUTO_BUFFER struct buffer storage = {0};
    struct cursor in = {0};
    TRY(open_section(file, chain->next_offset, DAT_DONE, &storage, &in));
    for (;;) {
        unsigned id = cursor_u16(&in);
        struct cursor option = cursor_take(&in, cursor_u32(&in));
        TRY(cursor_check(&in, "its options"));
        if (id == DAT_DONE) {
            chain->next_offset = cursor_u64(&option);
            return NULL;
        }
        for (size_t i = 0; i < COUNT_OF(described_parts); i++)
            if (described_parts[i].id == id)
                chain->part_offsets[i] = cursor_u64(&option);
        if (id == DAT_PRINTK)
            file->printk_offset = cursor_u64(&option);
        TRY(id == DAT_BUFFER ? take_buffer(file, &option) : dat_take_option(file, id, &option));
    }
}

// A section whose size has been counted already.
static struct cursor section_again(void *context, uint64_t offset, struct buffer *storage)
{
    struct dat_file *file = context;
    uint64_t unpacked_bytes = file->unpacked_bytes;
    struct cursor body = cursor_over(NULL, 0, false);
    file->unpacked_bytes = 0;
    ccviz_error_free(open_section(file, offset, DAT_OWN, storage, &body));
    file->unpacked_bytes = unpacked_bytes;
    input_release(file->input, file->input->bytes, offset);
    return body;
}

// No option points to ccviz's own sections, so they are found by walking all of them.
static struct ccviz_error *read_own_sections(struct dat_file *file, struct cursor in)
{
    while (cursor_left(&in)) {
        AUTO_BUFFER struct buffer storage = {0};
        struct section section;
        size_t offset = cursor_position(&in);
        TRY(read_section_header(&in, &section));
        if (section.id < FIRST_PRIVATE_ID)
            continue;
        TRY(unpack_section(file, &section, &storage));
        TRY(own_reader_take_section_from(file->own, section.id, section.body,
                                         (struct section_source){section_again, file, offset}));
        input_release(file->input, file->input->bytes, offset);
    }
    return NULL;
}

static struct ccviz_error *read_codec(struct dat_file *file, struct cursor *in)
{
    const char *name = cursor_string(in);
    cursor_string(in); // its version
    TRY(cursor_check(in, "its header"));
    for (file->codec = CODEC_NONE; file->codec <= CODEC_ZLIB; file->codec++)
        if (strcmp(name, codec_names[file->codec]) == 0)
            return NULL;
    return error_new("it is compressed with '%.20s', which ccviz does not know; try `trace-cmd convert "
                     "--compression zstd`",
                     name);
}

struct ccviz_error *dat_read_version_7(struct dat_file *file, struct cursor *in)
{
    TRY(read_codec(file, in));
    struct chain chain = {cursor_u64(in)};
    TRY(cursor_check(in, "its header"));
    if (!chain.next_offset)
        return error_new("it was never finished: its recorder was stopped while writing; record it again");
    for (int count = 0; chain.next_offset; count++) {
        if (count == MOST_OPTION_SECTIONS)
            return error_new(
                "its options lead in a circle, or past the limit of %d sections; copy or record it again",
                MOST_OPTION_SECTIONS);
        TRY(read_options(file, &chain));
    }
    for (size_t i = 0; i < COUNT_OF(described_parts); i++) {
        AUTO_BUFFER struct buffer storage = {0};
        struct cursor body = {0};
        if (!chain.part_offsets[i])
            continue;
        TRY(open_section(file, chain.part_offsets[i], described_parts[i].id, &storage, &body));
        TRY(described_parts[i].read(&file->tracing, &body));
    }
    AUTO_ERROR struct ccviz_error *error = read_own_sections(file, *in);
    file->sections_are_whole = !error;
    if (error) {
        file->facts->partial = true;
        facts_warn(file->facts, "%s: not all of its sections could be read: %s", file->input->name,
                   error->message);
    }
    return NULL;
}

struct cursor dat_printk_formats(struct dat_file *file, struct buffer *storage)
{
    struct cursor in = cursor_at(&file->whole, file->printk_offset);
    AUTO_ERROR struct ccviz_error *error =
        file->printk_offset && *file->tracing.version == '7'
            ? open_section(file, file->printk_offset, DAT_PRINTK, storage, &in)
            : NULL;
    return cursor_take(&in, error || !file->printk_offset ? 0 : cursor_u32(&in));
}
