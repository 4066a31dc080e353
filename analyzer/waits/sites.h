// Names the place in the user's own code at which a stack stands.
#pragma once

#include "analyzer/threads/block_causes.h"
#include "base/buffer.h"

#define NO_SITE UINT32_MAX

// What the queries on waits look stacks up in.
struct wait_lookup {
    const struct model *model;
    struct stack_kinds kinds;
    bool *mine; // see my_code.h
};

struct wait_lookup wait_lookup_new(const struct model *model);
void wait_lookup_free(struct wait_lookup *lookup);

#define AUTO_WAIT_LOOKUP AUTO(wait_lookup_free)

// A site is a frame: the innermost of the user's own; else the innermost outside the kernel; else the
// innermost that is not the scheduler's. NO_SITE for NO_STACK.
uint32_t stack_site(const struct wait_lookup *lookup, uint32_t stack);

// These take NO_SITE too, and then give a null or add nothing.
struct cell site_function(const struct model *model, uint32_t site);
struct cell site_file(const struct model *model, uint32_t site);
struct cell site_line(const struct model *model, uint32_t site);
struct cell site_source(const struct model *model, uint32_t site, struct buffer *room); // "server.c:42"
void site_add_words(struct buffer *out, const struct model *model,
                    uint32_t site); // " in lookup() at server.c:42"

// The innermost kernel function that says more than "schedule" or "down_read": which kernel lock this is.
uint32_t stack_kernel_site(const struct model *model, uint32_t stack);

// A thread's name and tid, linked to it; "(idle)" for that occupant; otherwise nulls.
struct cell thread_name_cell(const struct model *model, uint32_t thread);
struct cell thread_tid_cell(const struct model *model, uint32_t thread);
