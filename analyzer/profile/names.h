// What a function is called and where it is from, and how a user names one. Function ids are those of
// facts.stacks, and two more that stand for no code.
#pragma once

#include "analyzer/profile/profile.h"

#define NO_FUNCTION NO_LABEL
#define UNKNOWN_MODULE "[unknown module]"

static inline uint32_t function_no_stack(const struct model *model) // "[no stack]"
{
    return model->facts.stacks.functions.count;
}

static inline uint32_t function_external(const struct model *model) // "[External Code]"
{
    return model->facts.stacks.functions.count + 1;
}

static inline uint32_t function_count(const struct model *model)
{
    return model->facts.stacks.functions.count + 2;
}

// Module ids are those of facts.stacks too, and one more for those two functions.
static inline uint32_t module_count(const struct model *model)
{
    return model->facts.stacks.modules.count + 1;
}

static inline uint32_t module_of(const struct model *model, uint32_t function)
{
    return function < function_no_stack(model) ? model->facts.stacks.functions.items[function].module
                                               : module_count(model) - 1;
}

uint32_t innermost_function(const struct model *model, uint32_t stack); // takes NO_STACK too

// All but the name are NULL or 0 where unknown.
struct function_facts {
    const char *name, *module, *module_path, *file;
    uint32_t line;
    uint64_t address;
    enum module_kind kind;
    const char *debug_source; // see struct module
    bool has_build_id;
};

struct function_facts function_describe(const struct model *model, uint32_t function);
bool function_is_unnamed(const struct model *model, uint32_t function); // "module+0x8a3c0" or "[module]"
bool samples_reach_kernel(
    const struct model *model); // otherwise it was most likely out of the recorder's sight
bool function_is_truncation(const struct model *model, uint32_t function);

// For each thread, the one that stands for its process (see struct stack_weight). The caller frees it.
NEVER_NULL uint32_t *processes_of_threads(const struct model *model);

// Of a node's or a stack_weight's process. NULL for NO_THREAD.
const char *profile_process_name(const struct model *model, uint32_t process);
NEVER_NULL char *process_label(const struct model *model, uint32_t process); // "server (PID 410)"

// Whether a search finds this text: a part of it in any case, or a glob of the whole. NULL finds everything.
bool search_finds(const char *search, const char *text);
bool search_finds_function(const char *search, const struct model *model, uint32_t function); // or its module

// The sampled function that the user means by NAME, MODULE!NAME or FILE!NAME: its whole name, its name
// without parameters, or a search that finds just one. Of several with one name it is the hottest, and
// `warning`, which the caller frees, says so.
MUST_CHECK struct ccviz_error *function_find(const struct profile *profile, const char *wanted,
                                             uint32_t *function, char **warning);
