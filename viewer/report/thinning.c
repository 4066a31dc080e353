// Thins a trace to some windows of time. A slice stays or goes as a whole, and one that goes becomes idle
// time, so the switches that stay still follow from one another.
#include "viewer/report/thinning.h"

enum {
    MOST_HELD = 12,
    MOST_THREADS_AN_EVENT = 3,
};

// A switch is two things, which stay or go apart.
enum parts {
    LEAVING = 1,
    ENTERING = 2,
    WHOLE = LEAVING | ENTERING,
};

struct numbered {
    struct event event;
    uint64_t number; // its place in the trace
    enum parts parts;
};

typedef ARRAY(struct numbered) numbered_list;

struct followed {
    numbered_list held; // its events from its last switch-in on, until it is known whether they are needed
    ARRAY(struct open_span {
        struct numbered begin;
        bool is_kept;
    }) spans;
    string_id name;
    bool is_known;
    bool is_kept; // all of its events stay, until it next enters a core unneeded
    bool needs_next_slice;
};

struct thinning {
    const struct trace_facts *facts;
    const window_list *windows;
    size_t most_events, window;
    bool is_inside;
    uint64_t number;
    numbered_list kept;
    ARRAY(struct followed) threads;
    struct map thread_of_tid, tid_on_core;
};

struct thinning *thinning_new(const struct trace_facts *facts, const window_list *windows, size_t most_events)
{
    struct thinning *thinning = allocate(1, sizeof *thinning);
    *thinning = (struct thinning){facts, windows, most_events};
    return thinning;
}

void thinning_release(struct thinning **thinning)
{
    AUTO_FREE struct thinning *gone = STEAL(*thinning);
    if (!gone)
        return;
    array_each (thread, &gone->threads) {
        array_free(&thread->held);
        array_free(&thread->spans);
    }
    array_free(&gone->threads);
    array_free(&gone->kept);
    map_free(&gone->thread_of_tid);
    map_free(&gone->tid_on_core);
}

// NULL for the idle task and the unknown. It lasts until the next event.
static inline struct followed *follow(struct thinning *thinning, int32_t tid)
{
    if (tid <= TID_IDLE)
        return NULL;
    uint32_t index = map_get(&thinning->thread_of_tid, tid);
    if (index != MAP_ABSENT)
        return &thinning->threads.items[index];
    map_put(&thinning->thread_of_tid, tid, thinning->threads.count);
    return array_extend(&thinning->threads, 1);
}

static void keep_held(struct thinning *thinning, struct followed *thread)
{
    if (!thread)
        return;
    array_each (held, &thread->held)
        array_push(&thinning->kept, *held);
    thread->held.count = 0;
    thread->is_kept = true;
}

// True where the event is the first to name the thread, or renames it.
static inline bool tells_of(struct followed *thread, string_id name)
{
    if (!thread || (thread->is_known && (!name || name == thread->name)))
        return false;
    thread->is_known = true;
    thread->name = name ?: thread->name;
    return true;
}

static inline void add(struct thinning *thinning, struct followed *thread, const struct event *event,
                       enum parts parts, bool is_needed)
{
    if (is_needed)
        keep_held(thinning, thread);
    numbered_list *list = &thinning->kept;
    if (!is_needed && !(thread && thread->is_kept)) {
        if (!thread)
            return;
        list = &thread->held;
        // A switch must not go, or the slice would have no end.
        if (list->count >= MOST_HELD && array_last(list)->event.kind != EVENT_SWITCH)
            list->count--;
    }
    array_reserve(list, 1);
    list->items[list->count++] = (struct numbered){*event, thinning->number, parts};
}

static void take_switch(struct thinning *thinning, const struct event *event)
{
    uint32_t holder = map_get(&thinning->tid_on_core, event->core);
    // The first on its core, one after a loss and one amid an exec all show something that must stay.
    bool is_telling =
        thinning->is_inside || holder == MAP_ABSENT || (int32_t)holder != MAX(event->tid, TID_IDLE);
    if (is_telling && holder != MAP_ABSENT)
        keep_held(thinning, follow(thinning, (int32_t)holder));
    bool is_last = leave_is_last(event->detail);
    struct followed *leaver = follow(thinning, event->tid);
    add(thinning, leaver, event, LEAVING, tells_of(leaver, event->name) || is_telling || is_last);
    if (leaver && is_last)
        leaver->is_known = false; // its tid may come back as another thread's

    struct followed *comer = follow(thinning, event->other_tid);
    is_telling |= tells_of(comer, event->other_name);
    if (comer) {
        is_telling |= comer->needs_next_slice;
        if (!is_telling)
            comer->held.count = 0;
        comer->is_kept = comer->needs_next_slice = false;
    }
    add(thinning, comer, event, ENTERING, is_telling);
    map_put(&thinning->tid_on_core, event->core, MAX(event->other_tid, TID_IDLE));
}

static void take_mark(struct thinning *thinning, const struct event *event)
{
    struct followed *thread = follow(thinning, event->tid);
    bool is_kept = thinning->is_inside || tells_of(thread, NO_STRING) || !thread;
    struct numbered numbered = {*event, thinning->number, WHOLE};
    if (thread && event->detail == MARK_BEGIN)
        array_push(&thread->spans, {numbered, is_kept});
    for (size_t i = thread && event->detail == MARK_END ? thread->spans.count : 0; i--;) {
        struct open_span *span = &thread->spans.items[i];
        if (event->name && event->name != span->begin.event.name)
            continue;
        is_kept = span->is_kept;
        memmove(span, span + 1, (--thread->spans.count - i) * sizeof *span);
        break;
    }
    if (is_kept)
        array_push(&thinning->kept, numbered);
}

static void take_other(struct thinning *thinning, struct event event)
{
    // Outside the windows, the slice that would say who is meant may be gone.
    uint32_t holder = map_get(&thinning->tid_on_core, event.core);
    bool has_other = event.kind == EVENT_WAKE || event.kind == EVENT_FORK;
    if (holder != MAP_ABSENT && holder && event.tid == TID_RUNNING)
        event.tid = (int32_t)holder;
    if (holder != MAP_ABSENT && holder && has_other && event.other_tid == TID_RUNNING)
        event.other_tid = (int32_t)holder;
    if (event.kind == EVENT_MARK)
        return take_mark(thinning, &event);

    bool is_frequent =
        event.kind == EVENT_WAKE || event.kind == EVENT_MIGRATE || event_traits[event.kind].has_stack;
    bool is_needed = thinning->is_inside || !is_frequent;
    struct followed *thread = follow(thinning, event.tid);
    is_needed |= tells_of(
        thread, event.kind == EVENT_AFFINITY || event.kind == EVENT_WAIT_STACK ? NO_STRING : event.name);
    is_needed |= has_other && tells_of(follow(thinning, event.other_tid), NO_STRING);
    if (!is_frequent && holder != MAP_ABSENT)
        keep_held(thinning, follow(thinning, (int32_t)holder));
    if (is_needed || event.kind != EVENT_SAMPLE)
        add(thinning, thread, &event, WHOLE, is_needed);
    if (thread && event.kind == EVENT_FORK)
        thread->needs_next_slice = true; // one that never ran would be taken for the next with its tid
}

static void cross_edge(struct thinning *thinning)
{
    thinning->window += thinning->is_inside;
    thinning->is_inside = !thinning->is_inside;
    array_each (thread, &thinning->threads) {
        keep_held(thinning, thread);
        thread->needs_next_slice |= !thinning->is_inside;
        array_each (span, &thread->spans) {
            if (!span->is_kept)
                array_push(&thinning->kept, span->begin);
            span->is_kept = true;
        }
    }
}

bool thinning_overflowed(const struct thinning *thinning)
{
    return thinning->kept.count > 2 * thinning->most_events; // a switch counts twice
}

struct ccviz_error *thinning_take(void *context, const struct event *events, size_t count)
{
    struct thinning *thinning = context;
    for (const struct event *event = events; event < events + count; event++, thinning->number++) {
        int64_t time_ns = (int64_t)((uint64_t)event->time_ns - (uint64_t)thinning->facts->span.first_ns);
        while (thinning->window < thinning->windows->count) {
            struct interval window = thinning->windows->items[thinning->window];
            if (time_ns < (thinning->is_inside ? window.end_ns : window.start_ns))
                break;
            cross_edge(thinning);
        }
        array_reserve(&thinning->threads, MOST_THREADS_AN_EVENT);
        if (event->kind == EVENT_SWITCH)
            take_switch(thinning, event);
        else
            take_other(thinning, *event);
    }
    return thinning_overflowed(thinning) ? error_new("it has too many events for a report") : NULL;
}

static int compare_numbers(const void *left, const void *right)
{
    return COMPARE(((const struct numbered *)left)->number, ((const struct numbered *)right)->number);
}

event_list thinning_finish(struct thinning *thinning)
{
    array_each (thread, &thinning->threads) // who holds each core at the end
        keep_held(thinning, thread);
    array_sort(&thinning->kept, compare_numbers);
    event_list events = {0};
    for (size_t i = 0; i < thinning->kept.count; i++) {
        struct numbered kept = thinning->kept.items[i];
        if (i + 1 < thinning->kept.count && thinning->kept.items[i + 1].number == kept.number)
            kept.parts |= thinning->kept.items[++i].parts;
        if (!(kept.parts & LEAVING) && kept.event.tid > TID_IDLE) {
            kept.event.tid = TID_IDLE;
            kept.event.name = NO_STRING;
            kept.event.detail = LEFT_PREEMPTED;
        }
        if (!(kept.parts & ENTERING) && kept.event.other_tid > TID_IDLE) {
            kept.event.other_tid = TID_IDLE;
            kept.event.other_name = NO_STRING;
        }
        array_push(&events, kept.event);
    }
    return events;
}

void blank_unused_stacks(struct stacks *stacks, const event_list *events)
{
    AUTO_FREE bool *stack_used = allocate(stacks->stacks.count, sizeof(bool));
    AUTO_FREE bool *frame_used = allocate(stacks->frames.count, sizeof(bool));
    array_each (event, events)
        if (event_traits[event->kind].has_stack && event->stack != NO_STACK)
            stack_used[event->stack] = true;
    for (size_t id = stacks->stacks.count; id--;) {
        struct stack *stack = &stacks->stacks.items[id];
        if (!stack_used[id])
            *stack = (struct stack){NO_STACK};
        else if (stack->caller != NO_STACK)
            stack_used[stack->caller] = true;
        frame_used[stack->frame] = true;
    }
    for (size_t id = 0; id < stacks->frames.count; id++)
        if (!frame_used[id])
            stacks->frames.items[id] = (struct frame){0};
}
