// With `--call-graph fp,defer`, the kernel unwinds user space only on its way back there. A sample then holds
// a cookie, and a later record the frames of all samples with that cookie.
#pragma once

#include "formats/perf/record.h"

typedef ARRAY(uint64_t) word_list;

// All zeros is empty.
struct deferred_chains {
    ARRAY(struct cursor) frames;
    struct map by_cookie;
};

void deferred_chains_add(struct deferred_chains *chains, const struct perf_record *record);

// Puts the user frames in place of the cookie that a call chain may end in. False where they were never
// recorded.
bool deferred_chains_complete(const struct deferred_chains *chains, int32_t tid, word_list *callchain);

void deferred_chains_free(struct deferred_chains *chains);
