// Writes a simulated server as a compressed trace.dat, version 7, and prints what each thread did.
// The file has one core's pages after another's, so the simulation runs once for each core.
// With `sampled`, every eighth event also has a sample and each block a stack, as `record --why` takes them.
// usage: packed_dat CORES THREADS EVENTS [sampled] FILE
#include "bench/generate/counts.h"
#include "formats/dat/page_encoder.h"
#include "formats/dat/write.h"

enum {
    BATCH_BYTES = 1 << 20,
    EVENTS_A_SAMPLE = 8,
    FUNCTIONS = 50,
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

static void write_stacks(struct dat_writer *writer, struct trace_facts *facts, unsigned cores,
                         unsigned threads, uint64_t events)
{
    uint32_t module =
        stacks_module(&facts->stacks, (struct module){strings_intern(&facts->strings, "server")});
    uint32_t stacks[FUNCTIONS];
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        AUTO_FREE char *name = string_format("step_%u", i);
        uint32_t function =
            stacks_function(&facts->stacks, (struct function){strings_intern(&facts->strings, name), module});
        stacks[i] = stacks_push(&facts->stacks, i ? stacks[i / 4] : NO_STACK,
                                stacks_frame(&facts->stacks, (struct frame){.function = function}));
    }
    AUTO(simulation_free) struct simulation simulation;
    simulation_start(&simulation, cores, threads);
    for (uint64_t turn = 0; turn < events; turn++) {
        struct event event = simulation_next(&simulation);
        struct event taken = {event.time_ns, EVENT_SAMPLE, 0,
                              event.core,    TID_RUNNING,  .stack = stacks[hash_mix(turn, 3) % FUNCTIONS],
                              .amount = 1};
        if (turn % EVENTS_A_SAMPLE == 0)
            dat_writer_add_event(writer, &taken);
        if (event.kind == EVENT_SWITCH && event.detail == LEFT_SLEEPING)
            dat_writer_add_event(writer, &(struct event){event.time_ns, EVENT_WAIT_STACK, 0, event.core,
                                                         event.tid, .stack = taken.stack});
    }
}

int main(int count, char **words)
{
    FILE *file = count == 5 || count == 6 ? fopen(words[count - 1], "we") : NULL;
    if (!file) {
        fputs("usage: packed_dat CORES THREADS EVENTS [sampled] FILE\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned cores = strtoul(words[1], NULL, 10), threads = strtoul(words[2], NULL, 10);
    AUTO(dat_description_free) struct dat_description description = {0};
    page_encoder_describe(&description);
    AUTO(facts_free) struct trace_facts facts = {0};
    struct dat_writer *writer = dat_writer_start(file, &facts, &description);
    if (count == 6)
        write_stacks(writer, &facts, cores, threads, strtoull(words[3], NULL, 10));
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
