// A model as text, to compare two.
#include "tests/unit/all_rows.h"

#include "analyzer/model/cursors.h"
#include "base/buffer.h"
#include "tests/unit/chance.h"

static void put_slice(struct buffer *text, const struct slice *slice)
{
    buffer_printf(text, "%ld-%ld %u>%u core %u>%u %u %u\n", (long)slice->start_ns, (long)slice->end_ns,
                  slice->occupant, slice->next_occupant, slice->core, slice->next_core, slice->left,
                  slice->flags);
}

static void put_wake(struct buffer *text, const struct wake *wake)
{
    buffer_printf(text, "wake %ld %u>%u %u>%u %u %d\n", (long)wake->time_ns, wake->waker, wake->wakee,
                  wake->core, wake->target_core, wake->source, wake->known);
}

static void put_thread(struct buffer *text, const struct model *model, uint32_t thread, struct interval range)
{
    each_row (stay, thread_stays(model, thread, range)) {
        put_slice(text, &stay->slice);
        put_wake(text, &stay->wake);
    }
    each_row (stay, thread_stays_backward(model, thread, range))
        put_slice(text, &stay->slice);
    struct stay before;
    if (thread_stay_before(model, thread, range.start_ns, &before))
        put_slice(text, &before.slice);
    each_row (wake, wakes_of(model, thread, range))
        put_wake(text, wake);
    each_row (wake, wakes_by(model, thread, range))
        put_wake(text, wake);
    each_row (move, migrations_of(model, thread, range))
        buffer_printf(text, "move %ld %u\n", (long)move->time_ns, move->to_core);
}

static void put_lists(struct buffer *text, const struct model *model)
{
    array_each (thread, &model->threads) {
        buffer_printf(text, "thread %d %s %u %u %u %ld-%ld\n", thread->tid, model_text(model, thread->name),
                      thread->priority, thread->leader, thread->parent, (long)thread->born_ns,
                      (long)thread->died_ns);
        put_wake(text, &thread->last_wake);
    }
    each_row (sample, samples_in(model, ALL_TIME))
        buffer_printf(text, "sample %ld %u\n", (long)sample->time_ns, sample->thread);
    each_row (mark, marks_in(model, ALL_TIME))
        buffer_printf(text, "mark %ld-%ld %u\n", (long)mark->start_ns, (long)mark->end_ns, mark->thread);
    array_each (gap, &model->gaps)
        buffer_printf(text, "gap %ld-%ld %u\n", (long)gap->start_ns, (long)gap->end_ns, gap->core);
    array_each (warning, &model->facts.warnings)
        buffer_printf(text, "%s\n", *warning);
    buffer_printf(text, "%lu %d %d %d\n", (unsigned long)model->switch_count, model->has_migrations,
                  model->has_waking, model->has_wakes);
}

char *describe_all_rows(const struct model *model, uint64_t seed)
{
    struct buffer text = {0};
    put_lists(&text, model);
    for (int turn = 0; turn < 4; turn++) {
        int64_t start_ns = turn ? test_random(&seed, model->end_ns / 50 + 1) * 50 : 0;
        struct interval range = {start_ns, turn ? start_ns + 1 + test_random(&seed, 200) * 25 - turn % 2
                                                : model->end_ns + 1};
        core_set_each (core, &model->rows) {
            each_row (slice, core_slices(model, core, range))
                put_slice(&text, slice);
            each_row (slice, core_slices_backward(model, core, range))
                put_slice(&text, slice);
            buffer_printf(&text, "at %u\n", core_occupant_at(model, core, start_ns));
        }
        each_row (mark, marks_in(model, range))
            buffer_printf(&text, "mark in range %ld-%ld\n", (long)mark->start_ns, (long)mark->end_ns);
        each_row (sample, samples_in(model, range))
            buffer_printf(&text, "sample in range %ld\n", (long)sample->time_ns);
        AUTO_FREE struct tally *tallies = tally_between(model, range.start_ns, range.end_ns);
        for (uint32_t thread = 0; thread < model->threads.count; thread++) {
            const struct tally *tally = &tallies[thread];
            buffer_printf(&text, "tally %ld %ld %ld %ld %ld %ld\n", (long)tally->run_ns, (long)tally->slices,
                          (long)tally->switches, (long)tally->preemptions, (long)tally_cross_core(tally),
                          (long)tally->migrations);
            put_thread(&text, model, thread, range);
        }
    }
    return buffer_steal(&text);
}
