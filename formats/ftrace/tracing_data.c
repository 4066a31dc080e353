// The description of a kernel's events.
#include "formats/ftrace/tracing_data.h"

#include "formats/ftrace/event_format.h"

enum {
    SMALLEST_PAGE_BYTES = 32,
    LARGEST_PAGE_BYTES = 1 << 24,
};

struct ccviz_error *tracing_data_check_page_size(uint64_t page_size)
{
    if (page_size >= SMALLEST_PAGE_BYTES && page_size <= LARGEST_PAGE_BYTES)
        return NULL;
    return error_new("its header is damaged: no kernel has pages of %zu bytes; copy or record it again",
                     (size_t)page_size);
}

struct ccviz_error *tracing_data_read_start(struct tracing_data *data, struct cursor *in)
{
    if (!cursor_match(in, TRACING_MAGIC, strlen(TRACING_MAGIC)))
        return error_new("its description of the kernel's events is damaged; copy or record it again");
    data->version = cursor_string(in);
    in->swapped = (cursor_u8(in) != 0) != HOST_IS_BIG_ENDIAN;
    data->commit_size =
        cursor_u8(in) == 4 ? 4 : 8; // user space's long, until the page header tells the kernel's
    data->page_size = cursor_u32(in);
    TRY(cursor_check(in, "its header"));
    tracing_data_free(data);
    data->swapped = in->swapped;
    data->tracepoints = tracepoints_new(in->swapped);
    return tracing_data_check_page_size(data->page_size);
}

struct ccviz_error *tracing_data_read_headers(struct tracing_data *data, struct cursor *in)
{
    bool named = strcmp(cursor_string(in), "header_page") == 0;
    struct cursor page_header = cursor_take(in, cursor_u64(in));
    named &= strcmp(cursor_string(in), "header_event") == 0;
    cursor_skip(in, cursor_u64(in));
    TRY(cursor_check(in, "the description of its pages"));
    if (!named)
        return error_new("the description of its pages is damaged; copy or record it again");
    AUTO_FREE char *text = string_copy_part((const char *)page_header.at, cursor_left(&page_header));
    size_t commit_size = event_format_commit_size(text);
    if (commit_size)
        data->commit_size = commit_size == 4 ? 4 : 8;
    return NULL;
}

static struct ccviz_error *read_system(struct tracing_data *data, const char *system, struct cursor *in)
{
    for (uint32_t count = cursor_u32(in); count && !in->overran; count--) {
        struct cursor format = cursor_take(in, cursor_u64(in));
        if (in->overran)
            break;
        array_push(&data->formats, {string_copy_part(system, NAME_MAX),
                                    string_copy_part((const char *)format.at, cursor_left(&format))});
        TRY(tracepoints_add(data->tracepoints, (const char *)format.at, cursor_left(&format)));
    }
    return cursor_check(in, "the formats of its events");
}

struct ccviz_error *tracing_data_read_ftrace_formats(struct tracing_data *data, struct cursor *in)
{
    return read_system(data, "ftrace", in);
}

struct ccviz_error *tracing_data_read_event_formats(struct tracing_data *data, struct cursor *in)
{
    for (uint32_t systems = cursor_u32(in); systems && !in->overran; systems--)
        TRY(read_system(data, cursor_string(in), in));
    return cursor_check(in, "the formats of its events");
}

void tracing_data_free(struct tracing_data *data)
{
    tracepoints_free(STEAL(data->tracepoints));
    array_each (format, &data->formats) {
        free(format->system);
        free(format->text);
    }
    array_free(&data->formats);
}
