// `why`, `path` and the blame by time, against a plain version that goes instant by instant. A simulated
// scheduler writes both the events and what really happened, so the plain version reads nothing of the model.
#include "analyzer/threads/blame.h"
#include "analyzer/waits/account.h"
#include "analyzer/waits/path.h"
#include "tests/unit/story.h"

enum {
    CORES = 3,
    THREADS = 12, // numbered from 1, as their tids; 0 is idle, or nobody
    TICKS = 500,  // of 1 ns
    STORIES = 150,
};

enum truth {
    UNBORN,
    RUNNING,
    QUEUED,
    BLOCKED,
    DEAD
};

struct instant {
    enum truth state;
    int waker;  // blocked: who will end the block
    int behind; // queued: who holds its core
};

struct world {
    uint64_t seed;
    bool loses_events;
    struct event_sink *sink;
    int now, born, running[CORES];
    struct actor {
        enum truth state;
        int core, since, parent;
    } actors[THREADS + 1];
    struct instant at[TICKS][THREADS + 1];
};

static void emit(struct world *world, struct event event)
{
    event.time_ns = world->now;
    sink_emit(world->sink, &event);
}

// A random thread in this state, on this core or, with -1, on any; or 0.
static int pick(struct world *world, enum truth state, int core)
{
    int start = (int)test_random(&world->seed, THREADS);
    for (int i = 0; i < THREADS; i++) {
        int thread = (start + i) % THREADS + 1;
        if (world->actors[thread].state == state && (core < 0 || world->actors[thread].core == core))
            return thread;
    }
    return 0;
}

static void switch_core(struct world *world, int core, enum leave_reason reason)
{
    int left = world->running[core], next = pick(world, QUEUED, core);
    if (!next && (!left || reason == LEFT_PREEMPTED))
        return;
    emit(world, (struct event){.kind = EVENT_SWITCH,
                               .detail = left ? reason : LEFT_PREEMPTED,
                               .core = core,
                               .tid = left,
                               .other_tid = next});
    world->actors[left].state = reason == LEFT_PREEMPTED ? QUEUED : reason == LEFT_DEAD ? DEAD : BLOCKED;
    world->actors[left].since = world->now;
    world->actors[next].state = RUNNING;
    world->running[core] = next;
}

static void move(struct world *world, int thread, int core)
{
    struct actor *actor = &world->actors[thread];
    int to = (int)test_random(&world->seed, CORES);
    if (thread && to != actor->core)
        emit(
            world,
            (struct event){
                .kind = EVENT_MIGRATE, .core = core, .tid = thread, .from_core = actor->core, .to_core = to});
    actor->core = to;
}

static void wake(struct world *world, int core, int waker)
{
    int thread = pick(world, BLOCKED, -1);
    if (!thread)
        return;
    emit(world, (struct event){.kind = EVENT_WAKE, .core = core, .tid = thread, .other_tid = waker});
    for (int tick = world->actors[thread].since; tick < world->now; tick++)
        world->at[tick][thread].waker = waker;
    world->actors[thread].state = QUEUED;
    move(world, thread, core);
}

static void fork_thread(struct world *world, int core)
{
    int parent = world->running[core];
    if (!parent || world->born == THREADS)
        return;
    int child = ++world->born;
    world->actors[child] = (struct actor){QUEUED, (core + 1) % CORES, .parent = parent};
    emit(world, (struct event){.kind = EVENT_FORK, .core = core, .tid = child, .other_tid = parent});
    emit(world, (struct event){
                    .kind = EVENT_WAKE, .detail = WAKE_NEW, .core = core, .tid = child, .other_tid = parent});
    emit(world, (struct event){.kind = EVENT_MIGRATE,
                               .core = core,
                               .tid = child,
                               .from_core = core,
                               .to_core = (core + 1) % CORES});
}

static void act(struct world *world)
{
    int core = (int)test_random(&world->seed, CORES);
    unsigned roll = test_random(&world->seed, 100);
    if (roll < 30)
        switch_core(world, core, roll < 25 ? LEFT_SLEEPING : LEFT_UNINTERRUPTIBLE);
    else if (roll < 40)
        switch_core(world, core, LEFT_PREEMPTED);
    else if (roll < 41)
        switch_core(world, core, LEFT_DEAD);
    else if (roll < 62)
        wake(world, core, roll < 59 ? world->running[core] : 0);
    else if (roll < 68)
        move(world, pick(world, QUEUED, -1), core);
    else if (roll < 74)
        fork_thread(world, core);
    else if (roll < 75 && world->loses_events)
        emit(world, (struct event){.kind = EVENT_LOST, .core = core});
}

static struct ccviz_error *simulate(void *context, struct event_sink *sink)
{
    struct world *world = context;
    world->sink = sink;
    sink->facts->recorded_throughout = sink->facts->migrations_recorded = true;
    for (int core = 0; core < CORES; core++) {
        core_set_add(&sink->facts->online, core);
        facts_note_time(sink->facts, core, 0);
        facts_note_time(sink->facts, core, TICKS);
    }
    for (int core = 0; core < CORES; core++) {
        world->actors[++world->born] = (struct actor){QUEUED, core};
        switch_core(world, core, LEFT_PREEMPTED);
    }
    for (; world->now < TICKS; world->now++) {
        if (world->now)
            act(world);
        for (int thread = 1; thread <= THREADS; thread++) {
            const struct actor *actor = &world->actors[thread];
            world->at[world->now][thread] =
                (struct instant){actor->state, .behind = world->running[actor->core]};
        }
    }
    return NULL;
}

// Whose time each instant is.
struct owners {
    int of[TICKS];
};

static struct owners plain_account(const struct world *world, int thread, struct interval range)
{
    struct owners owners = {0};
    for (int64_t tick = range.start_ns; tick < range.end_ns; tick++) {
        int owner = thread;
        while (world->at[tick][owner].state == UNBORN || world->at[tick][owner].waker)
            owner = world->at[tick][owner].waker ?: world->actors[owner].parent;
        owners.of[tick] = owner;
    }
    return owners;
}

static struct owners plain_path(const struct world *world, int thread, struct interval range)
{
    struct owners owners = {0};
    for (int64_t tick = range.end_ns - 1; tick >= range.start_ns; tick--) {
        while (world->at[tick][thread].state == UNBORN)
            thread = world->actors[thread].parent;
        if (world->at[tick][thread].waker && world->at[tick + 1][thread].state != BLOCKED)
            thread = world->at[tick][thread].waker;
        owners.of[tick] = thread;
    }
    return owners;
}

struct check {
    const struct world *world;
    const struct model *model;
    struct owners expected;
    int covered[TICKS];
    size_t wrong, unknown, followed;
    uint32_t asked;
};

static int tid_of(const struct model *model, uint32_t thread)
{
    return thread == NO_THREAD ? -1 : model->threads.items[thread].tid;
}

static void check_segment(void *context, const struct segment *segment)
{
    static const enum segment_state states[] = {
        [RUNNING] = SEGMENT_RUNNING, [QUEUED] = SEGMENT_WAITING, [BLOCKED] = SEGMENT_BLOCKED};
    struct check *check = context;
    int tid = tid_of(check->model, segment->thread);
    check->followed += segment->thread != check->asked;
    check->unknown += segment->state == SEGMENT_UNKNOWN;
    for (int64_t tick = segment->start_ns; tick < segment->end_ns; tick++) {
        const struct instant *truth = &check->world->at[tick][tid];
        check->covered[tick]++;
        if (check->world->loses_events) // what is told must still be true of its thread
            check->wrong += segment->state != SEGMENT_UNKNOWN && segment->state != states[truth->state];
        else
            check->wrong +=
                tid != check->expected.of[tick] || segment->state != states[truth->state] ||
                (truth->state == QUEUED && tid_of(check->model, segment->behind) != truth->behind);
    }
}

static void check_linked_segment(void *context, const struct segment *segment, const struct link *links)
{
    const struct check *check = context;
    CU_ASSERT(segment->depth ? links[0].thread == check->asked : segment->thread == check->asked);
    check_segment(context, segment);
}

static void check_trail(struct check *check, struct trail trail, bool is_path)
{
    int tid = tid_of(check->model, trail.thread);
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(check->model);
    memset(check->covered, 0, sizeof check->covered);
    check->asked = trail.thread;
    check->expected = (is_path ? plain_path : plain_account)(check->world, tid, trail.range);
    if (is_path)
        path_visit(&kinds, trail, check_segment, check);
    else
        account_visit(&kinds, trail, check_linked_segment, check);
    for (int tick = 0; tick < TICKS; tick++)
        check->wrong += check->covered[tick] != (tick >= trail.range.start_ns && tick < trail.range.end_ns);
}

static struct check check_stories(bool loses_events)
{
    struct check check = {0};
    for (uint64_t seed = 1; seed <= STORIES; seed++) {
        AUTO_FREE struct world *world = allocate(1, sizeof *world);
        *world = (struct world){seed, loses_events};
        AUTO_MODEL struct model *model = NULL;
        EXPECT_OK(model_build("simulated", simulate, world, &model));
        check.world = world;
        check.model = model;
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
            int64_t end_ns =
                1 + test_random(&world->seed, MIN(model->threads.items[thread].died_ns, TICKS - 1));
            struct trail trail = {thread, {thread % 2 ? 0 : test_random(&world->seed, end_ns), end_ns}};
            check_trail(&check, trail, false);
            check_trail(&check, trail, true);
        }
    }
    check.world = NULL;
    check.model = NULL;
    return check;
}

TEST(accounts_and_paths_agree_with_the_plain_way_at_every_instant)
{
    struct check check = check_stories(false);
    EXPECT_INT(check.wrong, 0);
    EXPECT_INT(check.unknown, 0);
    CU_ASSERT(check.followed > 10000);
}

TEST(across_gaps_they_still_tile_the_range_and_guess_nothing)
{
    struct check check = check_stories(true);
    EXPECT_INT(check.wrong, 0);
    CU_ASSERT(check.unknown > 1000);
}

static void check_blamed(const struct model *model, struct blamed blamed, const int64_t *ticks_by_tid)
{
    int64_t most = 0;
    for (int tid = 1; tid <= THREADS; tid++)
        most = MAX(most, ticks_by_tid[tid]);
    EXPECT_INT(blamed.ns, most);
    EXPECT_INT(blamed.thread == NO_THREAD ? 0 : ticks_by_tid[tid_of(model, blamed.thread)], most);
}

TEST(blame_goes_to_the_waker_and_the_holder_of_the_most_instants)
{
    for (uint64_t seed = 1; seed <= STORIES; seed++) {
        AUTO_FREE struct world *world = allocate(1, sizeof *world);
        world->seed = seed;
        AUTO_MODEL struct model *model = NULL;
        EXPECT_OK(model_build("simulated", simulate, world, &model));
        AUTO_SELECTION struct selection selection =
            select_from(model, (struct selection_request){"100-400ns"});
        AUTO_SELECTION_TIMES struct selection_times times = {0};
        AUTO_FREE struct thread_blame *blames = blame_threads(model, &selection, &times);
        for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
            int64_t wakers[THREADS + 1] = {0}, holders[THREADS + 1] = {0};
            for (int tick = 100; tick < 400; tick++) {
                const struct instant *truth = &world->at[tick][tid_of(model, thread)];
                wakers[truth->waker]++;
                holders[truth->state == QUEUED ? truth->behind : 0]++;
            }
            check_blamed(model, blames[thread].blocked_by, wakers);
            check_blamed(model, blames[thread].waited_behind, holders);
        }
    }
}
