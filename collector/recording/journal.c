// Takes the events that are not on ftrace's pages to the spool.
#include "collector/recording/journal.h"

#include "formats/dat/own_sections.h"

enum {
    MOST_HELD_EVENTS = 1 << 14
};

static void write_held(struct journal *journal)
{
    if (journal->held.count)
        spool_add(journal->spool, BLOCK_EVENTS, journal->held.items,
                  journal->held.count * sizeof(struct event));
    if (journal->sections) {
        AUTO_BUFFER struct buffer section = {0};
        array_each (event, &journal->held)
            own_writer_add(journal->sections, event);
        own_writer_take_section(journal->sections, &section);
        spool_add(journal->spool, BLOCK_SECTION, section.bytes, section.size);
    }
    journal->held.count = 0;
}

static struct ccviz_error *take(void *context, const struct event *events, size_t count)
{
    struct journal *journal = context;
    for (const struct event *event = events; event < events + count; event++) {
        array_push(&journal->held, *event);
        journal->samples += event->kind == EVENT_SAMPLE;
    }
    if (journal->held.count >= MOST_HELD_EVENTS)
        write_held(journal);
    return NULL;
}

void journal_open(struct journal *journal, struct trace_facts *facts, struct spool *spool)
{
    *journal =
        (struct journal){{facts, take, journal}, spool, spool_path(spool) ? own_writer_new(facts) : NULL};
}

void journal_add_facts(struct journal *journal)
{
    if (!journal->sections)
        return;
    own_writer_add_facts(journal->sections);
    write_held(journal);
}

void journal_flush(struct journal *journal)
{
    sink_flush(&journal->sink);
    if (journal->held.count)
        write_held(journal);
}

void journal_close(struct journal *journal)
{
    own_writer_free(STEAL(journal->sections));
    array_free(&journal->held);
}
