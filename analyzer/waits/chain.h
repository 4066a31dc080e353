// An account as a tree of who waited for whom, and its heaviest branch as a person would tell it.
#pragma once

#include "analyzer/waits/account.h"
#include "analyzer/waits/causes.h"

// What tells two steps apart. It has no padding, since it is hashed.
struct step_key {
    uint64_t address;
    uint32_t parent, thread;
    uint32_t site, behind;
    string_id interrupt; // in chain.interrupts
    uint8_t state;       // enum segment_state
    uint8_t kind;        // enum wait_kind
    bool throttled;
    uint8_t role; // enum step_role
};

enum step_role {
    STEP_OWN, // the time stays with this thread
    STEP_LINK,
    STEP_BIRTH,
};

struct step {
    int64_t ns; // with its children's
    string_id symbol;
    uint32_t released_at; // the waker's site in the longest of its blocks, or NO_SITE
    int64_t longest_ns;
    uint32_t first_child, next_sibling; // the heaviest first; 0 for none
};

// Step 0 is the root. Both arrays have the same indexes.
struct chain {
    struct causes causes;
    ARRAY(struct step_key) keys;
    ARRAY(struct step) steps;
    struct map places;
    struct strings interrupts;
    ARRAY(struct followed_link {
        size_t serial;
        uint32_t step;
    }) followed;            // the steps of the last segment's links
    int64_t least_shown_ns; // of a step in the table
};

// `most_segments` are kept in chain->causes.
void chain_follow(struct chain *chain, const struct wait_lookup *lookup, struct trail trail,
                  size_t most_segments);
void chain_free(struct chain *chain);

#define AUTO_CHAIN AUTO(chain_free)

// "worker-0 waited 376 ms for `table` in lookup() ← janitor slept 370 ms in flush_journal()"
void chain_tell(struct buffer *out, const struct chain *chain, const char *separator);

const struct step_key *chain_culprit(const struct chain *chain); // the end of that branch

NEVER_NULL struct table *chain_table(const struct chain *chain); // "chain": the tree, without its hairlines
