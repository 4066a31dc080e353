// Packs a chunk's thread sums into shared memory, and adds them to a range's.
#include "analyzer/threads/kept_sums.h"

#include "analyzer/model/store/store.h"
#include "analyzer/threads/thread_sums.h"
#include "base/buffer.h"
#include "base/cursor.h"
#include "base/parallel.h"
#include "base/shared_memory.h"

#include <stdatomic.h>

struct record {
    struct interval reach; // the thread's waits in the chunk, whole. A range that cuts one is measured anew
    uint32_t thread, at, size; // from the piece's start
    bool allowed_known;
};

// One chunk's: a record for each thread that lives in it, then their bytes.
struct piece {
    size_t count;
    struct record records[];
};

// All of it lies in one shared mapping, in which a piece is never changed or taken away.
struct kept_sums {
    const struct model *model;
    struct selection selection; // over the whole trace
    size_t room_bytes;
    _Atomic size_t used_bytes;
    const struct piece *_Atomic pieces[]; // by chunk
};

struct kept_sums *kept_sums_new(const struct model *model, const struct selection *selection,
                                size_t room_bytes)
{
    size_t head_bytes = roundup(sizeof(struct kept_sums) + model->store->chunks.count * sizeof(void *),
                                _Alignof(struct piece));
    room_bytes += head_bytes;
    struct kept_sums *kept = shared_memory_new(room_bytes);
    if (!kept)
        return NULL;
    *kept = (struct kept_sums){model, *selection, room_bytes, head_bytes};
    kept->selection.start_ns = 0;
    kept->selection.end_ns = model->end_ns + 1;
    return kept;
}

void kept_sums_free(struct kept_sums *kept)
{
    if (kept)
        shared_memory_free(kept, kept->room_bytes);
}

// The figures that are plain sums.
struct addends {
    int64_t *of[SHOWN_STATES + REASON_COUNT + 5];
};

static struct addends addends_of(struct thread_sums *sums)
{
    struct thread_times *times = &sums->times;
    struct addends addends = {{[SHOWN_STATES + REASON_COUNT] = &times->beside_idle_ns,
                               &times->beside_allowed_idle_ns,
                               &times->in_long_waits.any_ns,
                               &times->in_long_waits.allowed_ns,
                               &sums->blame.throttled_ns}};
    for (size_t state = 0; state < SHOWN_STATES; state++)
        addends.of[state] = &times->state_ns[state];
    for (size_t reason = 0; reason < REASON_COUNT; reason++)
        addends.of[SHOWN_STATES + reason] = &sums->blame.blocked_ns[reason];
    return addends;
}

static void pack_ledger(struct buffer *out, ledger *entries, enum ledger_ties ties)
{
    ledger_settle(entries, ties);
    buffer_varint(out, entries->count);
    array_each (entry, entries) {
        buffer_varint(out, entry->key);
        buffer_varint(out, entry->amount);
    }
    array_free(entries);
}

static void add_ledger(struct cursor *in, ledger *entries, enum ledger_ties ties)
{
    for (uint64_t left = cursor_varint(in); left; left--) {
        uint32_t key = cursor_varint(in);
        ledger_add(entries, ties, key, (int64_t)cursor_varint(in));
    }
}

// Sorted, most waits are a byte apart.
static void pack_waits(struct buffer *out, struct thread_sums *sums)
{
    buffer_varint(out, sums->waits.count);
    buffer_varint(out, sums->times.latency.max_at_ns);
    durations_sort(&sums->waits);
    for (size_t i = 0; i < sums->waits.count; i++)
        buffer_varint(out, sums->waits.items[i] - (i ? sums->waits.items[i - 1] : 0));
    array_free(&sums->waits);
}

static void add_waits(struct cursor *in, struct thread_sums *sums)
{
    struct latency latency = {cursor_varint(in)};
    latency.max_at_ns = (int64_t)cursor_varint(in);
    int64_t *waits_ns = array_extend(&sums->waits, latency.count);
    for (size_t i = 0; i < latency.count; i++)
        waits_ns[i] = latency.max_ns += (int64_t)cursor_varint(in);
    latency_add(&sums->times.latency, latency);
}

struct packing {
    struct thread_sums *sums;
    struct buffer *packed; // by thread
};

static void pack_thread(void *context, size_t thread)
{
    const struct packing *packing = context;
    struct thread_sums *sums = &packing->sums[thread];
    if (!sums->times.listed && !life_ns(&sums->times) && !sums->waits.count)
        return;
    struct buffer out = {0};
    struct addends addends = addends_of(sums);
    for (size_t i = 0; i < COUNT_OF(addends.of); i++)
        buffer_varint(&out, *addends.of[i]);
    buffer_u8(&out, sums->times.listed);
    buffer_u8(&out, sums->blame.behind_is_partial);
    pack_waits(&out, sums);
    pack_ledger(&out, &sums->wakers, FIRST_TO_GET_THERE);
    pack_ledger(&out, &sums->preempters, FIRST_TO_GET_THERE);
    pack_ledger(&out, &sums->blockers, FIRST_SEEN);
    pack_ledger(&out, &sums->holders, FIRST_SEEN);
    packing->packed[thread] = out;
}

struct adding {
    const struct piece *piece;
    const struct measuring *measuring;
};

static void add_record(void *context, size_t index)
{
    const struct adding *adding = context;
    const struct record *record = &adding->piece->records[index];
    if (!adding->measuring->selection->threads[record->thread])
        return;
    struct thread_sums *sums = &adding->measuring->sums[record->thread];
    struct cursor in = cursor_over((const char *)adding->piece + record->at, record->size, false);
    struct addends addends = addends_of(sums);
    for (size_t i = 0; i < COUNT_OF(addends.of); i++)
        *addends.of[i] += (int64_t)cursor_varint(&in);
    sums->times.listed |= cursor_u8(&in);
    sums->blame.behind_is_partial |= cursor_u8(&in);
    add_waits(&in, sums);
    add_ledger(&in, &sums->wakers, FIRST_TO_GET_THERE);
    add_ledger(&in, &sums->preempters, FIRST_TO_GET_THERE);
    add_ledger(&in, &sums->blockers, FIRST_SEEN);
    add_ledger(&in, &sums->holders, FIRST_SEEN);
}

static struct buffer measure_piece(const struct kept_sums *kept, const struct stack_kinds *kinds,
                                   struct interval window)
{
    size_t threads = kept->model->threads.count, count = 0;
    AUTO_FREE struct thread_sums *sums = allocate(threads, sizeof *sums);
    AUTO_FREE struct buffer *packed = allocate(threads, sizeof *packed);
    struct queues *queues = queues_new(kept->model, &kept->selection);
    thread_sums_measure(&(struct measuring){kept->model, &kept->selection, queues, kinds, sums}, window);
    parallel_for(threads, pack_thread, &(struct packing){sums, packed});
    for (uint32_t thread = 0; thread < threads; thread++)
        count += packed[thread].size > 0;
    struct buffer bytes = {0};
    buffer_fill(&bytes, 0, sizeof(struct piece) + count * sizeof(struct record));
    for (uint32_t thread = 0; thread < threads; thread++) {
        if (!packed[thread].size)
            continue;
        struct piece *piece = (struct piece *)bytes.bytes;
        piece->records[piece->count++] = (struct record){
            {window.start_ns - sums[thread].lead_ns, window.end_ns + sums[thread].overhang_ns},
            thread,
            bytes.size,
            packed[thread].size,
            queues_know_allowed(queues, thread)};
        buffer_add(&bytes, packed[thread].bytes, packed[thread].size);
        buffer_free(&packed[thread]);
    }
    queues_free(queues);
    return bytes;
}

static bool is_full(const struct kept_sums *kept)
{
    return kept->used_bytes > kept->room_bytes;
}

static void keep(struct kept_sums *kept, size_t chunk, const struct buffer *piece)
{
    size_t at = atomic_fetch_add(&kept->used_bytes, roundup(piece->size, _Alignof(struct piece)));
    if (at + piece->size <= kept->room_bytes)
        kept->pieces[chunk] = memcpy((char *)kept + at, piece->bytes, piece->size);
}

static bool serves_selection(const struct kept_sums *kept, const struct selection *selection)
{
    for (uint32_t thread = FIRST_THREAD; thread < kept->model->threads.count; thread++)
        if (selection->threads[thread] && !kept->selection.threads[thread])
            return false;
    return selection->by_core == kept->selection.by_core &&
           core_set_equal(&selection->cores, &kept->selection.cores);
}

static bool serves_range(const struct piece *piece, const struct measuring *measuring)
{
    const struct selection *selection = measuring->selection;
    for (const struct record *record = piece->records; record < piece->records + piece->count; record++)
        if (selection->threads[record->thread] &&
            (record->reach.start_ns < selection->start_ns || record->reach.end_ns > selection->end_ns ||
             record->allowed_known != queues_know_allowed(measuring->queues, record->thread)))
            return false;
    return true;
}

// False where the chunk has to be measured for this range.
static bool add_chunk(struct kept_sums *kept, const struct measuring *measuring, size_t chunk,
                      struct interval whole)
{
    AUTO_BUFFER struct buffer fresh = {0};
    const struct piece *piece = kept->pieces[chunk];
    if (!piece) {
        fresh = measure_piece(kept, measuring->kinds, whole);
        piece = (const struct piece *)fresh.bytes;
        if (!model_lost_rows(kept->model) && !kept->pieces[chunk])
            keep(kept, chunk, &fresh);
    }
    if (!serves_range(piece, measuring))
        return false;
    parallel_for(piece->count, add_record, &(struct adding){piece, measuring});
    return true;
}

int64_t kept_sums_measure(struct kept_sums *kept, struct measuring *measuring, struct interval range)
{
    const struct store *store = measuring->model->store;
    size_t chunk = store_chunk_at(store, range.start_ns + 1);
    struct interval window = model_sweep_window(measuring->model, range);
    if (kept && (kept->pieces[chunk] || !is_full(kept)) && serves_selection(kept, measuring->selection)) {
        bool is_last = chunk + 1 == store->chunks.count;
        struct interval whole = {store->chunks.items[chunk]->start_ns, chunk_end_ns(store, chunk) + is_last};
        window.end_ns = is_last ? range.end_ns : MIN(range.end_ns, whole.end_ns);
        if (window.start_ns == whole.start_ns && window.end_ns == whole.end_ns &&
            add_chunk(kept, measuring, chunk, whole))
            return window.end_ns;
    }
    thread_sums_measure(measuring, window);
    return window.end_ns;
}
