// Writes a standard trace.dat, version 7, compressed with zstd: from a kernel's own pages, from neutral
// events, or from both. What the standard has no place for goes in ccviz's own sections.
#pragma once

#include "events/event.h"
#include "events/facts.h"
#include "formats/dat/description.h"

#include <stdio.h>

struct dat_writer;

// The stream must be empty and able to seek; a failed write shows in ferror. The facts must outlast the
// writer, and are stored after the last event. `kernel` describes the pages that will be added; with
// NULL, scheduler events become pages of the writer's own making, which other tools read as a kernel's.
NEVER_NULL struct dat_writer *dat_writer_start(FILE *stream, const struct trace_facts *facts,
                                               const struct dat_description *kernel);

// As with no `kernel`, and the file also describes the formats in `more`, whose pages are added later.
NEVER_NULL struct dat_writer *dat_writer_start_made_up(FILE *stream, const struct trace_facts *facts,
                                                       const struct dat_description *more);

// Lets the pages of its own making wait in temporary files. Where one cannot be read back, dat_writer_finish
// gives 0.
void dat_writer_spill(struct dat_writer *writer);

// Any kind of event. Each core's scheduler events must come in time order, and times must not be negative.
void dat_writer_add_event(struct dat_writer *writer, const struct event *event);

// Whole pages, after all events, and all of one core before the next core's.
void dat_writer_add_pages(struct dat_writer *writer, unsigned core, const void *pages, size_t size);

// The pages that follow go to a named buffer, as an ftrace instance's do. Those before the first call are the
// top buffer's. The name must outlast the writer.
void dat_writer_begin_buffer(struct dat_writer *writer, const char *name);

// Ends the file and frees the writer. Gives the file's size.
uint64_t dat_writer_finish(struct dat_writer *writer);
