// Accounts for the lines that a text reader cannot use, so that none is dropped in silence.
#pragma once

#include "events/facts.h"
#include "formats/text/span.h"

// All zeros is none. Lines count from 1.
struct bad_lines {
    uint64_t count;
    uint64_t first[3];
};

void bad_lines_add(struct bad_lines *bad, uint64_t line);
void bad_lines_merge(struct bad_lines *bad, const struct bad_lines *later, uint64_t lines_before);

// Marks the trace as partial and warns, where there are any. `what` they look like: "a scheduler event".
void bad_lines_report(const struct bad_lines *bad, const char *what, struct trace_facts *facts);

void report_cut_line(uint64_t line, struct trace_facts *facts);

MUST_CHECK NEVER_NULL struct ccviz_error *line_too_long(uint64_t line);
MUST_CHECK NEVER_NULL struct ccviz_error *stack_too_deep(uint64_t line);

// A comment, or a shell's prompt with what was typed at it.
bool is_remark(struct span line);

// For a last line with no line ending: a remark, or any prompt at which nothing was typed.
bool is_closing_remark(struct span line);
