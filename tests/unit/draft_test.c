// Drafted pieces give the rows that the builder gives when it takes each event itself.
#include "analyzer/model/builder/builder.h"
#include "analyzer/model/builder/draft.h"
#include "analyzer/model/invariants.h"
#include "tests/unit/all_rows.h"
#include "tests/unit/chance.h"

struct telling {
    struct chance chance;
    bool drafted;
    ARRAY(struct event) events;
    size_t adopted; // events
};

static struct ccviz_error *keep_events(void *context, const struct event *events, size_t count)
{
    array_append(&((struct telling *)context)->events, events, count);
    return NULL;
}

// Adds what the random stories lack: names, priorities, samples, marks, and stamps that step back.
static void vary(struct telling *telling, struct strings *strings)
{
    uint64_t seed = telling->chance.seed;
    const string_id names[] = {NO_STRING, strings_intern(strings, "a"), strings_intern(strings, "b"),
                               strings_intern(strings, "c")};
    array_each (event, &telling->events) {
        event->name = names[test_random(&seed, COUNT_OF(names))];
        if (event->kind == EVENT_SWITCH) {
            event->other_name = names[test_random(&seed, COUNT_OF(names))];
            event->priority = test_random(&seed, 3);
            event->other_priority = test_random(&seed, 3);
        } else if (event->kind == EVENT_MIGRATE && test_random(&seed, 2)) {
            event->kind = test_random(&seed, 2) ? EVENT_SAMPLE : EVENT_MARK;
            event->stack = NO_STACK;
            event->detail = test_random(&seed, MARK_END + 1);
            event->core = test_random(&seed, 3) ? event->core : NO_CORE;
        } else if (event->kind == EVENT_WAKE && seed % 7 && telling->chance.tids % 2) {
            event->detail = telling->chance.tids % 4 == 1 ? WAKE_WAKING : WAKE_WAKEUP;
        }
        event->time_ns -= test_random(&seed, 90) ? 0 : 120;
    }
}

// With pieces of any length.
static struct ccviz_error *take_in_pieces(struct builder *builder, const struct event *events, size_t count)
{
    struct draft *draft = NULL;
    draft_make(&draft, events, count, 1);
    struct ccviz_error *error = builder_drafter.take(builder, events, count, draft);
    draft_free(draft);
    return error;
}

static struct ccviz_error *tell(void *context, struct event_sink *sink)
{
    struct telling *telling = context;
    AUTO_FREE struct event_sink *keeper = allocate(1, sizeof *keeper);
    *keeper = (struct event_sink){sink->facts, keep_events, telling};
    TRY(tell_at_random(&telling->chance, keeper));
    sink_flush(keeper);
    vary(telling, &sink->facts->strings);
    uint64_t seed = telling->chance.seed;
    for (size_t at = 0, count; at < telling->events.count; at += count) {
        count = telling->drafted ? 1 + test_random(&seed, MIN(telling->events.count - at, 60)) : 1;
        TRY(telling->drafted ? take_in_pieces(sink->context, telling->events.items + at, count)
                             : builder_take_singly(sink->context, telling->events.items + at, count));
    }
    telling->adopted = ((struct builder *)sink->context)->adopted_events;
    return NULL;
}

static char *rows_when_told(struct telling *telling, size_t chunk_rows)
{
    AUTO_MODEL struct model *model = model_new("chance");
    model->store->asked_chunk_rows = chunk_rows;
    EXPECT_OK(model_fill(model, tell, telling));
    EXPECT_OK(model_check(model));
    array_free(&telling->events);
    return describe_all_rows(model, 1);
}

TEST(drafted_pieces_give_the_same_model_as_single_events)
{
    enum {
        EVENTS = 250
    };
    size_t adopted[2] = {0}, told[2] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct telling plain = {{seed << 20 | seed, EVENTS, 3 + seed % 23, seed % 3 == 0, true}},
                       drafted = {plain.chance, true};
        AUTO_FREE char *expected = rows_when_told(&plain, CHUNK_ROWS),
                       *actual = rows_when_told(&drafted, seed % 2 ? CHUNK_ROWS : 40);
        CU_ASSERT(strcmp(actual, expected) == 0);
        adopted[plain.chance.damaged] += drafted.adopted;
        told[plain.chance.damaged] += EVENTS;
    }
    CU_ASSERT(adopted[false] > told[false] / 2 && adopted[true] > told[true] / 20);
}
