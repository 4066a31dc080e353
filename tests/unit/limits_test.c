// The model's own limit.
#include "base/bounds.h"
#include "tests/unit/story.h"

// No switch follows from the one before, so the last ones are still held when the trace ends.
static struct ccviz_error *name_too_many(void *context, struct event_sink *sink)
{
    (void)context;
    facts_note_time(sink->facts, 0, 0);
    for (int32_t tid = 1; tid <= MAX_THREADS + 1; tid += 2)
        sink_emit(sink, &(struct event){0, EVENT_SWITCH, .tid = tid, .other_tid = tid + 1});
    return NULL;
}

TEST(one_thread_too_many_is_refused)
{
    AUTO_MODEL struct model *model = NULL;
    EXPECT_ERROR(model_build("crowd", name_too_many, NULL, &model), "more than 4,000,000 threads");
}
