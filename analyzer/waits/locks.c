// The locks that threads blocked on.
#include "analyzer/waits/locks.h"

#include <inttypes.h>

struct finding {
    struct lock_set *set;
    const struct wait_lookup *lookup;
};

// Of equals, the first thread's: blocks come in no fixed order.
bool wait_total_is_outlasted(const struct wait_total *total, const struct seen_block *block)
{
    return block->ns > total->max_ns || (block->ns == total->max_ns && block->thread < total->max_thread);
}

void wait_total_add(struct wait_total *total, const struct seen_block *block)
{
    total->waits++;
    total->ns += block->ns;
    if (wait_total_is_outlasted(total, block)) {
        total->max_ns = block->ns;
        total->max_at_ns = block->stretch->start_ns;
        total->max_thread = block->thread;
    }
}

static void add_party(struct lock_set *set, struct party_key key, const struct seen_block *block)
{
    uint32_t party = array_intern(&set->parties, &set->party_places, &key);
    if (party == set->party_totals.count)
        array_extend(&set->party_totals, 1);
    wait_total_add(&set->party_totals.items[party], block);
}

static void add_block(struct block_scan *scan, const struct seen_block *block)
{
    const struct finding *finding = scan->context;
    const struct model *model = finding->lookup->model;
    const struct block_cause *cause = &block->cause;
    struct lock_set *set = finding->set;
    bool thread_may_have_woken = block_waker(block->stretch) != NO_THREAD || !model->has_wakes;
    if (cause->kind == WAIT_UNKNOWN && thread_may_have_woken)
        set->untold_ns += block->ns;
    if (cause_reason(cause) != REASON_LOCK)
        return;
    if (!wait_traits[cause->kind].is_contention && cause->kind != WAIT_FUTEX) {
        set->parked_ns += block->ns;
        return;
    }
    uint32_t site = stack_site(finding->lookup, cause->stack);
    struct lock_key key = {cause->address, NO_THREAD, cause->address ? NO_SITE : site, NO_SITE, cause->kind};
    if (cause->kind == WAIT_KERNEL_LOCK)
        key = (struct lock_key){0, NO_THREAD, NO_SITE, stack_kernel_site(model, cause->stack), cause->kind};
    else if (cause->kind != WAIT_FILE_LOCK)
        key.process = model->threads.items[block->thread].leader;
    uint32_t id = array_intern(&set->keys, &set->key_places, &key), waker = block_waker(block->stretch);
    if (id == set->locks.count)
        array_push(&set->locks, {id, .symbol = cause->symbol});
    wait_total_add(&set->locks.items[id].total, block);
    add_party(set, (struct party_key){id, block->thread, site}, block);
    if (waker != NO_THREAD) {
        uint32_t stack = block_waker_stack(model, block->thread, block->stretch);
        add_party(set, (struct party_key){id, waker, stack_site(finding->lookup, stack), true}, block);
    }
}

struct site_sum {
    uint32_t lock, site, releases;
    int64_t ns;
};

static int by_site(const void *left, const void *right)
{
    const struct site_sum *a = left, *b = right;
    return COMPARE(a->lock, b->lock) ?: COMPARE(a->releases, b->releases) ?: COMPARE(a->site, b->site);
}

static void choose_sites(struct lock_set *set)
{
    AUTO_ARRAY ARRAY(struct site_sum) sums = {0};
    for (size_t i = 0; i < set->parties.count; i++) {
        const struct party_key *party = &set->parties.items[i];
        if (party->site != NO_SITE)
            array_push(&sums, {party->lock, party->site, party->releases, set->party_totals.items[i].ns});
    }
    array_sort(&sums, by_site);
    array_each (lock, &set->locks)
        lock->waiter_site = lock->releaser_site = NO_SITE;
    int64_t most_ns = 0;
    array_each (sum, &sums) {
        struct lock *lock = &set->locks.items[sum->lock];
        uint32_t *chosen = sum->releases ? &lock->releaser_site : &lock->waiter_site;
        if (sum > sums.items && by_site(sum - 1, sum) == 0)
            sum->ns += sum[-1].ns;
        if (*chosen == NO_SITE || sum->ns > most_ns) {
            *chosen = sum->site;
            most_ns = sum->ns;
        }
    }
}

// Threads take turns at a lock, so its releasers are among its waiters. A pool's feeder never waits with the
// pool.
static void drop_parked_futexes(struct lock_set *set)
{
    AUTO(map_free) struct map waiters = {0};
    array_each (party, &set->parties) {
        if (!party->releases && map_get(&waiters, map_key(party->lock, party->thread)) == MAP_ABSENT) {
            map_put(&waiters, map_key(party->lock, party->thread), 0);
            set->locks.items[party->lock].waiter_count++;
        }
    }
    AUTO_FREE int64_t *in_turn_ns = allocate(set->locks.count, sizeof *in_turn_ns);
    for (size_t i = 0; i < set->parties.count; i++) {
        const struct party_key *party = &set->parties.items[i];
        if (party->releases && map_get(&waiters, map_key(party->lock, party->thread)) != MAP_ABSENT)
            in_turn_ns[party->lock] += set->party_totals.items[i].ns;
    }
    size_t kept = 0;
    array_each (lock, &set->locks) {
        if (set->keys.items[lock->id].kind != WAIT_FUTEX || in_turn_ns[lock->id] > lock->total.ns / 2)
            set->locks.items[kept++] = *lock;
        else
            set->untold_ns += lock->total.ns;
    }
    set->locks.count = kept;
}

static int most_waited_first(const void *left, const void *right)
{
    const struct lock *a = left, *b = right;
    return COMPARE(b->total.ns, a->total.ns) ?: COMPARE(a->total.max_at_ns, b->total.max_at_ns) ?: COMPARE(a->total.max_thread, b->total.max_thread);
}

void locks_find(struct lock_set *set, const struct wait_lookup *lookup, const struct selection *selection)
{
    *set = (struct lock_set){0};
    if (!model_has_reasons(lookup->model))
        return;
    blocks_scan(&lookup->kinds, selection,
                (struct block_scan){.visit = add_block, .context = &(struct finding){set, lookup}});
    choose_sites(set);
    drop_parked_futexes(set);
    array_sort(&set->locks, most_waited_first);
}

void lock_set_free(struct lock_set *set)
{
    array_free(&set->locks);
    array_free(&set->keys);
    array_free(&set->parties);
    array_free(&set->party_totals);
    map_free(&set->key_places);
    map_free(&set->party_places);
}

void lock_add_words(struct buffer *out, const struct model *model, const struct lock_set *set,
                    const struct lock *lock)
{
    const struct lock_key *key = &set->keys.items[lock->id];
    if (lock->symbol)
        buffer_printf(out, "`%s`", model_text(model, lock->symbol));
    else if (key->address)
        buffer_printf(out, "the %s at 0x%" PRIx64, wait_traits[key->kind].key, key->address);
    else if (key->kernel_site != NO_SITE)
        buffer_printf(out, "the kernel's lock in %s", site_function(model, key->kernel_site).text);
    else
        buffer_text(out, wait_traits[key->kind].object);
}
