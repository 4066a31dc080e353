// Builds a model from a script of blocks and wake-ups. Threads A to D run from the start, each on a core of
// its own.
#pragma once

#include "tests/unit/profile_story.h"

// Stacks are written as in profile_story.h.
#define ON_FUTEX(callers) callers ";kernel!do_futex;kernel!futex_wait_queue;kernel!__schedule"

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
