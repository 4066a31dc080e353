// Writes neutral events as a Perfetto trace, whose UI shows them as its own per-core scheduling tracks.
#pragma once

#include "events/event.h"
#include "events/facts.h"

#include <stdio.h>

struct passed_events;

// Each core's events must be in time order. Samples and affinities are left out. A failure shows in ferror.
NEVER_NULL struct perfetto_writer *perfetto_writer_start(FILE *stream, const struct trace_facts *facts);
void perfetto_writer_add(struct perfetto_writer *writer, const struct event *added);
void perfetto_writer_finish(struct perfetto_writer *writer); // and frees it

// Appends every other kind.
void perfetto_write_passed(FILE *stream, struct passed_events *passed);
