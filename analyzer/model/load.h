// Makes a model, from a trace's file or from events at hand.
#pragma once

#include "analyzer/model/model.h"
#include "formats/read.h"

MUST_CHECK struct ccviz_error *model_load(const char *path, const struct read_options *options,
                                          struct model **model);

// `produce` fills the sink and its facts, as a reader does.
MUST_CHECK struct ccviz_error *
model_build(const char *name, struct ccviz_error *(*produce)(void *context, struct event_sink *sink),
            void *context, struct model **model);

// For a model that will answer many queries: after this, each costs its rows or pixels, not the trace's size.
void model_prepare(struct model *model);

// An error, which says what the trace holds and how to record the right one, where it has no switches.
MUST_CHECK struct ccviz_error *model_require_switches(const struct model *model);

void model_free(struct model *model);
void model_release(struct model **model);

#define AUTO_MODEL AUTO(model_release)
