// Tells which thread of one run is which of another.
#include "analyzer/compare/matching.h"

// The recorded program's come first. Of threads older than the trace, only the tids tell the order.
static int by_creation(const void *left, const void *right)
{
    const struct thread *a = *(const struct thread *const *)left, *b = *(const struct thread *const *)right;
    return COMPARE(b->is_target, a->is_target)
               ?: COMPARE(a->born_ns, b->born_ns) ?: COMPARE(a->tid, b->tid) ?: COMPARE(a, b);
}

uint32_t *thread_ordinals(struct compared_trace trace)
{
    const struct model *model = trace.model;
    AUTO_ARRAY ARRAY(const struct thread *) selected = {0};
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (trace.selection->threads[thread])
            array_push(&selected, &model->threads.items[thread]);
    array_sort(&selected, by_creation);
    uint32_t *ordinals = allocate(model->threads.count, sizeof *ordinals);
    AUTO_FREE uint32_t *namesakes = allocate(model->facts.strings.texts.count + 1, sizeof *namesakes);
    array_each (thread, &selected)
        ordinals[*thread - model->threads.items] = ++namesakes[(*thread)->name];
    return ordinals;
}

uint32_t numbering_of(struct numbering *numbering, const char *name, uint32_t ordinal)
{
    uint64_t key = map_key(strings_intern(&numbering->names, name), ordinal);
    if (map_get(&numbering->numbers, key) == MAP_ABSENT)
        map_put(&numbering->numbers, key, numbering->count++);
    return map_get(&numbering->numbers, key);
}

void numbering_free(struct numbering *numbering)
{
    strings_free(&numbering->names);
    map_free(&numbering->numbers);
}

uint32_t *match_threads(struct compared_trace before, struct compared_trace after)
{
    AUTO_FREE uint32_t *before_ordinals = thread_ordinals(before), *after_ordinals = thread_ordinals(after);
    AUTO(numbering_free) struct numbering numbering = {0};
    AUTO(map_free) struct map threads_before = {0};
    for (uint32_t thread = 0; thread < before.model->threads.count; thread++)
        if (before_ordinals[thread])
            map_put(&threads_before,
                    numbering_of(&numbering, thread_name(before.model, thread), before_ordinals[thread]),
                    thread);
    uint32_t *matches = allocate(after.model->threads.count, sizeof *matches);
    for (uint32_t thread = 0; thread < after.model->threads.count; thread++) {
        uint32_t match = map_get(&threads_before, numbering_of(&numbering, thread_name(after.model, thread),
                                                               after_ordinals[thread]));
        matches[thread] = match == MAP_ABSENT ? NO_THREAD : match;
    }
    return matches;
}
