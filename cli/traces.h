// What the commands that show a trace share: opening it, selecting from it, and saving a picture.
#pragma once

#include "analyzer/model/lifecycle.h"
#include "analyzer/model/selection.h"
#include "cli/results.h"
#include "render/canvas/canvas.h"

extern const struct flag
    selection_flags[]; // --zoom, --process, --thread, --core, --all and how to read the trace
extern const struct flag reading_flags[]; // the last of those alone
extern const struct flag picture_flags[]; // -o, --dark

struct opened_trace {
    struct model *model;
    struct selection selection;
    enum result_format format;
    const char *path;
    struct read_options options; // to read it again; set `kept` before it is opened
};

// Checks the flags, reads the trace and resolves the selection. A NULL path is the first operand, or
// trace.dat.
MUST_CHECK struct ccviz_error *trace_open(struct opened_trace *trace, const struct arguments *arguments,
                                          const char *path);
void trace_close(struct opened_trace *trace);

#define AUTO_TRACE AUTO(trace_close)

// Where to draw: -o, else `usual` unless the result goes to a program, else NULL. Call it before the work.
// Refuses a path that is one of the command's traces, under any name or as its standard input.
MUST_CHECK struct ccviz_error *check_output_is_no_trace(const struct arguments *arguments, const char *path);

MUST_CHECK struct ccviz_error *picture_path_asked(const struct arguments *arguments, const char *usual,
                                                  const char **path);
const struct theme *picture_theme_asked(const struct arguments *arguments);
MUST_CHECK struct ccviz_error *picture_format_for(const char *path, enum picture_format *format);
MUST_CHECK struct ccviz_error *picture_save(const struct canvas *canvas, const char *path); // and says so
