// Builds a model from a script of blocks and wake-ups.
#include "tests/unit/play.h"

static void enter(struct event_sink *sink, int64_t time_ns, char who)
{
    sink_emit(sink, &(struct event){time_ns, EVENT_SWITCH, LEFT_PREEMPTED, who - 'A', TID_IDLE,
                                    .other_tid = TID(who),
                                    .other_name = strings_intern_part(&sink->facts->strings, &who, 1)});
}

static void play_cue(struct event_sink *sink, const struct cue *cue, int64_t time_ns)
{
    struct trace_facts *facts = sink->facts;
    uint16_t core = cue->who == '.' ? 0 : cue->who - 'A';
    int32_t tid = cue->who == '.' ? TID_IDLE : TID(cue->who);
    if (cue->mark)
        sink_emit(sink, &(struct event){time_ns, EVENT_MARK, *cue->mark == '+' ? MARK_BEGIN : MARK_END, core,
                                        tid, strings_intern(&facts->strings, cue->mark + 1)});
    for (const char *woken = cue->wakes; woken && *woken; woken++) {
        if (cue->wakes_at)
            sink_emit(sink,
                      &(struct event){time_ns, EVENT_WAKE_STACK, 0, core, tid,
                                      .stack = stack_from(facts, cue->wakes_at), .amount = TID(*woken)});
        sink_emit(sink,
                  &(struct event){time_ns, EVENT_WAKE, WAKE_WAKING, core, TID(*woken), .other_tid = tid});
        enter(sink, time_ns, *woken);
    }
    if (!cue->blocks_at)
        return;
    string_id lock = strings_intern(&facts->strings, cue->lock);
    if (*cue->blocks_at)
        sink_emit(sink, &(struct event){time_ns, EVENT_WAIT_STACK, 0, core, tid, lock,
                                        .stack = stack_from(facts, cue->blocks_at),
                                        .amount = (uint64_t)lock << 12});
    sink_emit(sink, &(struct event){time_ns, EVENT_SWITCH,
                                    cue->uninterruptible ? LEFT_UNINTERRUPTIBLE : LEFT_SLEEPING, core, tid});
}

static struct ccviz_error *perform(void *context, struct event_sink *sink)
{
    const struct play *play = context;
    int repeats = MAX(play->repeats, 1);
    sink->facts->has_target = sink->facts->recorded_throughout = true;
    for (int i = 0; i < play->threads; i++) {
        facts_note_time(sink->facts, i, 0);
        facts_note_time(sink->facts, i, MS(play->length_ms) * repeats);
    }
    for (int i = 0; i < play->threads; i++) {
        sink_emit(sink, &(struct event){0, EVENT_TARGET, .core = NO_CORE, .tid = TID('A') + i});
        enter(sink, 0, (char)('A' + i));
    }
    for (int repeat = 0; repeat < repeats; repeat++)
        for (const struct cue *cue = play->cues; cue < play->cues + play->cue_count; cue++)
            play_cue(sink, cue, MS(repeat * play->length_ms + cue->ms));
    return NULL;
}

struct model *model_from_play(struct play play)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("play", perform, &play, &model));
    return model;
}
