// Builds a model from a script of blocks and wake-ups. Threads A to D run from the start, each on a core of
// its own.
#pragma once

#include "tests/unit/story.h"

// A stack is its functions from the outermost, with semicolons. Capitals are the user's, "k:" marks the
// kernel's, and the rest are the C library's.
#define ON_FUTEX(callers) callers ";k:do_futex;k:futex_wait_queue;k:__schedule"

// One of: {ms, 'A', .blocks_at = stack}, {ms, 'A', .wakes = "BC"} ('.' is an interrupt), {ms, 'A', .mark =
// …}.
struct cue {
    int ms;
    char who;
    const char *blocks_at; // "" for no stack
    const char *lock;      // its symbol, which gives it an address too
    bool uninterruptible;
    const char *wakes;
    const char *wakes_at;
    const char *mark; // "+name" begins a span, and "-name" ends it
};

struct play {
    const struct cue *cues; // in time order
    size_t cue_count;
    int threads, length_ms;
    int repeats; // of the cues, each length_ms after the last; 0 is once
};

#define CUES(...) .cues = (struct cue[]){__VA_ARGS__}, .cue_count = COUNT_OF(((struct cue[]){__VA_ARGS__}))

struct model *model_from_play(struct play play);
uint32_t cue_stack(struct trace_facts *facts, const char *functions);
