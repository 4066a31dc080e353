// Writes a simulated server as `perf sched record` would, and prints what each thread did.
// usage: perf_sched CORES THREADS EVENTS FILE
#include "base/text.h"
#include "bench/generate/counts.h"
#include "bench/generate/perf_file.h"
#include "formats/dat/page_encoder.h"
#include "formats/ftrace/page.h"
#include "formats/ftrace/tracing_data.h"

enum {
    ROUND_EVENTS_PER_CORE = 8192, // about a megabyte
    COMMON_PID_OFFSET = 4,
};

static void describe(struct perf_file *file, const struct dat_description *description,
                     struct buffer *tracing_data)
{
    array_each (format, &description->formats)
        if (starts_with(format->text, "name: sched_switch\n") ||
            starts_with(format->text, "name: sched_waking\n") ||
            starts_with(format->text, "name: sched_migrate_task\n"))
            perf_file_add_event(file, PERF_TYPE_TRACEPOINT,
                                strtoul(strstr(format->text, "ID: ") + strlen("ID: "), NULL, 10),
                                PERF_SAMPLE_RAW);
    buffer_add(tracing_data, TRACING_MAGIC "0.6", sizeof TRACING_MAGIC "0.6");
    buffer_u8(tracing_data, HOST_IS_BIG_ENDIAN);
    buffer_u8(tracing_data, sizeof(long));
    buffer_u32(tracing_data, description->page_size);
    dat_description_write_headers(description, tracing_data);
    buffer_u32(tracing_data, 0); // ftrace's own formats
    dat_description_write_formats(description, tracing_data);
    buffer_fill(tracing_data, 0, 4 + 4 + 8); // symbols, printk formats, names
}

// perf's samples hold the same records as the ring buffer's pages.
static void add_page(struct perf_file *file, struct page page, unsigned core)
{
    AUTO_BUFFER struct buffer raw = {0};
    size_t size;
    for (const uint8_t *record; (record = page_next(&page, &size)); buffer_clear(&raw)) {
        size_t attr = 0, padding = (size + sizeof(uint32_t)) % sizeof(uint64_t);
        while (file->attrs[attr].config != load_uint(record, sizeof(uint16_t), false))
            attr++;
        buffer_u32(&raw, size + padding);
        buffer_add(&raw, record, size);
        buffer_fill(&raw, 0, padding);
        uint32_t tid = load_uint(record + COMMON_PID_OFFSET, sizeof tid, false);
        perf_file_add_sample(file, (struct sample_origin){attr + 1, 0, tid, tid, page.time, core, 1}, &raw);
    }
}

static void end_round(struct perf_file *file, struct page_encoder *encoders, size_t cores,
                      const struct page_layout *layout)
{
    for (size_t core = 0; core < cores; core++) {
        struct buffer *pages = &encoders[core].pages;
        page_encoder_end_page(&encoders[core]);
        for (size_t at = 0; at < pages->size; at += layout->size)
            add_page(file, page_open(layout, (uint8_t *)pages->bytes + at, layout->size), core);
        buffer_clear(pages);
    }
    perf_file_end_round(file);
}

int main(int count, char **words)
{
    struct perf_file file = {count == 5 ? fopen(words[4], "w") : NULL};
    if (!file.stream) {
        fputs("usage: perf_sched CORES THREADS EVENTS FILE\n", stderr);
        return EXIT_FAILURE;
    }
    AUTO(simulation_free) struct simulation simulation;
    simulation_start(&simulation, strtoul(words[1], NULL, 10), strtoul(words[2], NULL, 10));
    AUTO(dat_description_free) struct dat_description description = {0};
    AUTO_BUFFER struct buffer tracing_data = {0};
    page_encoder_describe(&description);
    describe(&file, &description, &tracing_data);
    array_each (thread, &simulation.threads)
        if (thread->tid)
            perf_file_name_thread(&file, thread->tid, thread->tid,
                                  strings_text(&simulation.strings, thread->name));

    size_t cores = simulation.cores.count;
    struct page_layout layout = {description.page_size, dat_description_commit_size(&description)};
    AUTO_FREE struct page_encoder *encoders = allocate(cores, sizeof *encoders);
    for (uint64_t left = strtoull(words[3], NULL, 10); left--;) {
        struct event event = simulation_next(&simulation);
        page_encoder_add(&encoders[event.core], &event, &simulation.strings);
        if (left % (cores * ROUND_EVENTS_PER_CORE) == 0)
            end_round(&file, encoders, cores, &layout);
    }
    for (size_t core = 0; core < cores; core++)
        page_encoder_free(&encoders[core]);
    perf_file_finish(&file, cores, &tracing_data);
    print_counts(&simulation);
    return EXIT_SUCCESS;
}
