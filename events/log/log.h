// Every event of a trace, the scheduler's too, left where it is until a cursor asks for it. The model's
// builder never sees these, and nothing is read until the first call of facts_log.
//
// A log is streams of blocks. A stream is in time order: one core's part of one buffer.
#pragma once

#include "base/buffer.h"
#include "events/facts.h"
#include "events/log/event_type.h"

#include <stdatomic.h>

enum {
    TYPE_BITS = 64 // a block notes the types that it holds, by their indexes modulo this
};

struct log_block {
    uint64_t offset, size; // in the source's terms
    // Learned when the block is first read.
    atomic_bool seen;
    _Atomic(int64_t) last_ns; // on the trace's clock; INT64_MAX where it has no events
    _Atomic(uint64_t) types;
};

struct log_stream {
    uint16_t core;
    uint32_t buffer; // in the source's terms
    ARRAY(struct log_block) blocks;
};

// One block's events. The source sets their times on the trace's clock.
struct decoded_block {
    ARRAY(struct kernel_event) events;
    struct buffer bytes; // for the source, where the events cannot point into the file
    struct buffer made;  // likewise, for records that it rewrites
    bool ends_in_loss;
};

struct event_log;

struct log_source {
    // Appends to an empty block. Any thread may call it.
    void (*decode)(struct log_source *source, const struct log_stream *stream, const struct log_block *block,
                   struct decoded_block *decoded);
    void (*free)(struct log_source *source);
};

// How a log is read on first use.
struct log_opener {
    // Fills in the types, the streams and the source.
    struct ccviz_error *(*open)(struct log_opener *opener, const struct trace_facts *facts,
                                struct event_log *log);
    struct ccviz_error *(*check)(struct log_opener *opener); // that the file is still whole; may be NULL
    void (*free)(struct log_opener *opener);
};

// What a query has worked out from the log, for later ones.
struct log_memo {
    const void *key;
    void *value;
    void (*free)(void *value);
};

struct event_log {
    ARRAY(struct event_type *) types; // those that the trace has events of
    ARRAY(struct log_stream) streams;
    struct log_source *source;
    int64_t zero_ns;
    ARRAY(char *) system_calls; // their names by number, where a log brings its own; each may be NULL
    char architecture[16];      // as uname -m says it; empty where the trace does not

    struct log_opener *opener;
    atomic_bool opened;
    struct ccviz_error *failure;
    ARRAY(struct log_memo) memos;
    pthread_mutex_t lock; // recursive: one memo may be made from another
};

NEVER_NULL struct event_log *event_log_new(struct log_opener *opener); // takes it over; NULL makes it open
void event_log_free(struct event_log *log);                            // accepts NULL

// Any thread may call it. A trace with no log, or one that cannot be read, has an empty one.
NEVER_NULL struct event_log *facts_log(const struct trace_facts *facts);

// How many events the trace holds whose names match, with commas between globs. It opens no log, so ask this
// first.
uint64_t facts_event_count(const struct trace_facts *facts, const char *globs);

// Why the events given so far are not all; NULL where they are.
MUST_CHECK struct ccviz_error *event_log_check(const struct event_log *log);

NEVER_NULL struct event_type *event_log_add_type(struct event_log *log, const char *name);
const struct event_type *event_log_type(const struct event_log *log, const char *name); // or NULL

// What `make(context)` gave the first time that this key was asked for. It lives as long as the log.
void *event_log_memo(struct event_log *log, const void *key, void *(*make)(const void *context),
                     const void *context, void (*release)(void *value));
