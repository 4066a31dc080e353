// Seeded random traces.
#include "tests/unit/chance.h"

#include "analyzer/model/invariants.h"

static struct event random_damage(struct chance *chance, struct event event)
{
    static const uint8_t kinds[] = {EVENT_SWITCH, EVENT_SWITCH, EVENT_WAKE,    EVENT_FORK,
                                    EVENT_EXEC,   EVENT_EXIT,   EVENT_LOST,    EVENT_PAUSE,
                                    EVENT_RESUME, EVENT_RESUME, EVENT_RUNNING, EVENT_PROCESS};
    event.kind = kinds[test_random(&chance->seed, COUNT_OF(kinds))];
    event.detail = test_random(&chance->seed, event.kind == EVENT_SWITCH ? LEFT_UNSEEN : 3);
    event.tid = (int32_t)test_random(&chance->seed, chance->tids + 2) - 1;
    event.other_tid = (int32_t)test_random(&chance->seed, chance->tids + 2) - 1;
    if ((event.kind == EVENT_PAUSE || event.kind == EVENT_RESUME) && test_random(&chance->seed, 2))
        event.core = NO_CORE;
    return event;
}

static struct event random_wake(struct chance *chance, struct event event)
{
    event.other_tid = event.tid;
    event.tid = 1 + (int32_t)test_random(&chance->seed, chance->tids);
    event.kind = test_random(&chance->seed, 3) ? EVENT_WAKE : EVENT_MIGRATE;
    event.detail = test_random(&chance->seed, 8) ? WAKE_WAKEUP : WAKE_WAKING;
    if (event.kind == EVENT_MIGRATE)
        event.to_core = test_random(&chance->seed, CHANCE_CORES);
    return event;
}

struct ccviz_error *tell_at_random(void *context, struct event_sink *sink)
{
    struct chance *chance = context;
    int32_t running[CHANCE_CORES] = {0}, left_core[MOST_TIDS + 1] = {0};
    int64_t now_ns = 5000;
    sink->facts->recorded_throughout = chance->seed % 2;
    for (unsigned i = 0; i < chance->events; i++) {
        unsigned core = test_random(&chance->seed, CHANCE_CORES);
        struct event event = {now_ns += test_random(&chance->seed, 4) * 50, EVENT_SWITCH,
                              test_random(&chance->seed, LEFT_DEAD), core, running[core]};
        int32_t next = (int32_t)test_random(&chance->seed, chance->tids + 1);
        for (int other = 0; other < CHANCE_CORES; other++)
            next = running[other] == next ? TID_IDLE : next;
        facts_note_time(sink->facts, core, now_ns);
        if (chance->damaged && !test_random(&chance->seed, 6)) {
            event = random_damage(chance, event);
        } else if (chance->with_wakes && !test_random(&chance->seed, 3)) {
            event = random_wake(chance, event);
        } else {
            chance->switches[running[core]]++;
            chance->cross_core[next] += left_core[next] && left_core[next] != (int32_t)core + 1;
            left_core[running[core]] = (int32_t)core + 1;
            event.other_tid = running[core] = next;
        }
        sink_emit(sink, &event);
    }
    return NULL;
}

struct model *random_model(struct chance *chance)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("chance", tell_at_random, chance, &model));
    EXPECT_OK(model_check(model));
    return model;
}

struct tally *tally_between(const struct model *model, int64_t start_ns, int64_t end_ns)
{
    return tally_threads(model, &(struct selection){start_ns, end_ns, .cores = model->rows});
}
