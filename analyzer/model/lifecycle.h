// Makes a model, from a trace's file or from events at hand.
#pragma once

#include "analyzer/model/model.h"
#include "formats/read.h"

// Uses the trace's index if it has one. Otherwise a large trace leaves one in the user's cache.
MUST_CHECK struct ccviz_error *model_open(const char *path, const struct read_options *options,
                                          struct model **model);

bool model_is_worth_an_index(uint64_t events);

// Adds an index to the end of a large trace.dat that this machine has just written. After an error it is as
// it was.
MUST_CHECK struct ccviz_error *model_index_recording(const char *path, struct progress *progress);

// Fills the sink and its facts, as a reader does.
typedef struct ccviz_error *model_producer(void *context, struct event_sink *sink);

// All of such a model stays in memory.
MUST_CHECK struct ccviz_error *model_build(const char *name, model_producer *produce, void *context,
                                           struct model **model);

// The two halves of that, between which the store can be given a backing.
NEVER_NULL struct model *model_new(const char *name);
MUST_CHECK struct ccviz_error *model_fill(struct model *model, model_producer *produce, void *context);

// An error, which says what the trace holds and how to record the right one, where it has no switches.
MUST_CHECK struct ccviz_error *model_require_switches(const struct model *model);

void model_free(struct model *model);
void model_release(struct model **model);

#define AUTO_MODEL AUTO(model_release)
