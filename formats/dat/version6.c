// The headers of a version 6 trace.dat, which follow one another.
#include "formats/dat/ids.h"
#include "formats/dat/versions.h"

#define TAKE_LABEL(in, label) cursor_match(in, label, sizeof(label))

// The kernel lists its clocks, with the one in use in brackets.
static char *chosen_clock(struct cursor list)
{
    AUTO_FREE char *text = string_copy_part((const char *)list.at, cursor_left(&list));
    const char *open = strchr(text, '[');
    return open ? string_copy_part(open + 1, strcspn(open + 1, "]")) : NULL;
}

static struct ccviz_error *read_core_table(struct dat_file *file, struct cursor *in, const char *name,
                                           uint32_t cores)
{
    struct dat_buffer *buffer;
    TRY(dat_add_buffer(file, name, &buffer));
    if (TAKE_LABEL(in, "latency  "))
        return error_new("it holds a latency tracer's text, not events; `trace-cmd report` prints it, and "
                         "ccviz reads that");
    bool labelled = TAKE_LABEL(in, "flyrecord");
    cursor_skip(in, labelled ? 0 : sizeof "flyrecord");
    for (uint32_t core = 0; labelled && core < cores && !in->overran; core++) {
        uint64_t offset = cursor_u64(in), size = cursor_u64(in);
        TRY(dat_add_extent(buffer, (struct extent){core, offset, size}));
    }
    TRY(cursor_check(in, "its table of cores"));
    if (!labelled)
        return error_new("its table of cores is damaged, at byte %zu; copy or record it again",
                         cursor_position(in));
    return NULL;
}

struct ccviz_error *dat_read_version_6(struct dat_file *file, struct cursor *in)
{
    TRY(tracing_data_read_headers(&file->tracing, in));
    TRY(tracing_data_read_ftrace_formats(&file->tracing, in));
    TRY(tracing_data_read_event_formats(&file->tracing, in));
    cursor_skip(in, cursor_u32(in)); // kernel symbols
    file->printk_offset = cursor_position(in);
    cursor_skip(in, cursor_u32(in));
    cursor_skip(in, cursor_u64(in)); // some threads' names, which the events give too
    uint32_t cores = file->facts->counted_cores = cursor_u32(in);
    TRY(cursor_check(in, "its headers"));

    bool names_clocks = false;
    AUTO_ARRAY ARRAY(struct cursor) instances = {0};
    if (TAKE_LABEL(in, "options  ")) {
        for (unsigned id; (id = cursor_u16(in)) != DAT_DONE;) {
            struct cursor option = cursor_take(in, cursor_u32(in));
            names_clocks |= id == DAT_TRACECLOCK;
            if (id == DAT_BUFFER)
                array_push(&instances, option);
            TRY(dat_take_option(file, id, &option));
        }
        TRY(cursor_check(in, "its options"));
    }
    TRY(read_core_table(file, in, "", cores));
    if (names_clocks)
        array_last(&file->buffers)->clock = chosen_clock(cursor_take(in, cursor_u64(in)));
    array_each (option, &instances) {
        struct cursor table = cursor_at(in, cursor_u64(option));
        TRY(read_core_table(file, &table, cursor_string(option), cores));
        if (names_clocks)
            array_last(&file->buffers)->clock = chosen_clock(cursor_take(&table, cursor_u64(&table)));
    }
    return NULL;
}
