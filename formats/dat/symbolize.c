// Appends better names to a trace.dat.
#include "formats/dat/symbolize.h"

#include "base/output.h"
#include "formats/dat/ids.h"
#include "formats/dat/open.h"

#include <sys/stat.h>

enum {
    COPIED_AT_ONCE_BYTES = 16 << 20
};

static void make_section(const struct dat_file *file, const struct renaming *renaming, struct buffer *section)
{
    AUTO_BUFFER struct buffer content = {0}, packed = {0};
    struct own_definitions defined = own_reader_definitions(file->own);
    struct own_writer *writer = own_writer_after(file->facts, &defined);
    for (uint32_t i = 0; i < defined.stack_count; i++)
        if (renaming->stacks[defined.stacks[i]] != defined.stacks[i])
            own_writer_replace_stack(writer, i + 1, renaming->stacks[defined.stacks[i]]);
    own_writer_take_section(writer, &content);
    own_writer_free(writer);
    pack_block(CODEC_ZSTD, content.bytes, content.size, &packed);
    buffer_u16(section, DAT_OWN);
    buffer_u16(section, DAT_SECTION_COMPRESSED);
    buffer_u32(section, 0); // its description: the first of the file's strings
    buffer_u64(section, 2 * sizeof(uint32_t) + packed.size);
    buffer_u32(section, packed.size);
    buffer_u32(section, content.size);
    buffer_add(section, packed.bytes, packed.size);
}

static struct ccviz_error *write_with(const struct input *input, const struct buffer *section,
                                      const char *output_path)
{
    struct stat status;
    AUTO_OUTPUT struct output output = {0};
    TRY(output_open(&output, output_path,
                    stat(input->name, &status) == 0 ? status.st_mode & DEFFILEMODE : 0600));
    for (size_t at = 0; at < input->size; at += COPIED_AT_ONCE_BYTES) {
        size_t size = MIN(input->size - at, COPIED_AT_ONCE_BYTES);
        fwrite(input->bytes + at, 1, size, output.stream);
        input_release(input, input->bytes + at, size);
    }
    fwrite(section->bytes, 1, section->size, output.stream);
    TRY(input_check(input));
    return output_commit(&output);
}

static struct ccviz_error *open_trace(struct dat_file *file, const struct input *input,
                                      struct trace_facts *facts)
{
    if (input->size < strlen(TRACING_MAGIC) ||
        memcmp(input->bytes, TRACING_MAGIC, strlen(TRACING_MAGIC)) != 0)
        return error_new(
            "%s is not a trace.dat as `ccviz record` writes it. Unpack it if it is compressed; a "
            "perf.data is named each time that it is opened",
            input->name);
    AUTO_ERROR struct ccviz_error *error = dat_file_open(file, input, facts);
    if (error)
        return error_new("%s: %s", input->name, error->message);
    if (!facts->stacks.stacks.count)
        return error_new("%s has no stacks to name; `ccviz record` takes them", input->name);
    if (!file->sections_are_whole || file->codec != CODEC_ZSTD || file->whole.swapped)
        return error_new("%s is damaged, or from a machine of the other byte order; `ccviz export --to dat` "
                         "makes a copy that can be named",
                         input->name);
    return NULL;
}

struct ccviz_error *dat_symbolize(const char *path, const char *output_path, text_array places,
                                  struct symbolized *outcome)
{
    AUTO_INPUT struct input input = {0};
    TRY(input_open(&input, path));
    AUTO(dat_file_close) struct dat_file file = {0};
    TRY(open_trace(&file, &input, &outcome->facts));
    outcome->renaming = stacks_rename(&outcome->facts, places);
    for (size_t i = 0; i < outcome->renaming.module_count; i++)
        outcome->written |= outcome->renaming.modules[i].outcome == RENAMING_DONE;
    if (!outcome->written)
        return NULL;
    AUTO_BUFFER struct buffer section = {0};
    make_section(&file, &outcome->renaming, &section);
    return write_with(&input, &section, output_path);
}

void symbolized_free(struct symbolized *outcome)
{
    renaming_free(&outcome->renaming);
    facts_free(&outcome->facts);
}
