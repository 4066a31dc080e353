// What the commands that show samples share: opening the profile, naming a function, shaping the tree.
#pragma once

#include "analyzer/profile/call_tree.h"
#include "cli/views.h"

// Rows for a command's table of flags.
// clang-format off
#define SEARCH_FLAG {"search", "TEXT|GLOB", "only the functions, or modules, whose name has this"}
#define OFF_CPU_FLAG {"off-cpu", NULL, "where threads blocked, by time; needs `record --waits`"}
#define MY_CODE_FLAGS \
    {"external", NULL, "show system and framework code, rather than folding it"}, \
    {"my-code", "GLOB", "the modules, files or functions that are yours; may be repeated"}
#define ROOT_FLAGS \
    {"root", "FUNCTION", "start from this function"}, \
    {"invert", NULL, "start from where samples ended, and go out to the callers"}
// clang-format on

struct profile_view {
    struct view view;
    struct profile profile;
    text_array my_code;
    char *ambiguity; // about the function that was named
};

// A NULL path is the first operand, or trace.dat.
MUST_CHECK struct ccviz_error *profile_view_open(struct profile_view *opened,
                                                 const struct arguments *arguments, const char *path);

// For operands `[TRACE] FUNCTION`.
MUST_CHECK struct ccviz_error *profile_view_open_function(struct profile_view *opened,
                                                          const struct arguments *arguments,
                                                          uint32_t *function);
void profile_view_close(struct profile_view *opened);

#define AUTO_PROFILE_VIEW AUTO(profile_view_close)

// The shape lasts as long as the view. --root needs its profile to be open.
MUST_CHECK struct ccviz_error *tree_shape_asked(struct profile_view *opened,
                                                const struct arguments *arguments, struct tree_shape *shape);

// As result_arrange, and `--sort total` and `--sort self` name those costs.
MUST_CHECK struct ccviz_error *profile_arrange(struct profile_view *opened, struct arguments *arguments,
                                               struct result *result);
MUST_CHECK struct ccviz_error *profile_show(struct profile_view *opened, struct arguments *arguments,
                                            struct result *result);
