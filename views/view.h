// A view answers one question about a trace. The command line, the viewer, the report and the library are all
// made from the table of views in views/views.h.
#pragma once

#include "analyzer/model/selection.h"
#include "base/flags.h"
#include "render/terminal/print.h"

struct canvas;
struct kept_sums;
struct palette;
struct source_access;

struct question {
    const struct model *model;
    const struct selection *selection;
    const struct arguments *arguments;   // the view's flags, and its operand as one more
    struct palette *palette;             // this question's own, so a view may recolour it
    const struct question *after;        // the second trace, with NEEDS_TWO_TRACES
    const struct terminal *terminal;     // only where the answer is printed for a person
    const struct source_access *sources; // which source files may be read; NULL allows all
    bool wants_no_tooltips;              // its picture could not show them
    struct kept_sums *kept_sums;         // from earlier questions about this trace; may be NULL
    size_t most_rows; // no more of a table are read, so a view may leave the rest out; 0 for all
};

enum view_needs {
    NEEDS_SWITCHES = 1,
    NEEDS_SAMPLES = 2,
    NEEDS_TWO_TRACES = 4,
    NEEDS_WHOLE_TRACE = 8, // it takes no selection
};

// A word after the trace, as in `ccviz callers TRACE FUNCTION`.
struct operand {
    const char *name;    // the flag under which the view finds it
    const char *missing; // the error where there is none
};

struct view {
    const char *name;    // the command, and the name in the viewer's addresses and for ccviz_query
    const char *title;   // its tab
    const char *group;   // of tabs: "Overview", "Cores", "Waits", "CPU" or "Data"
    const char *summary; // a few words
    const char *details; // a short paragraph
    const char *examples[4];
    unsigned needs;
    const struct flag *flags[2];
    struct operand operand;

    // The answer. The caller frees *result whether or not this fails.
    struct ccviz_error *(*run)(const struct question *question, struct result **result);

    // All that follows may be left out.

    // Finds wrong flags before the trace is read.
    struct ccviz_error *(*check)(const struct arguments *arguments);

    // Its picture, which sets the canvas's size.
    void (*draw)(const struct question *question, struct result *result, struct canvas *canvas);
    const char *(*picture_name)(const struct arguments *arguments); // without ".svg"; else the view's name
    bool draws_only_when_asked;                                     // by -o
    bool draws_every_row; // so the picture is drawn before --sort and --top apply

    // Reshapes the sorted result for a person at question->terminal, and adds what goes above it.
    void (*lay_out)(const struct question *question, struct result *result, struct buffer *above);

    const char *(*order_meant)(const char *order); // other words that --sort takes
};
