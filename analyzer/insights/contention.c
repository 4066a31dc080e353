// The rule on locks that threads keep blocking on.
#include "analyzer/insights/rules.h"

enum {
    LEAST_WAITS = 10,
    LEAST_PERCENT_OF_RANGE = 20,
    LEAST_PERCENT_OF_RUNNING = 20,
};

bool is_lock_contention(const struct analysis *analysis, struct wait_total steady)
{
    return steady.waits >= LEAST_WAITS && steady.ns >= LEAST_COST_NS &&
           percent_of(steady.ns, analysis->program_ns) >= LEAST_PERCENT_OF_RANGE &&
           percent_of(steady.ns, analysis->times.all.state_ns[STATE_RUNNING]) >= LEAST_PERCENT_OF_RUNNING;
}

struct wait_total lock_steady_waits(const struct analysis *analysis, const struct lock *lock)
{
    struct wait_total steady = lock->total;
    struct selection longest = *analysis->selection;
    longest.start_ns = MAX(longest.start_ns, steady.max_at_ns);
    longest.end_ns = longest.start_ns + steady.max_ns;
    AUTO_LOCK_SET struct lock_set during = {0};
    locks_find(&during, &analysis->lookup, &longest);
    array_each (same, &during.locks) {
        if (memcmp(&during.keys.items[same->id], &analysis->locks.keys.items[lock->id],
                   sizeof(struct lock_key)) == 0) {
            steady.ns -= same->total.ns;
            steady.waits -= same->total.waits;
        }
    }
    return steady;
}

static char *word_evidence(const struct analysis *analysis, const struct lock *lock)
{
    const struct model *model = analysis->model;
    struct buffer words = {0};
    buffer_printf(&words, "%u thread%s blocked on it %s times, for %s in all and up to %s at once",
                  lock->waiter_count, plural(lock->waiter_count),
                  format_count((int64_t)lock->total.waits).text, format_duration(lock->total.ns).text,
                  format_duration(lock->total.max_ns).text);
    buffer_text(&words, lock->waiter_site == NO_SITE ? "" : ", chiefly");
    site_add_words(&words, model, lock->waiter_site);
    buffer_text(&words, lock->releaser_site == NO_SITE ? "" : ". It was released");
    site_add_words(&words, model, lock->releaser_site);
    buffer_printf(&words, ". The selected threads ran for %s.",
                  format_duration(analysis->times.all.state_ns[STATE_RUNNING]).text);
    return buffer_steal(&words);
}

void find_lock_contention(const struct analysis *analysis, struct insight_list *insights)
{
    array_each (lock, &analysis->locks.locks) {
        enum wait_kind kind = analysis->locks.keys.items[lock->id].kind;
        if (!wait_traits[kind].is_contention || !is_lock_contention(analysis, lock->total) ||
            !is_lock_contention(analysis, lock_steady_waits(analysis, lock)))
            continue;
        struct buffer title = {0};
        buffer_text(&title, "Threads queue for ");
        lock_add_words(&title, analysis->model, &analysis->locks, lock);
        insight_list_add(insights,
                         (struct insight){
                             .title = buffer_steal(&title),
                             .evidence = word_evidence(analysis, lock),
                             .advice = string_copy(kind == WAIT_KERNEL_LOCK
                                                       ? "Make the calls that take it less often, or on "
                                                         "separate objects: keep memory mapped, give "
                                                         "each thread its own file or socket."
                                                       : "Do less while holding it, split it by key or by "
                                                         "thread, or take it less often. More cores "
                                                         "will not help."),
                             .cost_ns = lock->total.ns,
                             .when = window_interval(analysis, 0, WINDOWS),
                             .view = "locks",
                         });
    }
}
