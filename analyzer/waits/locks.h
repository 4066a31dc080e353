// The locks that threads blocked on. A lock that nobody blocked on leaves no event, so there are no hold
// times.
#pragma once

#include "analyzer/threads/block_scan.h"
#include "analyzer/waits/sites.h"

// A lock is known by its address, or where the trace has none, by the site of its waits. It has no padding.
struct lock_key {
    uint64_t address;
    uint32_t process; // its leader
    uint32_t site, kernel_site;
    uint32_t kind; // enum wait_kind
};

// One thread at one site, on one side of one lock. It has no padding.
struct party_key {
    uint32_t lock, thread, site;
    uint32_t releases; // 0 for a waiter
};

struct wait_total {
    uint64_t waits;
    int64_t ns;
    int64_t max_ns, max_at_ns; // when the longest began
    uint32_t max_thread;
};

struct lock {
    uint32_t id; // in lock_set.keys
    struct wait_total total;
    string_id symbol;
    uint32_t waiter_site, releaser_site; // of the most time, or NO_SITE
    uint32_t waiter_count;               // threads
};

struct lock_set {
    ARRAY(struct lock) locks; // the contended ones, most waited for first
    int64_t parked_ns;        // on condition variables, barriers and the like, which are no contention
    int64_t untold_ns;        // on futexes that may be either, or blocked with no stack
    ARRAY(struct lock_key) keys;
    ARRAY(struct party_key) parties;
    ARRAY(struct wait_total) party_totals;
    struct map key_places, party_places;
};

void locks_find(struct lock_set *set, const struct wait_lookup *lookup, const struct selection *selection);
void lock_set_free(struct lock_set *set);

#define AUTO_LOCK_SET AUTO(lock_set_free)

bool wait_total_is_outlasted(const struct wait_total *total, const struct seen_block *block);
void wait_total_add(struct wait_total *total, const struct seen_block *block);

// "`table`", "the mutex at 0x5581c0", "a mutex"
void lock_add_words(struct buffer *out, const struct model *model, const struct lock_set *set,
                    const struct lock *lock);
