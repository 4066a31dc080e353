// Picks a selection's events from a trace's.
#include "analyzer/export/cut.h"

#include "analyzer/model/cursors.h"

enum {
    FIRST_STAND_IN = (1 << 22) + 1 // above any tid that the kernel gives out
};

void cut_init(struct cut *cut, const struct model *model, const struct selection *selection,
              enum other_threads others, struct strings *strings)
{
    int64_t zero_ns = model->facts.span.first_ns;
    *cut = (struct cut){
        .model = model,
        .selection = selection,
        .others = others,
        .zero_ns = zero_ns,
        .first_ns = zero_ns + MAX(selection->start_ns, 0),
        .last_ns = zero_ns + MIN(selection->end_ns - 1, model->end_ns),
        .stand_in_name = others == OTHERS_MERGED ? strings_intern(strings, "[other]") : NO_STRING,
        .older_of_tid = allocate(model->threads.count, sizeof *cut->older_of_tid),
        .offline = allocate(MAX_CORES, sizeof *cut->offline),
    };
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        cut->older_of_tid[thread] = map_get(&cut->newest_of_tid, model->threads.items[thread].tid);
        map_put(&cut->newest_of_tid, model->threads.items[thread].tid, thread);
    }
}

void cut_free(struct cut *cut)
{
    map_free(&cut->newest_of_tid);
    free(cut->older_of_tid);
    free(cut->offline);
}

bool cut_keeps_thread(const struct cut *cut, uint32_t thread)
{
    return !cut->selection->by_thread || cut->selection->threads[thread];
}

bool cut_keeps_core(const struct cut *cut, unsigned core)
{
    return !cut->selection->by_core || core_set_has(&cut->selection->cores, core);
}

int32_t cut_stand_in(const struct cut *cut, unsigned core)
{
    return cut->others == OTHERS_MERGED && core != NO_CORE ? FIRST_STAND_IN + (int32_t)core : TID_IDLE;
}

static bool is_selected(const struct cut *cut, const struct event *event, int32_t tid)
{
    int64_t time_ns = MAX(event->time_ns, cut->zero_ns) - cut->zero_ns;
    if (tid == TID_RUNNING) {
        return cut->selection->threads[core_occupant_at(cut->model, event->core, time_ns)];
    }
    uint32_t thread = map_get(&cut->newest_of_tid, tid);
    if (thread == MAP_ABSENT)
        return false;
    while (cut->model->threads.items[thread].born_ns > time_ns && cut->older_of_tid[thread] != MAP_ABSENT)
        thread = cut->older_of_tid[thread];
    return cut->selection->threads[thread];
}

// True where it put the core's stand-in for the thread.
static bool hide(const struct cut *cut, const struct event *event, int32_t *tid)
{
    if (*tid <= TID_IDLE || is_selected(cut, event, *tid))
        return false;
    *tid = cut_stand_in(cut, event->core);
    return true;
}

// False where nothing of the event concerns a selected thread.
static bool keep_to_threads(const struct cut *cut, struct event *event)
{
    switch (event->kind) {
    case EVENT_LOST:
    case EVENT_PAUSE:
    case EVENT_RESUME:
    case EVENT_REFILL:
        return true;
    case EVENT_SWITCH:
        if (hide(cut, event, &event->tid)) {
            event->name = cut->stand_in_name;
            event->detail = LEFT_SLEEPING;
        }
        if (hide(cut, event, &event->other_tid))
            event->other_name = cut->stand_in_name;
        return event->tid != event->other_tid;
    case EVENT_WAKE:
    case EVENT_FORK:
        hide(cut, event, &event->other_tid);
        return is_selected(cut, event, event->tid);
    case EVENT_PROCESS:
    case EVENT_TARGET:
    case EVENT_RUNNING:
        return false; // told afresh, from the model
    default:
        return is_selected(cut, event, event->tid);
    }
}

static bool keep_to_cores(const struct cut *cut, struct event *event)
{
    switch (event->kind) {
    case EVENT_MIGRATE:
        event->core = cut_keeps_core(cut, event->core) ? event->core : event->from_core;
        return cut_keeps_core(cut, event->from_core);
    case EVENT_SWITCH:
    case EVENT_SAMPLE:
    case EVENT_WAIT_STACK:
    case EVENT_WAKE_STACK:
    case EVENT_RUNNING:
    case EVENT_WAKE:
        return cut_keeps_core(cut, event->core);
    case EVENT_LOST:
    case EVENT_PAUSE:
    case EVENT_RESUME:
        return event->core == NO_CORE || cut_keeps_core(cut, event->core);
    default: // of a thread, whichever core logged it
        if (event->core == NO_CORE || cut_keeps_core(cut, event->core))
            return true;
        event->core = NO_CORE;
        return event->tid != TID_RUNNING;
    }
}

struct ccviz_error *cut_take(void *context, const struct event *events, size_t count)
{
    struct cut *cut = context;
    for (size_t i = 0; i < count; i++) {
        struct event event = events[i];
        int64_t time_ns = MAX(event.time_ns, cut->zero_ns);
        if (time_ns < cut->first_ns && (event.kind == EVENT_PAUSE || event.kind == EVENT_RESUME))
            *(event.core == NO_CORE ? &cut->paused : &cut->offline[event.core]) = event.kind == EVENT_PAUSE;
        if (time_ns >= cut->first_ns && time_ns <= cut->last_ns &&
            (!cut->selection->by_thread || keep_to_threads(cut, &event)) &&
            (!cut->selection->by_core || keep_to_cores(cut, &event))) {
            // Left on its core, it would tie with time zero's switches, and make that core seem recorded.
            if (event.time_ns < cut->zero_ns && event_traits[event.kind].is_life_event)
                event.core = NO_CORE;
            event.time_ns = time_ns;
            spill_add(cut->kept, &event, sizeof event);
            cut->switch_count += event.kind == EVENT_SWITCH;
        }
    }
    return NULL;
}
