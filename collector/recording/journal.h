// Takes the events that are not on ftrace's pages to the spool. Each is kept twice: as it is, for the
// recorder to finish with, and in a section that stands on its own, for `recover`.
#pragma once

#include "collector/recording/spool.h"
#include "events/sink.h"

// All zeros is closed. It must not move once open.
struct journal {
    struct event_sink sink;
    struct spool *spool;
    struct own_writer *sections; // NULL for a spool in memory, which nothing can recover
    ARRAY(struct event) held;
    uint64_t samples;
};

void journal_open(struct journal *journal, struct trace_facts *facts, struct spool *spool);
void journal_add_facts(struct journal *journal); // once: a recovered trace has them as they are now
void journal_flush(struct journal *journal);
void journal_close(struct journal *journal);
