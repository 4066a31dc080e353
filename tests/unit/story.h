// Builds a model from a story that a reader can check by eye. Each column is one millisecond:
//
//     "core 0: A A . . . A\n"
//     "core 1: . . . A B .\n"
//
// A letter is a thread of that name (A has tid 101, B 102, …) and a dot is idle. Every core is recorded from
// the first column's start to the last one's end. A thread leaves asleep, unless a sign follows its last
// column:
// + preempted, ! uninterruptible, ~ stopped, $ dead.
#pragma once

#include "analyzer/model/lifecycle.h"
#include "analyzer/model/selection.h"
#include "base/units.h"
#include "tests/unit/test.h"

#define TID(letter) (101 + (letter) - 'A')
#define MS(count) ((int64_t)((count)*NS_PER_MS))

struct story {
    const char *cores;
    const struct event *events; // in time order; each goes before the story's switches at its time
    size_t event_count;
    // Called first. It may set facts, and emit events of time zero.
    void (*prepare)(struct event_sink *sink);
};

#define STORY_EVENTS(...)                    \
    .events = (struct event[]){__VA_ARGS__}, \
    .event_count = sizeof((struct event[]){__VA_ARGS__}) / sizeof(struct event)

struct model *model_from_story(struct story story);
struct model *model_from(const char *cores);

struct selection select_from(const struct model *model, struct selection_request request);
uint32_t thread_with_tid(const struct model *model, int32_t tid); // its first life

// The cell under `key` in the first row whose "name" is `name`. The test ends where there is none.
struct cell cell_of(const struct table *table, const char *name, const char *key);
