// What the views of samples share: opening the profile, naming a function, shaping the tree.
#pragma once

#include "analyzer/profile/call_tree.h"
#include "views/view.h"

// Rows for a view's table of flags.
// clang-format off
#define SEARCH_FLAG {"search", "TEXT|GLOB", "only the functions, or modules, whose name has this"}
#define OFF_CPU_FLAG {"off-cpu", NULL, "where threads blocked, by time; needs `record --why` or --waits"}
#define ON_PATH_FLAG {"on-path", NULL, "only the samples on the critical path; see `ccviz path`"}
#define MY_CODE_FLAGS \
    {"external", NULL, "show system and framework code, rather than folding it"}, \
    {"my-code", "GLOB", "the modules, files or functions that are yours; may be repeated"}
#define ROOT_FLAGS \
    {"root", "FUNCTION", "start from this function"}, \
    {"invert", NULL, "start from where samples ended, and go out to the callers"}
#define FUNCTION_OPERAND {"function", "name a function after the trace; `ccviz functions` lists them"}
// clang-format on

// The profile that a question asks for. It borrows the question.
struct asked_profile {
    struct profile profile;
    struct selection on_path;
    text_array my_code;
    char *ambiguity; // about the function that was named
};

MUST_CHECK struct ccviz_error *asked_profile_open(struct asked_profile *asked,
                                                  const struct question *question);
void asked_profile_close(struct asked_profile *asked); // accepts all zeros

#define AUTO_ASKED_PROFILE AUTO(asked_profile_close)

// The function that FUNCTION_OPERAND names.
MUST_CHECK struct ccviz_error *function_asked(struct asked_profile *asked, const struct question *question,
                                              uint32_t *function);

// The shape lasts as long as `asked`. --root needs its profile to be open.
MUST_CHECK struct ccviz_error *tree_shape_asked(struct asked_profile *asked, const struct question *question,
                                                struct tree_shape *shape);

void warn_of_ambiguity(const struct asked_profile *asked, struct result *result);

// Lets `--sort total` and `--sort self` name those costs.
const char *cost_order_meant(const char *order);
