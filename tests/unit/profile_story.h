// Builds a profile from stacks that a reader can check by eye: {40, "main;foo:12;libc.so.6!qsort"} is 40
// samples of 1 ms, one after another. A frame is [MODULE!]NAME[:LINE], outermost first.
#pragma once

#include "analyzer/profile/call_tree.h"
#include "tests/unit/story.h"

struct told_samples {
    unsigned count;
    const char *stack; // NULL for none
    char thread;       // 'A' unless given; each is a process of its own
    uint64_t amount;   // where it is not 1 ms
    uint16_t core;
};

struct story_profile {
    struct model *model;
    struct selection selection;
    struct profile profile;
};

extern const char *story_source_file; // of the program's functions; NULL where it has no debug information

uint32_t stack_from(struct trace_facts *facts, const char *frames);

// A list of samples ends with {0}.
#define SAMPLES(...) ((const struct told_samples[]){__VA_ARGS__, {0}})
struct model *model_of_samples(const struct told_samples *samples);

struct story_profile *story_profile_of(struct model *model, struct selection_request request,
                                       enum profile_kind kind);
struct story_profile *story_profile(const struct told_samples *samples);
void story_profile_release(struct story_profile **story);

#define AUTO_STORY_PROFILE AUTO(story_profile_release)

uint32_t function_named(const struct story_profile *story, const char *name);

// Compares a table with lines of "name inclusive exclusive", indented by depth, with * where highlighted.
#define EXPECT_ROWS(table, expected) expect_rows(table, expected, __FILE__, __LINE__)
void expect_rows(const struct table *table, const char *expected, const char *file, int line);

bool warns_of(const struct result *result, const char *part);
