// ccviz's own sections of a trace.dat: the facts and the events for which the standard has no place.
// docs/trace-file.md describes the bytes. A section may use what an earlier one defined, never a later one.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "events/event.h"
#include "events/facts.h"

// What a file's sections have defined so far.
struct own_definitions {
    uint32_t string_count, module_count, function_count, frame_count, stack_count;
    const uint32_t *stacks; // the facts' ids, by the file's ids less 1
};

struct own_writer;

// The facts must outlast the writer. Their strings and stacks may grow; only those in use are written.
NEVER_NULL struct own_writer *own_writer_new(const struct trace_facts *facts);
NEVER_NULL struct own_writer *own_writer_after(const struct trace_facts *facts,
                                               const struct own_definitions *earlier);
void own_writer_free(struct own_writer *writer); // accepts NULL

void own_writer_add(struct own_writer *writer, const struct event *event); // in any order
void own_writer_add_facts(struct own_writer *writer);                      // as they are now
void own_writer_replace_stack(struct own_writer *writer, uint32_t file_stack, uint32_t stack);
size_t own_writer_pending_events(const struct own_writer *writer);

// Appends one section's plain content: all that was added since the last.
void own_writer_take_section(struct own_writer *writer, struct buffer *section);

struct own_reader;

NEVER_NULL struct own_reader *own_reader_new(struct trace_facts *facts);
void own_reader_free(struct own_reader *reader); // accepts NULL

// Takes a section's plain content, which need not outlast the call, and passes over ids that are not its own.
// Fills in the facts, with the times and counts of its events. After an error, what came before is usable.
MUST_CHECK struct ccviz_error *own_reader_take_section(struct own_reader *reader, unsigned id,
                                                       struct cursor content);

// How to get a section's plain content again. `place` is the caller's, and `storage` may hold the bytes.
struct section_source {
    struct cursor (*content_at)(void *context, uint64_t place,
                                struct buffer *storage); // empty where it cannot
    void *context;
    uint64_t place;
};

// The same, but it keeps no copy of the section's events, so a trace's samples are never all in memory.
MUST_CHECK struct ccviz_error *own_reader_take_section_from(struct own_reader *reader, unsigned id,
                                                            struct cursor content,
                                                            struct section_source source);

struct own_definitions own_reader_definitions(const struct own_reader *reader);

// Once every section is taken: the next events, in time order. 0 at the end.
size_t own_reader_next(struct own_reader *reader, struct event *out, size_t capacity);
