// Writes a simulated server's switches as a trace.dat, with so many interrupts' events after each.
// usage: interrupted_dat CORES THREADS SWITCHES EVENTS_A_SWITCH FILE
#include "bench/generate/simulation.h"
#include "formats/dat/page_encoder.h"
#include "formats/dat/write.h"

enum {
    FIRST_ID = 1000,
    NET_RX = 3,
    IRQ = 40,
};

// In the order in which they follow a switch. Each has one field, after the common ones.
static const struct {
    const char *name, *field;
    int32_t value;
} kinds[] = {
    {"irq_handler_entry", "irq", IRQ},
    {"irq_handler_exit", "irq", IRQ},
    {"softirq_entry", "vec", NET_RX},
    {"softirq_exit", "vec", NET_RX},
};

static void describe(struct dat_description *description)
{
    page_encoder_describe(description);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        AUTO_BUFFER struct buffer text = {0};
        page_encoder_begin_format(&text, kinds[i].name, FIRST_ID + i);
        buffer_printf(&text,
                      "\tfield:int %s;\toffset:8;\tsize:4;\tsigned:1;\n\nprint fmt: \"%s=%%d\", REC->%s\n",
                      kinds[i].field, kinds[i].field, kinds[i].field);
        dat_description_add_format(description, "irq", text.bytes);
    }
}

static void add_interrupts(struct page_encoder *encoder, const struct event *after, size_t count)
{
    AUTO_BUFFER struct buffer record = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_clear(&record);
        buffer_u16(&record, FIRST_ID + i % COUNT_OF(kinds));
        buffer_u16(&record, 0);
        buffer_u32(&record, after->other_tid);
        buffer_u32(&record, kinds[i % COUNT_OF(kinds)].value);
        page_encoder_add_record(encoder, after->time_ns, &record);
    }
}

int main(int count, char **words)
{
    FILE *file = count == 6 ? fopen(words[5], "w") : NULL;
    if (!file) {
        fputs("usage: interrupted_dat CORES THREADS SWITCHES EVENTS_A_SWITCH FILE\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned cores = strtoul(words[1], NULL, 10);
    AUTO(simulation_free) struct simulation simulation;
    simulation_start(&simulation, cores, strtoul(words[2], NULL, 10));
    AUTO_FREE struct page_encoder *encoders = allocate(cores, sizeof *encoders);
    for (uint64_t left = strtoull(words[3], NULL, 10); left;) {
        struct event event = simulation_next(&simulation);
        if (event.kind != EVENT_SWITCH)
            continue;
        page_encoder_add(&encoders[event.core], &event, &simulation.strings);
        add_interrupts(&encoders[event.core], &event, strtoul(words[4], NULL, 10));
        left--;
    }
    AUTO(dat_description_free) struct dat_description description = {0};
    AUTO(facts_free) struct trace_facts facts = {0};
    describe(&description);
    struct dat_writer *writer = dat_writer_start(file, &facts, &description);
    for (unsigned core = 0; core < cores; core++) {
        page_encoder_end_page(&encoders[core]);
        dat_writer_add_pages(writer, core, encoders[core].pages.bytes, encoders[core].pages.size);
        page_encoder_free(&encoders[core]);
    }
    dat_writer_finish(writer);
    return ferror(file) || fclose(file) ? EXIT_FAILURE : EXIT_SUCCESS;
}
