// Which thread a tid means, through forks, deaths and execs; and what wakes it.
#include "analyzer/model/builder/life_steps.h"

uint32_t life_begin(struct builder *builder, int32_t tid)
{
    uint32_t thread = builder->lives.count;
    array_push(&builder->lives, {.tid = tid, .other_tid = tid, .left_core = NO_CORE, .core = NO_CORE});
    array_push(&builder->model->threads, {.leader = NO_THREAD, .parent = NO_THREAD, .died_ns = INT64_MAX});
    if (tid > TID_IDLE)
        tid_give(&builder->tids, tid, thread);
    return thread;
}

// The tid of a thread that left dead is named again. Gives the thread that it means now.
uint32_t life_after_death(struct builder *builder, uint32_t thread)
{
    struct life *old = &builder->lives.items[thread];
    if (builder->has_forks) { // no fork made a new one, so the dying thread slept once more
        old->dead = false;
        builder->model->threads.items[thread].died_ns = INT64_MAX;
        return thread;
    }
    struct wake wake = old->wake_is_tentative ? (struct wake){0} : old->wake;
    old->wake.known = false;
    int64_t died_ns = old->last_end_ns;
    uint32_t next = life_begin(builder, old->tid);
    builder->lives.items[next].wake = wake;
    builder->lives.items[next].last_end_ns = died_ns;
    builder->model->threads.items[next].born_ns = died_ns;
    return next;
}

// The thread that a fork makes. A tid can be named before its fork, and one fork can have two events: so a
// holder of the tid that has never run is the child itself.
static uint32_t forked_child(struct builder *builder, int32_t tid)
{
    uint32_t holder = tid_holder(&builder->tids, tid);
    if (holder == NO_HOLDER)
        return life_begin(builder, tid);
    const struct life *life = &builder->lives.items[holder];
    struct thread *thread = &builder->model->threads.items[holder];
    if (!life->has_run && !life->was_sampled && (thread->forked || !life->wake.known))
        return holder;
    thread->died_ns = MIN(thread->died_ns, builder->now_ns);
    if (life->core != NO_CORE) // the old holder's last switch is missing
        slices_lose(builder, life->core, 0);
    return life_begin(builder, tid);
}

void life_fork(struct builder *builder, const struct event *event, uint32_t parent)
{
    builder->has_forks = true;
    uint32_t child = forked_child(builder, event->tid);
    struct thread *threads = builder->model->threads.items;
    if (!threads[child].forked)
        threads[child].born_ns = builder->lives.items[child].last_end_ns = builder->now_ns;
    threads[child].forked = true;
    if (parent >= FIRST_THREAD && parent != NO_THREAD && parent != child) {
        threads[child].parent = parent;
        threads[child].is_target |= threads[parent].is_target;
        if (event->detail == FORK_THREAD && threads[parent].leader != NO_THREAD)
            threads[child].leader = threads[parent].leader;
        threads[child].policy = threads[child].policy ?: threads[parent].policy;
        if (!builder->lives.items[child].name)
            life_name(builder, child, builder->lives.items[parent].name);
    }
    if (event->detail == FORK_PROCESS)
        threads[child].leader = child;
    life_name(builder, child, event->name);
}

// An exec from a second thread gives it its leader's tid. Newer kernels hand the old one to the dying leader.
void life_take_tid(struct builder *builder, int32_t old_tid, int32_t new_tid)
{
    uint32_t caller = life_of(builder, old_tid), leader = tid_holder(&builder->tids, new_tid);
    builder->lives.items[caller].tid = new_tid;
    builder->lives.items[caller].other_tid = old_tid;
    builder->model->threads.items[caller].leader = caller;
    if (leader != NO_HOLDER && leader != caller) {
        builder->lives.items[leader].other_tid = old_tid;
        map_put(&builder->successors, leader, caller);
        map_put(&builder->successors, caller, MAP_ABSENT);
    }
    tid_give(&builder->tids, new_tid, caller);
    tid_give(&builder->tids, old_tid, leader);
    map_put(&builder->coming_execs, old_tid, MAP_ABSENT);
}

void life_exec(struct builder *builder, const struct event *event)
{
    uint32_t holder = tid_holder(&builder->tids, event->tid);
    bool taken = holder != NO_HOLDER && builder->lives.items[holder].other_tid == event->other_tid;
    if (event->other_tid > TID_IDLE && event->other_tid != event->tid && !taken)
        life_take_tid(builder, event->other_tid, event->tid);
    uint32_t thread = life_of(builder, event->tid);
    builder->lives.items[thread].other_tid = event->tid;
    builder->model->threads.items[thread].leader = thread;
    if (!builder->model->threads.items[thread].exec_ns)
        builder->model->threads.items[thread].exec_ns = builder->now_ns;
    life_name(builder, thread, event->name);
}

static void forget_wakeups(struct builder *builder)
{
    array_each (life, &builder->lives)
        life->wake.known &= life->wake.source != WAKE_WAKEUP;
}

void life_wake(struct builder *builder, const struct event *event, uint32_t waker, uint32_t thread)
{
    if (event->detail == WAKE_WAKING && !builder->model->has_waking) {
        builder->model->has_waking = true;
        forget_wakeups(builder);
    }
    builder->model->has_wakes |= event->detail != WAKE_NEW;
    if (event->detail == WAKE_WAKEUP && builder->model->has_waking)
        return;
    wake_set(array_extend(&builder->wakes, 1), event, builder->now_ns, waker, thread);
    life_offer_wake(builder, &builder->lives.items[thread], builder->wakes.count - 1);
}
