// The work of making an excerpt: which events stay, and in what form.
#pragma once

#include "analyzer/export/excerpt.h"

struct cut {
    const struct model *model;
    const struct selection *selection;
    enum other_threads others;
    int64_t zero_ns, first_ns,
        last_ns; // on the trace's clock: time zero, and the range's first and last instant
    string_id stand_in_name;
    struct map newest_of_tid;
    uint32_t *older_of_tid; // for each thread, the one that had its tid before, or MAP_ABSENT
    bool paused;            // at the range's start,
    bool *offline;          // and by core
    struct spill *kept;
    uint64_t switch_count; // among those
};

void cut_init(struct cut *cut, const struct model *model, const struct selection *selection,
              enum other_threads others, struct strings *strings);
void cut_free(struct cut *cut);

// A sink's `take`, whose context is the cut.
struct ccviz_error *cut_take(void *context, const struct event *events, size_t count);

bool cut_keeps_thread(const struct cut *cut, uint32_t thread);
bool cut_keeps_core(const struct cut *cut, unsigned core);
int32_t cut_stand_in(const struct cut *cut, unsigned core); // the tid that runs in place of the others
