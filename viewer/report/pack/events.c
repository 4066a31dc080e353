// Packs and unpacks events. Most of an event follows from those before it: who leaves a core is who entered
// it, and a thread keeps its name. A field that is as expected takes one zero, and zeros compress to almost
// nothing.
#include "viewer/report/pack/pack.h"

#include "base/map.h"

enum field {
    FIELD_KIND,
    FIELD_TIME,
    FIELD_CORE,
    FIELD_TID,
    FIELD_SWITCH_CORE,
    FIELD_SWITCH_FROM,
    FIELD_SWITCH_TO,
    FIELD_OTHER_TID,
    FIELD_NAME,
    FIELD_STACK,
    FIELD_AMOUNT,
    FIELD_FROM_CORE,
    FIELD_TO_CORE,
    FIELD_CONTEXT,
    FIELD_TARGET_CORE,
    FIELD_PRIORITY,
};

enum {
    RECENT_TIDS = 100
};

struct expectations {
    struct codec *codec;
    int64_t tick_ns;
    struct map holder_of_core, core_of_tid, name_of_tid, stack_of_tid, priority_of_tid;
    int32_t recent_tids[RECENT_TIDS]; // the latest first
    uint16_t core;
    uint64_t amount[EVENT_KINDS]; // by kind
};

static void expectations_free(struct expectations *expected)
{
    map_free(&expected->holder_of_core);
    map_free(&expected->core_of_tid);
    map_free(&expected->name_of_tid);
    map_free(&expected->stack_of_tid);
    map_free(&expected->priority_of_tid);
}

static uint64_t code_field(struct expectations *expected, enum field field, uint64_t value)
{
    return code_unsigned(expected->codec, CODEC_FIRST_FREE_STREAM + 2 * field, value);
}

static int64_t code_change(struct expectations *expected, enum field field, int64_t value, int64_t from)
{
    int64_t change = (int64_t)((uint64_t)value - (uint64_t)from);
    return (int64_t)((uint64_t)from +
                     (uint64_t)code_signed(expected->codec, CODEC_FIRST_FREE_STREAM + 2 * field, change));
}

static uint32_t code_guess(struct expectations *expected, enum field field, uint32_t value, uint32_t guess)
{
    uint64_t coded = code_field(expected, field, value == guess ? 0 : (uint64_t)value + 1);
    return coded ? coded - 1 : guess;
}

// 0 is the guess, then come the recent tids by their place, then any tid.
static int32_t code_tid(struct expectations *expected, enum field field, int32_t tid, int32_t guess)
{
    int32_t *recent = expected->recent_tids;
    size_t place = 0;
    while (!expected->codec->is_reading && tid != guess && place < RECENT_TIDS && recent[place] != tid)
        place++;
    uint64_t coded = code_field(expected, field,
                                tid == guess          ? 0
                                : place < RECENT_TIDS ? 1 + place
                                                      : 1 + RECENT_TIDS + (uint64_t)(uint32_t)tid);
    if (!coded)
        return guess;
    place = MIN(coded - 1, RECENT_TIDS - 1);
    tid = coded <= RECENT_TIDS ? recent[place] : (int32_t)(coded - 1 - RECENT_TIDS);
    memmove(recent + 1, recent, place * sizeof *recent);
    return recent[0] = tid;
}

static string_id code_name(struct expectations *expected, int32_t tid, unsigned core, string_id name)
{
    uint64_t key = map_key(tid == TID_IDLE ? core : NO_CORE, tid); // each core's idle task has its own name
    uint32_t guess = map_get(&expected->name_of_tid, key);
    unsigned choice = code_field(expected, FIELD_NAME, name == guess ? 0 : !name ? 1 : 2);
    if (choice < 2)
        return choice ? NO_STRING : guess;
    name = code_string(expected->codec, name);
    map_put(&expected->name_of_tid, key, name);
    return name;
}

static uint8_t code_priority(struct expectations *expected, int32_t tid, uint8_t priority)
{
    priority = code_guess(expected, FIELD_PRIORITY, priority, map_get(&expected->priority_of_tid, tid));
    map_put(&expected->priority_of_tid, tid, priority);
    return priority;
}

static int32_t holder_of(const struct expectations *expected, unsigned core)
{
    return (int32_t)map_get(&expected->holder_of_core, core);
}

// A thread mostly runs where it last ran or was sent, so the core follows from who enters it.
static void code_switch(struct expectations *expected, struct event *event)
{
    event->other_tid = code_tid(expected, FIELD_SWITCH_TO, event->other_tid, TID_IDLE);
    uint32_t guess =
        event->other_tid > TID_IDLE ? map_get(&expected->core_of_tid, event->other_tid) : expected->core;
    event->core = code_guess(expected, FIELD_SWITCH_CORE, event->core, guess);
    event->tid = code_tid(expected, FIELD_SWITCH_FROM, event->tid, holder_of(expected, event->core));
    event->other_name = code_name(expected, event->other_tid, event->core, event->other_name);
    event->priority = code_priority(expected, event->tid, event->priority);
    event->other_priority = code_priority(expected, event->other_tid, event->other_priority);
    map_put(&expected->holder_of_core, event->core, event->other_tid);
    map_put(&expected->core_of_tid, event->other_tid, event->core);
}

static void code_destination(struct expectations *expected, struct event *event)
{
    uint32_t last = map_get(&expected->core_of_tid, event->tid);
    if (event->kind == EVENT_MIGRATE) {
        event->from_core = code_guess(expected, FIELD_FROM_CORE, event->from_core, last);
        event->to_core = code_guess(expected, FIELD_TO_CORE, event->to_core, event->core);
        map_put(&expected->core_of_tid, event->tid, event->to_core);
        return;
    }
    unsigned both = code_field(expected, FIELD_CONTEXT, event->context << 1 | event->has_target);
    event->context = both >> 1;
    event->has_target = both & 1;
    if (event->has_target)
        event->target_core = code_guess(expected, FIELD_TARGET_CORE, event->target_core, last);
}

static void code_other_kind(struct expectations *expected, struct event *event)
{
    event->core = code_guess(expected, FIELD_CORE, event->core, expected->core);
    int32_t holder = holder_of(expected, event->core);
    event->tid = code_tid(expected, FIELD_TID, event->tid, holder);
    if (event_traits[event->kind].has_stack) {
        uint64_t key = map_key(event->kind, event->tid);
        event->stack = code_guess(expected, FIELD_STACK, event->stack, map_get(&expected->stack_of_tid, key));
        map_put(&expected->stack_of_tid, key, event->stack);
    } else {
        event->other_tid = code_tid(expected, FIELD_OTHER_TID, event->other_tid,
                                    event->kind == EVENT_WAKE ? holder : TID_IDLE);
    }
    if (event->kind == EVENT_MIGRATE || event->kind == EVENT_WAKE) {
        code_destination(expected, event);
    } else {
        uint64_t *last = &expected->amount[event->kind];
        *last = event->amount = code_change(expected, FIELD_AMOUNT, (int64_t)event->amount, (int64_t)*last);
    }
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

// Text traces count whole microseconds.
static int64_t tick_of(const event_list *events)
{
    int64_t tick_ns = 0;
    for (size_t i = 0; i < events->count && tick_ns != 1; i++)
        tick_ns =
            events->items[i].time_ns == INT64_MIN ? 1 : common_divisor(events->items[i].time_ns, tick_ns);
    return tick_ns ?: 1;
}

void code_events(struct codec *codec, event_list *events)
{
    AUTO(expectations_free) struct expectations expected = {codec, .tick_ns = tick_of(events)};
    CODE(codec, expected.tick_ns);
    CODE_LENGTH(codec, events);
    uint64_t ticks = 0;
    array_each (event, events) {
        ticks += code_field(&expected, FIELD_TIME, (uint64_t)(event->time_ns / expected.tick_ns) - ticks);
        event->time_ns = (int64_t)ticks * expected.tick_ns;
        unsigned both = code_field(&expected, FIELD_KIND, event->detail * EVENT_KINDS + event->kind);
        event->kind = both % EVENT_KINDS;
        event->detail = both / EVENT_KINDS;
        if (event->kind == EVENT_SWITCH)
            code_switch(&expected, event);
        else
            code_other_kind(&expected, event);
        bool names_thread = event_traits[event->kind].names_thread || event->kind == EVENT_SAMPLE;
        event->name = code_name(&expected, names_thread ? event->tid : TID_UNKNOWN, event->core, event->name);
        expected.core = event->core;
    }
}
