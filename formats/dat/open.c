// Opens a trace.dat of either version.
#include "formats/dat/open.h"

#include "formats/dat/versions.h"

static int compare_extents(const void *a, const void *b)
{
    return COMPARE(((const struct extent *)a)->core, ((const struct extent *)b)->core);
}

// Otherwise a small file could have the same pages read thousands of times.
static struct ccviz_error *check_extents(struct dat_file *file)
{
    uint64_t size = file->input->size, claimed = 0;
    array_each (buffer, &file->buffers) {
        array_sort(&buffer->extents, compare_extents);
        array_each (extent, &buffer->extents)
            claimed += MIN(extent->size, size - MIN(extent->offset, size));
    }
    if (claimed > size)
        return error_new("its table of cores is damaged: their pages overlap; copy or record it again");
    if (file->facts->counted_cores > MAX_CORES)
        return error_new("it counts %u cores, beyond ccviz's limit of %d, so it is probably damaged; copy or "
                         "record it again",
                         file->facts->counted_cores, MAX_CORES);
    return NULL;
}

struct ccviz_error *dat_file_open(struct dat_file *file, const struct input *input, struct trace_facts *facts)
{
    *file = (struct dat_file){input, facts, .own = own_reader_new(facts)};
    struct cursor in = cursor_over(input->bytes, input->size, false);
    TRY(tracing_data_read_start(&file->tracing, &in));
    file->whole = in;
    const char *version = file->tracing.version;
    if (strcmp(version, "6") != 0 && strcmp(version, "7") != 0)
        return error_new("it is a trace.dat of version '%.20s', and ccviz reads 6 and 7; try `trace-cmd "
                         "convert --file-version 7`",
                         version);
    TRY(*version == '6' ? dat_read_version_6(file, &in) : dat_read_version_7(file, &in));
    AUTO_FREE char *format = string_format("trace.dat version %s%s%s", version, file->codec ? ", " : "",
                                           file->codec ? codec_names[file->codec] : "");
    facts->format = strings_intern(&facts->strings, format);
    return check_extents(file);
}
