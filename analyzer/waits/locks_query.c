// The tables of contended locks.
#include "analyzer/waits/locks.h"
#include "analyzer/waits/queries.h"
#include "base/units.h"

static void put_total(struct row_writer *out, const struct wait_total *total)
{
    PUT(out, cell_int(total->ns), "waited_ns", "Waited", COLUMN_DURATION,
        "blocked on it, summed over threads");
    PUT(out, cell_int((int64_t)total->waits), "waits", "Waits", COLUMN_COUNT);
    PUT(out, cell_int(total->max_ns), "max_ns", "Longest", COLUMN_DURATION);
    PUT(out, cell_int(total->max_at_ns), "max_at_ns", "Longest At", COLUMN_TIME, "when it began",
        COLUMN_DETAIL);
}

static void put_lock(struct row_writer *out, const struct model *model, const struct lock_set *set,
                     const struct lock *lock)
{
    const struct lock_key *key = out->row ? &set->keys.items[lock->id] : NULL;
    AUTO_BUFFER struct buffer room = {0};
    PUT(out, cell_int(lock - set->locks.items + 1), "lock", "Lock", COLUMN_ID,
        "its number in the other tables");
    PUT(out, cell_text(lock->symbol ? model_text(model, lock->symbol) : NULL), "name", "Name", COLUMN_TEXT,
        "the global that holds it");
    PUT(out, cell_int_if(key->address, (int64_t)key->address), "address", "Address", COLUMN_ADDRESS);
    PUT(out, cell_text(wait_traits[key->kind].key), "kind", "Kind", COLUMN_TEXT,
        "mutex, futex, kernel_lock or file_lock");
    put_total(out, out->row ? &lock->total : NULL);
    PUT(out, cell_int(lock->waiter_count), "threads", "Threads", COLUMN_COUNT, "that waited for it");
    PUT(out, site_function(model, lock->waiter_site), "waiter_function", "Waited In", COLUMN_TEXT,
        "for the most time");
    PUT(out, site_source(model, lock->waiter_site, &room), "waiter_source", "Waited At", COLUMN_TEXT, NULL,
        COLUMN_DETAIL);
    PUT(out, site_function(model, lock->releaser_site), "releaser_function", "Released In", COLUMN_TEXT,
        "where most of the waiting was ended");
    PUT(out, site_source(model, lock->releaser_site, &room), "releaser_source", "Released At", COLUMN_TEXT,
        NULL, COLUMN_DETAIL);
    PUT(out, site_function(model, key->kernel_site), "kernel_function", "Kernel Function", COLUMN_TEXT,
        "that takes a kernel lock");
}

struct party {
    uint32_t lock; // its number
    uint32_t thread, site;
    struct wait_total total;
};

static void put_party(struct row_writer *out, const struct model *model, const struct party *party)
{
    AUTO_BUFFER struct buffer room = {0};
    PUT(out, cell_int(party->lock), "lock", "Lock", COLUMN_ID);
    PUT(out, thread_name_cell(model, party->thread), "name", "Thread Name", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, party->thread), "tid", "TID", COLUMN_ID);
    put_total(out, out->row ? &party->total : NULL);
    PUT(out, site_function(model, party->site), "function", "In", COLUMN_TEXT);
    PUT(out, site_source(model, party->site, &room), "source", "At", COLUMN_TEXT);
}

static int by_time(const void *left, const void *right)
{
    const struct party *a = left, *b = right;
    return COMPARE(b->total.ns, a->total.ns) ?: COMPARE(a->total.max_at_ns, b->total.max_at_ns) ?: COMPARE(a->thread, b->thread);
}

static struct table *parties_table(const struct model *model, const struct lock_set *set, bool releases)
{
    AUTO_FREE uint32_t *numbers = allocate(set->keys.count, sizeof *numbers);
    array_each (lock, &set->locks)
        numbers[lock->id] = lock - set->locks.items + 1;
    AUTO_ARRAY ARRAY(struct party) parties = {0};
    array_each (key, &set->parties)
        if (numbers[key->lock] && key->releases == releases)
            array_push(&parties, {numbers[key->lock], key->thread, key->site,
                                  set->party_totals.items[key - set->parties.items]});
    array_sort(&parties, by_time);
    struct table *table =
        releases ? table_new("releasers", "Who released them, and the waits that this ended", NULL, 0)
                 : table_new("waiters", "Who waited", NULL, 0);
    put_party(HEADING_OF(table), model, NULL);
    array_each (party, &parties)
        put_party(NEW_ROW_OF(table, party->thread), model, party);
    return table;
}

struct handover {
    uint32_t waiter, waker;
    struct wait_total total;
};

// Of one waiter.
struct handovers {
    ARRAY(struct handover) all;
    struct map places;
};

static void add_handover(struct block_scan *scan, const struct seen_block *block)
{
    struct handovers *handovers = (struct handovers *)scan->context + block->thread;
    uint32_t waker = block_waker(block->stretch);
    if (waker == NO_THREAD)
        return;
    uint32_t place = map_get(&handovers->places, waker);
    if (place == MAP_ABSENT) {
        place = handovers->all.count;
        map_put(&handovers->places, waker, place);
        array_push(&handovers->all, {block->thread, waker});
    }
    wait_total_add(&handovers->all.items[place].total, block);
}

static void put_handover(struct row_writer *out, const struct model *model, const struct handover *handover)
{
    PUT(out, thread_name_cell(model, handover->waiter), "name", "Thread Name", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, handover->waiter), "tid", "TID", COLUMN_ID);
    PUT(out, thread_name_cell(model, handover->waker), "waker.name", "Woken By", COLUMN_TEXT);
    PUT(out, thread_tid_cell(model, handover->waker), "waker.tid", "Waker TID", COLUMN_ID);
    put_total(out, out->row ? &handover->total : NULL);
}

static int by_waited(const void *left, const void *right)
{
    const struct handover *a = left, *b = right;
    return COMPARE(b->total.ns, a->total.ns) ?: COMPARE(a->waiter, b->waiter) ?: COMPARE(a->waker, b->waker);
}

static struct table *handovers_table(const struct wait_lookup *lookup, const struct selection *selection,
                                     size_t most)
{
    AUTO_FREE struct handovers *by_waiter = allocate(lookup->model->threads.count, sizeof *by_waiter);
    blocks_scan(&lookup->kinds, selection,
                (struct block_scan){.visit = add_handover, .context = by_waiter, .is_parallel = true});
    AUTO_ARRAY ARRAY(struct handover) all = {0};
    size_t count = 0;
    int64_t least_ns = 0; // of those that may yet be listed
    for (struct handovers *own = by_waiter; own < by_waiter + lookup->model->threads.count; own++) {
        count += own->all.count;
        array_each (handover, &own->all)
            if (handover->total.ns >= least_ns)
                array_push(&all, *handover);
        array_free(&own->all);
        map_free(&own->places);
        if (most && all.count / 2 > most) {
            array_sort(&all, by_waited);
            all.count = most;
            least_ns = all.items[most - 1].total.ns;
        }
    }
    array_sort(&all, by_waited);
    if (most)
        all.count = MIN(all.count, most);
    struct table *table = table_new("handovers", "Blocks that another thread ended, for any reason", NULL, 0);
    table->rows_left_out = count - all.count;
    put_handover(HEADING_OF(table), lookup->model, NULL);
    array_each (handover, &all)
        put_handover(NEW_ROW_OF(table, handover->waiter), lookup->model, handover);
    return table;
}

static char *closing_words(const struct lock_set *set)
{
    struct buffer words = {0};
    buffer_text(&words, set->locks.count || set->untold_ns ? "" : "No thread blocked on a contended lock. ");
    buffer_text(&words, "A lock that is taken at once, or after spinning, is not seen.");
    if (set->parked_ns)
        buffer_printf(&words,
                      " %s on condition variables, barriers and the like is not contention, and is left out.",
                      format_duration(set->parked_ns).text);
    if (set->untold_ns)
        buffer_printf(&words,
                      " For %s of blocks, no function on the stack tells a lock from an idle thread's wait; "
                      "`ccviz blocks --reason lock,unknown` lists them.",
                      format_duration(set->untold_ns).text);
    return buffer_steal(&words);
}

struct result *locks_query(const struct model *model, const struct selection *selection,
                           size_t most_handovers)
{
    AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(model);
    AUTO_LOCK_SET struct lock_set set = {0};
    locks_find(&set, &lookup, selection);
    struct result *result = selection_result(model, selection);
    struct table *table = result_add_table(result, table_new("locks", "Contended locks", NULL, 0));
    put_lock(HEADING_OF(table), model, &set, NULL);
    array_each (lock, &set.locks)
        put_lock(NEW_ROW_OF(table, lock->id), model, &set, lock);
    warn_of_missing_causes(model, result);
    if (!model_has_reasons(model)) {
        bool is_clear =
            !result_add_table(result, handovers_table(&lookup, selection, most_handovers))->rows.count &&
            model->has_wakes;
        result->closing =
            string_copy(is_clear ? "No selected thread blocked until another woke it, so none on a lock."
                                 : "This trace cannot tell a lock from any other wait.");
        return result;
    }
    result_set(result, "parked_ns", NULL, COLUMN_DURATION, cell_int(set.parked_ns));
    result_set(result, "untold_ns", NULL, COLUMN_DURATION, cell_int(set.untold_ns));
    result_add_table(result, parties_table(model, &set, false));
    result_add_table(result, parties_table(model, &set, true));
    result->closing = closing_words(&set);
    return result;
}
