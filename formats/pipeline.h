// Decodes the pieces of a file on other threads, a few ahead of their use, and hands them over in order.
#pragma once

#include "base/parallel.h"
#include "events/sink.h"

enum {
    PIPELINE_SLOTS = 16, // a slot is where one piece waits; the caller keeps the slots, and they are reused
    SERIAL_SLOTS = 2,    // with this many, each piece is decoded only after the one before it
};

#define UNKNOWN_PIECES SIZE_MAX

// Runs on any thread. Gives whether another piece may follow.
typedef bool decode_piece_into(void *context, size_t piece, size_t slot);

struct pipeline {
    struct pool *pool;
    decode_piece_into *decode;
    void *context;
    size_t slots, pieces;
    size_t submitted, taken;
    struct piece_task {
        struct task task;
        const struct pipeline *pipeline;
        size_t piece;
        bool has_successor;
    } tasks[PIPELINE_SLOTS];
};

// Takes the first five fields as set. From now until its pool is stopped, the pipeline must not move.
void pipeline_start(struct pipeline *pipeline);

// Waits for the next piece, which stays in *slot until the next call. False after the last.
bool pipeline_next(struct pipeline *pipeline, size_t *slot);

// A whole run, on a pool of its own, for pieces that can be decoded in any order.
struct pieces {
    size_t count;
    void *context;
    decode_piece_into *decode;
    struct ccviz_error *(*use)(void *context, size_t piece, size_t slot); // on the caller's thread
    const struct event_sink *sink; // the run ends early once this has failed
    bool one_thread;
};

MUST_CHECK struct ccviz_error *pipeline_run(const struct pieces *pieces);
