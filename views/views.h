// The table of views, and how a front end asks one.
#pragma once

#include "views/view.h"

// In the order of help and of the tabs. X(name) stands for `const struct view name_view`, in views/name.c.
// clang-format off
#define EACH_VIEW(X) \
    X(summary)       \
    X(cores)         \
    X(threads)       \
    X(why)           \
    X(path)          \
    X(locks)         \
    X(blocks)        \
    X(marks)         \
    X(calltree)      \
    X(functions)     \
    X(modules)       \
    X(callers)       \
    X(source)        \
    X(flame)         \
    X(interrupts)    \
    X(events)        \
    X(sql)           \
    X(info)          \
    X(compare)       \
    X(advise)
// clang-format on

const struct view *view_at(size_t index);        // from 0; NULL after the last
const struct view *view_named(const char *name); // NULL where there is none

// A view's own flags, from 0; NULL after the last.
const struct flag *view_flag(const struct view *view, size_t index);

// For options that no command line has parsed: that each is the view's own, and its value is right.
MUST_CHECK struct ccviz_error *view_check_options(const struct view *view, const struct arguments *options);

// Checks that the trace has what the view needs, then runs it.
MUST_CHECK struct ccviz_error *view_ask(const struct view *view, const struct question *question,
                                        struct result **result);
