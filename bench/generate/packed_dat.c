// Writes a simulated server as a compressed trace.dat, version 7, and prints what each thread did.
// The file has one core's pages after another's, so the simulation runs once for each core.
// usage: packed_dat CORES THREADS EVENTS FILE
#include "bench/generate/counts.h"
#include "formats/dat/page_encoder.h"
#include "formats/dat/write.h"

enum {
    BATCH_BYTES = 1 << 20
};

static void write_core(struct dat_writer *writer, struct simulation *simulation, uint64_t events,
                       unsigned core)
{
    AUTO(page_encoder_free) struct page_encoder encoder = {0};
    while (events--) {
        struct event event = simulation_next(simulation);
        if (event.core == core)
            page_encoder_add(&encoder, &event, &simulation->strings);
        if (!events)
            page_encoder_end_page(&encoder);
        if (encoder.pages.size >= BATCH_BYTES || !events) {
            dat_writer_add_pages(writer, core, encoder.pages.bytes, encoder.pages.size);
            buffer_clear(&encoder.pages);
        }
    }
}

int main(int count, char **words)
{
    FILE *file = count == 5 ? fopen(words[4], "we") : NULL;
    if (!file) {
        fputs("usage: packed_dat CORES THREADS EVENTS FILE\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned cores = strtoul(words[1], NULL, 10), threads = strtoul(words[2], NULL, 10);
    AUTO(dat_description_free) struct dat_description description = {0};
    page_encoder_describe(&description);
    AUTO(facts_free) struct trace_facts facts = {0};
    struct dat_writer *writer = dat_writer_start(file, &facts, &description);
    for (unsigned core = 0; core < cores; core++) {
        AUTO(simulation_free) struct simulation simulation;
        simulation_start(&simulation, cores, threads);
        write_core(writer, &simulation, strtoull(words[3], NULL, 10), core);
        if (core + 1 == cores)
            print_counts(&simulation);
    }
    dat_writer_finish(writer);
    bool failed = ferror(file);
    return fclose(file) || failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
