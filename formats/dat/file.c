// The parts of a trace.dat's headers that its two versions share.
#include "formats/dat/file.h"

#include "formats/dat/ids.h"

enum {
    MOST_BUFFERS = 64,
    DAT_CPUSTAT = 2,
};

struct ccviz_error *dat_add_buffer(struct dat_file *file, const char *name, struct dat_buffer **buffer)
{
    if (file->buffers.count == MOST_BUFFERS)
        return error_new(
            "it has more than %d instances, which is ccviz's limit; keep one with `trace-cmd split`",
            MOST_BUFFERS);
    *buffer = array_extend(&file->buffers, 1);
    **buffer = (struct dat_buffer){string_copy(name), .page_size = file->tracing.page_size};
    return NULL;
}

struct ccviz_error *dat_add_extent(struct dat_buffer *buffer, struct extent extent)
{
    if (extent.core >= MAX_CORES || buffer->extents.count == MAX_CORES)
        return error_new(
            "it names a core beyond ccviz's limit of %d, so it is probably damaged; copy or record it again",
            MAX_CORES);
    if (extent.size)
        array_push(&buffer->extents, extent);
    return NULL;
}

static uint64_t statistic(const char *text, const char *label)
{
    const char *line = strstr(text, label);
    return line ? (uint32_t)strtoull(line + strlen(label), NULL, 10) : 0;
}

static void take_uname(struct trace_facts *facts, char *uname) // "Linux host 6.1.0 x86_64"
{
    static const char *const labels[] = {NULL, "Host", NULL, "Architecture"};
    for (size_t i = 0; i < COUNT_OF(labels) && uname; i++) {
        const char *word = strsep(&uname, " ");
        if (labels[i])
            facts_detail(facts, labels[i], "%s", word);
        else if (i)
            facts->kernel = strings_intern(&facts->strings, word);
    }
}

struct ccviz_error *dat_take_option(struct dat_file *file, unsigned id, struct cursor *option)
{
    AUTO_FREE char *text = string_copy_part((const char *)option->at, cursor_left(option));
    switch (id) {
    case DAT_DATE:
        file->clock.offset_ns += strtoull(text, NULL, 0) * 1000;
        break;
    case DAT_OFFSET:
        file->clock.offset_ns += strtoull(text, NULL, 0);
        break;
    case DAT_TIME_SHIFT:
        dat_clock_read_shifts(&file->clock, option);
        break;
    case DAT_TSC2NSEC:
        file->clock.tsc_multiplier = cursor_u32(option);
        file->clock.tsc_shift = cursor_u32(option);
        break;
    case DAT_CPUCOUNT: // gpuvis gives this number to text of its own
        if (cursor_left(option) == sizeof(uint32_t))
            file->facts->counted_cores = cursor_u32(option);
        break;
    case DAT_CPUSTAT:
        file->dropped_events += statistic(text, "\ndropped events:") + statistic(text, "\ncommit overrun:");
        break;
    case DAT_UNAME:
        if (!file->facts->kernel)
            take_uname(file->facts, text);
        break;
    default:
        break;
    }
    return cursor_check(option, "an option");
}

void dat_file_close(struct dat_file *file)
{
    array_each (buffer, &file->buffers) {
        free(buffer->name);
        free(buffer->clock);
        array_free(&buffer->extents);
    }
    array_free(&file->buffers);
    dat_clock_free(&file->clock);
    tracing_data_free(&file->tracing);
    own_reader_free(STEAL(file->own));
}
