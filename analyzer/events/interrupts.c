// Decides how much of a trace's interrupts is in memory: all of a moderate number, and otherwise a part at a
// time.
#include "analyzer/events/interrupt_follower.h"
#include "analyzer/model/cursors.h"
#include "base/units.h"
#include "events/log/log.h"

#include <pthread.h>

#define LONGEST_INTERRUPT_NS NS_PER_S     // that a range is sure to see whole
#define LONGEST_WAKER_NS (50 * NS_PER_MS) // the same for a page

enum {
    SHORT_RANGES = 4, // in a trace, at least
    // In interrupts for each of a chunk's events.
    KEPT_WHOLE = 8,
    IN_A_PART = 2,
    PAGES_A_CHUNK = 256,
    KEPT_PAGES = 512,
};

static const struct interrupts none;

bool model_has_interrupts(const struct model *model)
{
    return model->facts.log && model_interrupt_count(model);
}

static bool are_kept_whole(const struct model *model)
{
    return model_interrupt_count(model) <= KEPT_WHOLE * model_chunk_events(model);
}

// The time in which so many interrupts come, on average.
static int64_t time_of(const struct model *model, double interrupts)
{
    double share = MIN(interrupts / (double)model_interrupt_count(model), 1);
    return 1 + (int64_t)((double)model->end_ns * share);
}

struct kept_range {
    const struct model *model;
    struct interval range;
    struct follower *follower;
    const struct interrupts *interrupts;
};

static void *follow_range(const void *request)
{
    struct kept_range *kept = memcpy(allocate(1, sizeof *kept), request, sizeof *kept);
    kept->follower = follower_new(kept->model);
    follower_start(kept->follower, kept->range, NULL, LONGEST_INTERRUPT_NS);
    kept->interrupts = follower_read(kept->follower, kept->range);
    return kept;
}

static void free_range(void *kept)
{
    follower_free(((struct kept_range *)kept)->follower);
    free(kept);
}

// The first short range that is asked for is read without the rest of the trace.
static const struct interrupts *kept_interrupts(const struct model *model, struct interval range)
{
    static const char short_key, whole_key;
    const struct kept_range *kept = NULL;
    if (range.end_ns - range.start_ns < model->end_ns / SHORT_RANGES) {
        struct kept_range wider = {
            model, {range.start_ns - NS_PER_S, range.end_ns + NS_PER_S}}; // for its neighbours
        kept = event_log_memo(model->facts.log, &short_key, follow_range, &wider, free_range);
    }
    if (!kept || range.start_ns < kept->range.start_ns || kept->range.end_ns < range.end_ns)
        kept = event_log_memo(model->facts.log, &whole_key, follow_range,
                              &(struct kept_range){model, {0, model->end_ns + 1}}, free_range);
    return kept->interrupts;
}

struct interrupt_reader interrupt_reader_open(const struct model *model, struct interval range)
{
    range.end_ns = MIN(range.end_ns, model->end_ns + 1);
    return (struct interrupt_reader){&none, {range.start_ns, range.start_ns}, model, range.end_ns};
}

bool interrupt_reader_next(struct interrupt_reader *reader)
{
    const struct model *model = reader->model;
    struct interval rest = {reader->part.end_ns, reader->end_ns};
    if (rest.start_ns >= rest.end_ns || !model_has_interrupts(model))
        return false;
    reader->part = rest;
    if (are_kept_whole(model)) {
        reader->interrupts = kept_interrupts(model, rest);
        return true;
    }
    if (!reader->follower) {
        reader->follower = follower_new(model);
        follower_start(reader->follower, rest, NULL, LONGEST_INTERRUPT_NS);
    }
    reader->part.end_ns =
        MIN(rest.end_ns, rest.start_ns + time_of(model, IN_A_PART * (double)model_chunk_events(model)));
    reader->interrupts = follower_read(reader->follower, reader->part);
    return true;
}

void interrupt_reader_close(struct interrupt_reader *reader)
{
    follower_free(STEAL(reader->follower));
}

const interrupt_pieces *interrupts_of_core(const struct interrupts *interrupts, unsigned core)
{
    static const interrupt_pieces no_pieces;
    return core < interrupts->cores.count ? &interrupts->cores.items[core] : &no_pieces;
}

// A coarse clock gives a wake-up the time of an entry or an exit. The innermost there is the likeliest.
static const char *innermost_at(const struct interrupts *interrupts, const interrupt_pieces *pieces,
                                int64_t time_ns)
{
    const struct interrupt_piece *found = NULL;
    for (size_t i = first_at_least(pieces->items, pieces->count, end_ns, time_ns);
         i < pieces->count && pieces->items[i].start_ns <= time_ns; i++)
        if (!found || pieces->items[i].depth > found->depth)
            found = &pieces->items[i];
    return found ? interrupt_name(interrupts, found->source) : NULL;
}

// Short stretches of single cores, for questions about moments.
struct pages {
    pthread_mutex_t lock;
    bool has_interrupts, are_kept_whole; // both are slow to work out
    struct follower *follower;
    const struct interrupts *names;
    int64_t page_ns;
    struct page {
        struct interval time;
        unsigned core;
        interrupt_pieces pieces;
    } kept[KEPT_PAGES];
};

static void *pages_new(const void *context)
{
    const struct model *model = context;
    struct pages *pages = allocate(1, sizeof *pages);
    pthread_mutex_init(&pages->lock, NULL);
    pages->has_interrupts = model_has_interrupts(model);
    pages->are_kept_whole = are_kept_whole(model);
    if (pages->are_kept_whole)
        return pages;
    pages->follower = follower_new(model);
    pages->page_ns = time_of(model, (double)model_chunk_events(model) * MAX(core_set_count(&model->rows), 1) /
                                        PAGES_A_CHUNK);
    return pages;
}

static void pages_free(void *context)
{
    struct pages *pages = context;
    for (size_t i = 0; i < KEPT_PAGES; i++)
        array_free(&pages->kept[i].pieces);
    follower_free(pages->follower);
    free(pages);
}

static const struct page *page_at(struct pages *pages, unsigned core, int64_t time_ns)
{
    int64_t number = time_ns / pages->page_ns;
    struct interval time = {number * pages->page_ns, (number + 1) * pages->page_ns};
    struct page *page = &pages->kept[hash_mix(number, core) % KEPT_PAGES];
    if (page->core == core && page->time.end_ns == time.end_ns)
        return page;
    struct core_set cores = {0};
    core_set_add(&cores, core);
    follower_start(pages->follower, time, &cores, LONGEST_WAKER_NS);
    pages->names = follower_read(pages->follower, time);
    const interrupt_pieces *pieces = interrupts_of_core(pages->names, core);
    *page = (struct page){time, core, {page->pieces.items, 0, page->pieces.capacity}};
    array_append(&page->pieces, pieces->items, pieces->count);
    return page;
}

const char *interrupt_at(const struct model *model, unsigned core, int64_t time_ns)
{
    static const char pages_key;
    if (!model->facts.log)
        return NULL;
    struct pages *pages = event_log_memo(model->facts.log, &pages_key, pages_new, model, pages_free);
    if (!pages->has_interrupts)
        return NULL;
    if (pages->are_kept_whole) {
        const struct interrupts *interrupts = kept_interrupts(model, (struct interval){time_ns, time_ns + 1});
        return innermost_at(interrupts, interrupts_of_core(interrupts, core), time_ns);
    }
    pthread_mutex_lock(&pages->lock);
    const struct page *page = page_at(pages, core, time_ns);
    const char *name = innermost_at(pages->names, &page->pieces, time_ns);
    pthread_mutex_unlock(&pages->lock);
    return name;
}
