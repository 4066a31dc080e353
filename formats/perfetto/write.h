// Writes neutral events as a Perfetto trace, whose UI shows them as its own per-core scheduling tracks.
#pragma once

#include "events/event.h"
#include "events/facts.h"

#include <stdio.h>

struct passed_events;

// Each core's events must be in time order. Samples and affinities are left out. A failure shows in ferror.
void perfetto_write(FILE *stream, const struct trace_facts *facts, const struct event *events, size_t count);

// Appends every other kind.
void perfetto_write_passed(FILE *stream, struct passed_events *passed);
