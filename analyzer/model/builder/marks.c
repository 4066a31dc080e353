// Pairs the marks' begins and ends. That waits for the trace's end, since only then is each one's thread
// known.
#include "analyzer/model/builder/builder.h"
#include "analyzer/model/cursors.h"

enum {
    NO_SPAN = MAP_ABSENT,
    DEEPEST_SEARCH = 1024, // among a thread's open spans, for the one that an end names
};

struct loose_mark {
    int64_t time_ns;
    uint32_t thread;
    string_id name;
    uint16_t core; // whose occupant a thread of NO_THREAD means
    uint8_t kind;  // enum mark_kind
};

struct open_span {
    uint32_t chunk, row;
    string_id name;
    uint32_t outer; // of an unused one: the next such
};

struct pairing {
    struct model *model;
    struct map innermost; // of each thread
    ARRAY(struct open_span) spans;
    uint32_t unused;
    uint32_t chunk;
    ARRAY(struct mark) rows; // of that chunk
};

void builder_add_mark(struct builder *builder, const struct event *event, uint32_t thread)
{
    struct loose_mark loose;
    memset(&loose, 0, sizeof loose); // its padding goes to a file too
    loose.time_ns = builder->now_ns;
    loose.thread = thread;
    loose.name = event->name;
    loose.core = event->tid == TID_RUNNING ? event->core : NO_CORE;
    loose.kind = event->detail;
    spill_add(&builder->loose_marks, &loose, sizeof loose);
}

static void put_chunk(struct pairing *pairing)
{
    struct part *part = chunk_part(pairing->model->store, pairing->chunk++, PART_MARKS);
    array_each (mark, &pairing->rows)
        part->last_end_ns = MAX(part->last_end_ns, mark->end_ns);
    part->count = pairing->rows.count;
    part->rows = reallocate(STEAL(pairing->rows.items), part->count, sizeof(struct mark));
    array_free(&pairing->rows);
    store_put(pairing->model->store, part);
}

static void begin_mark(struct pairing *pairing, const struct loose_mark *loose, uint32_t thread)
{
    bool is_span = loose->kind == MARK_BEGIN;
    if (is_span) {
        if (pairing->unused == NO_SPAN) {
            pairing->unused = pairing->spans.count;
            array_push(&pairing->spans, {.outer = NO_SPAN});
        }
        uint32_t index = pairing->unused;
        pairing->unused = pairing->spans.items[index].outer;
        pairing->spans.items[index] = (struct open_span){pairing->chunk, pairing->rows.count, loose->name,
                                                         map_get(&pairing->innermost, thread)};
        map_put(&pairing->innermost, thread, index);
    }
    pairing->model->mark_count++;
    array_push(&pairing->rows, {loose->time_ns, loose->time_ns, thread, loose->name, is_span, is_span});
}

// Takes the span that `link` leads to out of its thread's list.
static void end_span(struct pairing *pairing, uint32_t *link, int64_t end_ns)
{
    struct store *store = pairing->model->store;
    uint32_t index = *link;
    struct open_span *span = &pairing->spans.items[index];
    if (span->chunk == pairing->chunk) {
        pairing->rows.items[span->row].end_ns = end_ns;
        pairing->rows.items[span->row].ends_late = false;
    } else {
        array_push(&store->late_ends, {map_key(span->chunk, span->row), end_ns});
        chunk_part(store, span->chunk, PART_MARKS)->last_end_ns = end_ns;
    }
    *link = span->outer;
    span->outer = pairing->unused;
    pairing->unused = index;
}

static void end_mark(struct pairing *pairing, const struct loose_mark *loose, uint32_t thread)
{
    uint32_t innermost = map_get(&pairing->innermost, thread), *link = &innermost;
    for (unsigned depth = 0; *link != NO_SPAN && depth < DEEPEST_SEARCH;
         depth++, link = &pairing->spans.items[*link].outer) {
        if (!loose->name || pairing->spans.items[*link].name == loose->name) {
            end_span(pairing, link, loose->time_ns);
            map_put(&pairing->innermost, thread, innermost);
            return;
        }
    }
}

static void take_loose_marks(void *context, const void *bytes, size_t size)
{
    struct pairing *pairing = context;
    const struct store *store = pairing->model->store;
    for (const struct loose_mark *loose = bytes, *end = loose + size / sizeof *loose; loose < end; loose++) {
        while (loose->time_ns > chunk_end_ns(store, pairing->chunk))
            put_chunk(pairing);
        uint32_t thread = thread_meant(pairing->model, loose->thread, loose->core, loose->time_ns);
        (loose->kind == MARK_END ? end_mark : begin_mark)(pairing, loose, thread);
    }
}

static int compare_late_ends(const void *left, const void *right)
{
    return COMPARE(((const struct late_end *)left)->place, ((const struct late_end *)right)->place);
}

struct ccviz_error *builder_pair_marks(struct builder *builder)
{
    struct model *model = builder->model;
    struct pairing pairing = {model, .unused = NO_SPAN};
    struct ccviz_error *error =
        spill_replay(&builder->loose_marks, sizeof(struct loose_mark), take_loose_marks, &pairing)
            ? NULL
            : error_errno("cannot read its marks back from a temporary file (TMPDIR names another place)");
    for (uint32_t thread = 0; pairing.spans.count && thread < model->threads.count; thread++)
        for (uint32_t open = map_get(&pairing.innermost, thread); open != NO_SPAN;)
            end_span(&pairing, &open, model->end_ns);
    put_chunk(&pairing);
    array_sort(&model->store->late_ends, compare_late_ends);
    map_free(&pairing.innermost);
    array_free(&pairing.spans);
    return error;
}
