// Writes a simulated server as a plain trace.dat, version 6, and prints what each thread did:
// its tid, cross-core switches, total switches and migrations.
// usage: dat CORES THREADS EVENTS FILE
#include "base/file.h"
#include "bench/generate/counts.h"
#include "formats/dat/page_encoder.h"
#include "formats/ftrace/tracing_data.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

struct core_pages {
    struct page_encoder encoder;
    uint64_t offset, size;
};

static void put_pages(struct core_pages *core, int file)
{
    struct buffer *pages = &core->encoder.pages;
    if (file >= 0 &&
        pwrite(file, pages->bytes, pages->size, core->offset + core->size) != (ssize_t)pages->size) {
        perror("cannot write the trace");
        exit(EXIT_FAILURE);
    }
    core->size += pages->size;
    buffer_clear(pages);
}

// With no file it only measures each core's pages.
static void simulate(struct simulation *simulation, uint64_t events, struct core_pages *cores, int file)
{
    for (size_t i = 0; i < simulation->cores.count; i++)
        cores[i].size = 0;
    while (events--) {
        struct event event = simulation_next(simulation);
        page_encoder_add(&cores[event.core].encoder, &event, &simulation->strings);
        if (cores[event.core].encoder.pages.size >= 1 << 20)
            put_pages(&cores[event.core], file);
    }
    for (size_t i = 0; i < simulation->cores.count; i++) {
        page_encoder_end_page(&cores[i].encoder);
        put_pages(&cores[i], file);
        page_encoder_free(&cores[i].encoder);
        cores[i].encoder = (struct page_encoder){0};
    }
}

static void lay_out(struct core_pages *cores, unsigned count, struct buffer *header)
{
    AUTO(dat_description_free) struct dat_description description = {0};
    page_encoder_describe(&description);
    buffer_add(header, TRACING_MAGIC "6", sizeof TRACING_MAGIC "6");
    buffer_u8(header, HOST_IS_BIG_ENDIAN);
    buffer_u8(header, sizeof(long));
    buffer_u32(header, description.page_size);
    dat_description_write_headers(&description, header);
    buffer_u32(header, 0); // ftrace's own formats
    dat_description_write_formats(&description, header);
    buffer_fill(header, 0, 4 + 4 + 8); // symbols, printk formats, names
    buffer_u32(header, count);
    buffer_add(header, "flyrecord", sizeof "flyrecord");
    uint64_t offset =
        (header->size + 16 * count) / description.page_size * description.page_size + description.page_size;
    for (unsigned i = 0; i < count; offset += cores[i++].size) {
        buffer_u64(header, cores[i].offset = offset);
        buffer_u64(header, cores[i].size);
    }
}

int main(int count, char **words)
{
    AUTO_CLOSE int file = count == 5 ? open(words[4], O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    if (file < 0) {
        fputs("usage: dat CORES THREADS EVENTS FILE\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned core_count = strtoul(words[1], NULL, 10), threads = strtoul(words[2], NULL, 10);
    uint64_t events = strtoull(words[3], NULL, 10);
    AUTO_FREE struct core_pages *cores = allocate(core_count, sizeof *cores);
    AUTO(simulation_free) struct simulation rehearsal, simulation;
    simulation_start(&rehearsal, core_count, threads);
    simulation_start(&simulation, core_count, threads);
    AUTO_BUFFER struct buffer header = {0};
    simulate(&rehearsal, events, cores, -1);
    lay_out(cores, core_count, &header);
    simulate(&simulation, events, cores, file);
    print_counts(&simulation);
    return write_fully(file, header.bytes, header.size) ? EXIT_SUCCESS : EXIT_FAILURE;
}
