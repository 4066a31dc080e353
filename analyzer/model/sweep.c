// Sweeps a window's chunks. Each worker goes through all of their stays, and visits those of its own threads.
// The few stays that it needs from other chunks come through cursors.
#include "analyzer/model/sweep.h"

#include "base/parallel.h"

enum {
    STAYS_WORTH_A_WORKER = 1 << 13,
    NARROW_WINDOWS_A_CHUNK = 32,
    MOST_CHUNKS_GROUPED = 4,
    BATCH_STAYS = 256,
    SOON_STAYS = 3,
    FETCHED_AHEAD = 24, // slices
};

struct job {
    const struct model *model;
    const bool *chosen;
    struct interval window;
    stay_visitor *visit;
    void *context;
    size_t first_chunk, beyond_chunk;
    uint32_t first_threads[MOST_SWEEP_WORKERS + 1]; // of each worker
};

struct follower {
    struct slice last;
    bool has_last;
};

// A chunk's wake-ups or migrations, as a list for each of a worker's threads. Rows count from 1.
struct chains {
    uint32_t *heads; // by thread of the worker; one more takes the rows of all others
    ARRAY(uint32_t) nexts;
};

struct worker {
    struct sweep sweep; // first, so that it leads back here
    const struct job *job;
    uint32_t first_thread, thread_count, unfinished;
    bool *wanted; // by occupant: its own threads, until they are finished
    struct follower *followers;
    // Of the chunk under way.
    struct interval chunk_time;
    const struct part *carried_wakes, *wakes, *migrations;
    struct chains wake_chains, move_chains;
    bool has_move_chains; // few visitors ask for migrations
};

static inline struct follower *follower_of(const struct worker *worker, uint32_t thread)
{
    return &worker->followers[thread - worker->first_thread];
}

ALWAYS_INLINE void take(struct worker *worker, uint32_t thread, const struct stay *stay)
{
    const struct job *job = worker->job;
    struct follower *follower = follower_of(worker, thread);
    if (!stay || stay->slice.end_ns >= job->window.start_ns)
        job->visit(job->context, &worker->sweep, thread, follower->has_last ? &follower->last : NULL, stay);
    if (stay) {
        follower->last = stay->slice;
        follower->has_last = true;
    }
    if (!stay || stay->slice.end_ns >= job->window.end_ns) {
        worker->wanted[thread] = false;
        worker->unfinished--;
    }
}

// Takes what it needs of the thread's stays before the first chunk.
static void catch_up(struct worker *worker, uint32_t thread)
{
    const struct job *job = worker->job;
    AUTO_ARRAY ARRAY(struct stay) earlier = {0};
    each_row (stay, thread_stays_before_chunk(job->model, thread, job->first_chunk)) {
        array_push(&earlier, *stay);
        if (stay->slice.end_ns < job->window.start_ns)
            break;
    }
    while (earlier.count && worker->wanted[thread])
        take(worker, thread, &earlier.items[--earlier.count]);
}

static void take_rest(struct worker *worker, uint32_t thread, struct stay_cursor *stays)
{
    while (worker->wanted[thread])
        take(worker, thread, row_next(stays));
}

static void chains_clear(struct chains *chains, const struct worker *worker, size_t rows)
{
    memset(chains->heads, 0, (worker->thread_count + 1) * sizeof *chains->heads);
    array_reserve(&chains->nexts, rows + 1);
}

static inline void chains_put_first(struct chains *chains, const struct worker *worker, uint32_t thread,
                                    uint32_t row)
{
    uint32_t *head = &chains->heads[MIN(thread - worker->first_thread, worker->thread_count)];
    chains->nexts.items[row] = *head;
    *head = row;
}

static inline const struct wake *wake_at(const struct worker *worker, uint32_t row)
{
    uint32_t carried = worker->carried_wakes->count;
    return row <= carried ? (const struct wake *)worker->carried_wakes->rows + row - 1
                          : (const struct wake *)worker->wakes->rows + (row - carried - 1);
}

static void chain_wakes(struct worker *worker)
{
    uint32_t wakes = worker->carried_wakes->count + worker->wakes->count;
    chains_clear(&worker->wake_chains, worker, wakes);
    for (uint32_t row = wakes; row; row--)
        if (wake_at(worker, row)->is_linked)
            chains_put_first(&worker->wake_chains, worker, wake_at(worker, row)->wakee, row);
}

static void chain_moves(struct worker *worker)
{
    const struct migration *moves = worker->migrations->rows;
    chains_clear(&worker->move_chains, worker, worker->migrations->count);
    for (uint32_t row = worker->migrations->count; row; row--)
        chains_put_first(&worker->move_chains, worker, moves[row - 1].thread, row);
    worker->has_move_chains = true;
}

// A thread's stays with SLICE_WOKEN take its linked wake-ups one by one. 0 where there is none.
static inline uint32_t take_wake(struct worker *worker, const struct packed_slice *slice)
{
    uint32_t *head = &worker->wake_chains.heads[slice->occupant - worker->first_thread];
    uint32_t row = slice->flags & SLICE_WOKEN ? *head : 0;
    *head = row ? worker->wake_chains.nexts.items[row] : *head;
    return row;
}

bool sweep_migration(struct sweep *sweep, uint32_t thread, struct interval wait, int64_t after_ns,
                     const struct migration **found)
{
    struct worker *worker = (struct worker *)sweep;
    if (!sweep->core_count || wait.start_ns <= worker->chunk_time.start_ns ||
        wait.end_ns >= worker->chunk_time.end_ns)
        return false;
    if (!worker->has_move_chains)
        chain_moves(worker);
    const struct migration *moves = worker->migrations->rows;
    const uint32_t *nexts = worker->move_chains.nexts.items;
    uint32_t *head = &worker->move_chains.heads[thread - worker->first_thread];
    while (*head && moves[*head - 1].time_ns < wait.start_ns)
        *head = nexts[*head];
    *found = NULL;
    for (uint32_t row = *head; row && moves[row - 1].time_ns <= wait.end_ns; row = nexts[row]) {
        *found = &moves[row - 1];
        if ((*found)->time_ns > after_ns)
            break;
    }
    return true;
}

struct found_stay {
    const struct packed_slice *slice;
    unsigned core;
};

ALWAYS_INLINE void take_found(struct worker *worker, struct found_stay found)
{
    uint32_t thread = found.slice->occupant, wake_row = take_wake(worker, found.slice);
    struct follower *follower = follower_of(worker, thread);
    worker->sweep.cores[found.core].visited = found.slice;
    if (found.slice[1].start_ns < worker->job->window.start_ns) {
        *follower = (struct follower){slice_unpack(found.slice, found.core), true};
        return;
    }
    if (!follower->has_last)
        catch_up(worker, thread);
    if (!worker->wanted[thread])
        return;
    struct stay stay = {slice_unpack(found.slice, found.core)};
    if (wake_row && wake_counts(worker->job->model, wake_at(worker, wake_row))) {
        stay.wake = *wake_at(worker, wake_row);
        stay.wake.is_linked = false;
    }
    take(worker, thread, &stay);
}

// Whose a stay is cannot be predicted, so a batch of them is sifted with no branch. False where the index
// disagrees with itself.
static bool take_in_order(struct worker *worker, const uint16_t *order, size_t count)
{
    struct core_rest *cores = worker->sweep.cores;
    for (size_t from = 0; from < count && worker->unfinished; from += BATCH_STAYS) {
        struct found_stay batch[BATCH_STAYS];
        size_t own = 0;
        for (size_t i = from; i < MIN(count, from + BATCH_STAYS); i++) {
            const struct packed_slice *slice = core_take_stay(&cores[order[i]]);
            if (!slice)
                return false;
            __builtin_prefetch(slice + FETCHED_AHEAD); // the processor cannot follow so many arrays
            batch[own] = (struct found_stay){slice, order[i]};
            own += worker->wanted[slice->occupant];
        }
        for (size_t i = 0; i < own; i++) {
            uint32_t later = worker->sweep.later_thread =
                batch[MIN(i + 2 * SOON_STAYS, own - 1)].slice->occupant;
            worker->sweep.soon_thread = batch[MIN(i + SOON_STAYS, own - 1)].slice->occupant;
            __builtin_prefetch(follower_of(worker, later));
            take_found(worker, batch[i]);
        }
    }
    return true;
}

static void sweep_chunk(struct worker *worker, size_t chunk)
{
    struct store *store = worker->job->model->store;
    AUTO_PIN struct pin order = chunk_pin(store, chunk, PART_ORDER),
                        carried = chunk_pin(store, chunk, PART_CARRIED_WAKES),
                        wakes = chunk_pin(store, chunk, PART_WAKES),
                        migrations = chunk_pin(store, chunk, PART_MIGRATIONS);
    AUTO(hold_end) struct hold *hold = hold_begin(store); // for the visitor's cursors
    worker->chunk_time = (struct interval){store->chunks.items[chunk]->start_ns, chunk_end_ns(store, chunk)};
    worker->carried_wakes = carried.part;
    worker->wakes = wakes.part;
    worker->migrations = migrations.part;
    worker->has_move_chains = false;
    chain_wakes(worker);
    worker->sweep.cores = segments_pin(store, chunk);
    worker->sweep.core_count = store->cores.count;
    if (!take_in_order(worker, order.part->rows, order.part->count))
        __atomic_store_n(&store->failed, true, __ATOMIC_RELAXED);
    segments_release(store, worker->sweep.cores);
    worker->sweep = (struct sweep){worker->sweep.worker};
}

#define each_unfinished(thread, worker)                                                                      \
    for (uint32_t thread = (worker)->first_thread; thread - (worker)->first_thread < (worker)->thread_count; \
         thread++)                                                                                           \
        if ((worker)->wanted[thread])

// A cursor would group that chunk's rows, only to read one of them.
static bool some_goes_on_in(const struct worker *worker, size_t chunk)
{
    each_unfinished (thread, worker) {
        const struct presence *presence = presence_from(worker->job->model->store, thread, chunk);
        if (presence && presence->first_chunk < chunk)
            return true;
    }
    return false;
}

static void sweep_chunks(struct worker *worker)
{
    const struct job *job = worker->job;
    size_t chunk = job->first_chunk;
    for (; chunk < job->beyond_chunk; chunk++)
        sweep_chunk(worker, chunk);
    if (some_goes_on_in(worker, chunk))
        sweep_chunk(worker, chunk++);
    AUTO(hold_end) struct hold *hold = hold_begin(job->model->store);
    each_unfinished (thread, worker) {
        if (!follower_of(worker, thread)->has_last)
            catch_up(worker, thread);
        struct stay_cursor stays = thread_stays_from_chunk(job->model, thread, chunk);
        take_rest(worker, thread, &stays);
    }
}

static void follow_by_cursors(struct worker *worker)
{
    const struct job *job = worker->job;
    AUTO(hold_end) struct hold *hold = hold_begin(job->model->store);
    each_unfinished (thread, worker) {
        struct stay before;
        if (thread_stay_before(job->model, thread, job->window.start_ns, &before))
            take(worker, thread, &before);
        struct stay_cursor stays =
            thread_stays(job->model, thread, (struct interval){job->window.start_ns, INT64_MAX});
        take_rest(worker, thread, &stays);
    }
}

// A viewer that is zoomed in on a small trace asks about one chunk again and again, so grouping its rows
// pays.
static bool is_narrow(const struct job *job)
{
    const struct store *store = job->model->store;
    int64_t chunks_ns =
        chunk_end_ns(store, job->beyond_chunk - 1) - store->chunks.items[job->first_chunk]->start_ns;
    return store->chunks.count <= MOST_CHUNKS_GROUPED &&
           job->window.end_ns - job->window.start_ns < chunks_ns / NARROW_WINDOWS_A_CHUNK;
}

static void work(void *context, size_t index)
{
    const struct job *job = context;
    uint32_t first = job->first_threads[index], count = job->first_threads[index + 1] - first;
    AUTO_FREE bool *wanted = allocate(job->model->threads.count, sizeof *wanted);
    AUTO_FREE struct follower *followers = allocate(count, sizeof *followers);
    AUTO_FREE uint32_t *heads = allocate(count + 1, 2 * sizeof *heads);
    struct worker worker = {
        {index}, job, first, count, 0, wanted, followers, .wake_chains = {heads}, {heads + count + 1}};
    for (uint32_t thread = first; thread < first + count; thread++) {
        wanted[thread] = job->chosen[thread] && thread_may_live_in(job->model, thread, job->window);
        worker.unfinished += wanted[thread];
    }
    if (!worker.unfinished)
        return;
    (is_narrow(job) ? follow_by_cursors : sweep_chunks)(&worker);
    array_free(&worker.wake_chains.nexts);
    array_free(&worker.move_chains.nexts);
}

// Gives the number of workers. Each gets a run of threads, so that their figures share no cache line, and
// about as many stays as the others.
static size_t share_threads(struct job *job, size_t most_workers)
{
    uint32_t threads = job->model->threads.count;
    AUTO_FREE uint64_t *stays = allocate(threads, sizeof *stays);
    uint64_t total = 0, so_far = 0;
    for (size_t chunk = job->first_chunk; chunk < job->beyond_chunk && most_workers > 1; chunk++) {
        AUTO_PIN struct pin pin = chunk_pin(job->model->store, chunk, PART_SUMS);
        const struct chunk_sum *sums = pin.part->rows;
        for (const struct chunk_sum *sum = sums; sum < sums + pin.part->count; sum++) {
            uint32_t count = sum->occupant >= FIRST_THREAD && job->chosen[sum->occupant] ? sum->slices : 0;
            stays[sum->occupant] += count;
            total += count;
        }
    }
    size_t workers = MIN(most_workers, 1 + total / STAYS_WORTH_A_WORKER), started = 1;
    job->first_threads[0] = FIRST_THREAD;
    for (uint32_t thread = FIRST_THREAD; thread < threads && started < workers; so_far += stays[thread++])
        if ((so_far + stays[thread] / 2) * workers > total * started)
            job->first_threads[started++] = thread;
    job->first_threads[started] = threads;
    return started;
}

void sweep_stays(const struct model *model, const bool *chosen, struct interval window,
                 enum window_order order, stay_visitor *visit, void *context)
{
    struct store *store = model->store;
    if (!store->chunks.count || !memchr(chosen + FIRST_THREAD, true, model->threads.count - FIRST_THREAD))
        return;
    struct job job = {model, chosen, window, visit, context, store_chunk_at(store, window.start_ns)};
    job.beyond_chunk = store_chunk_at(store, window.end_ns) + 1;
    window_fetch(model, window);
    parallel_for(share_threads(&job, order == IN_PARALLEL ? MIN(parallel_jobs(), MOST_SWEEP_WORKERS) : 1),
                 work, &job);
}
