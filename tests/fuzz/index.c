// An index that came with someone else's trace. Its checksums would stop nearly every random change, so the
// input changes a model's rows and lists before they are packed, and then may change the file's bytes too.
#include "analyzer/cores/occupancy.h"
#include "analyzer/model/index/index_file.h"
#include "analyzer/model/index/layouts.h"
#include "base/cursor.h"
#include "base/file.h"
#include "tests/fuzz/harness.h"

#include <unistd.h>

enum {
    CORES = 3,
    TIDS = 7,
    EVENTS = 150,
    CHUNK_EVENTS = 20,
    MOST_CHANGES = 8,
};

static struct ccviz_error *tell(void *context, struct event_sink *sink)
{
    static const uint8_t rare_kinds[] = {EVENT_SAMPLE, EVENT_MARK, EVENT_WAIT_STACK, EVENT_WAKE_STACK};
    (void)context;
    int32_t running[CORES] = {0};
    for (int step = 0; step < EVENTS; step++) {
        uint64_t chance = hash_mix(step, 1);
        unsigned core = chance % CORES;
        int32_t tid = 1 + (int32_t)(chance / CORES % TIDS);
        struct event event = {step * 100, EVENT_SWITCH, step % LEFT_STOPPED, core, running[core]};
        if (step % 3)
            event.other_tid = running[core] = tid % CORES == (int32_t)core || step % 5 ? tid : TID_IDLE;
        else if (step % 4)
            event = (struct event){event.time_ns, step % 2 ? EVENT_WAKE : EVENT_MIGRATE, 0, core, tid};
        else
            event = (struct event){
                event.time_ns, rare_kinds[step / 12 % COUNT_OF(rare_kinds)], 0, core, tid, .stack = NO_STACK};
        facts_note_time(sink->facts, core, event.time_ns);
        sink_emit(sink, &event);
    }
    return NULL;
}

static int open_file(void *context, bool *keeps)
{
    (void)context;
    *keeps = true;
    return temporary_file_open();
}

// Sets one byte of one stored field.
static void change_row(struct cursor *in, const struct row_layout *layout, void *rows, size_t count)
{
    size_t fields = 0;
    while (layout->fields[fields].size)
        fields++;
    const struct stored_field *field = &layout->fields[cursor_u8(in) % MAX(fields, 1)];
    size_t row = cursor_u8(in), byte = cursor_u8(in) % MAX(field->size, 1);
    if (count)
        ((uint8_t *)rows)[row % count * layout->size + field->offset + byte] = cursor_u8(in);
}

static struct part *pick_part(struct cursor *in, struct store *store)
{
    const part_list *segments = &store->cores.items[cursor_u8(in) % CORES].segments;
    size_t kind = cursor_u8(in) % (PART_STAYS + 2), place = cursor_u8(in);
    return kind < PART_STAYS ? chunk_part(store, place % store->chunks.count, kind)
                             : segments->items[place % segments->count];
}

static void change_model(struct cursor *in, struct model *model)
{
    struct store *store = model->store;
    size_t what = cursor_u8(in) % 4, arrays = 0;
    while (stored_arrays[arrays].layout.size)
        arrays++;
    if (what == 0) {
        const struct stored_array *stored = &stored_arrays[cursor_u8(in) % MAX(arrays, 1)];
        ARRAY(void) array;
        memcpy(&array, (stored->in_store ? (char *)store : (char *)model) + stored->offset, sizeof array);
        change_row(in, &stored->layout, array.items, array.count);
    } else if (what == 1) {
        change_row(in, &model_layout, model, 1);
    } else if (what == 2) {
        struct part *part = pick_part(in, store);
        change_row(in, &part_layouts[part->kind], part->rows, part->count);
        if (part->count)
            store->backing->write(store->backing, part, true);
    }
}

static void look_at(const struct model *model)
{
    fuzz_unchecked_views(model);
    AUTO_SELECTION struct selection selection = {0};
    ccviz_error_free(selection_resolve(model, &(struct selection_request){0}, &selection));
    AUTO_OCCUPANCY struct occupancy occupancy;
    occupancy_query(model, &selection, 7, &occupancy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cursor in = cursor_over(data, size, false);
    AUTO_MODEL struct model *made = model_new("input");
    made->store->asked_chunk_rows = CHUNK_EVENTS;
    index_begin(made, (struct index_home){open_file});
    if (model_fill(made, tell, NULL))
        abort();
    for (size_t changes = cursor_u8(&in) % MOST_CHANGES; changes; changes--)
        change_model(&in, made);
    if (cursor_u8(&in) % 4 == 1) // last, since it may change a count of rows
        change_row(&in, &part_list_layout, pick_part(&in, made->store), 1);
    struct trace_identity identity = {0};
    AUTO_CLOSE int index = dup(index_complete(made, &identity));
    off_t file_size = lseek(index, 0, SEEK_END);
    if (file_size <= 0)
        abort();
    if (cursor_u8(&in) % 4 == 1 && cursor_left(&in) > 2) {
        off_t from_end = 1 + cursor_u16(&in) % file_size;
        if (pwrite(index, in.at, MIN(cursor_left(&in), (size_t)from_end), file_size - from_end) < 0)
            abort();
    }
    AUTO_MODEL struct model *model = index_open("input", &index, &identity, (struct index_remedy){NULL, ""});
    if (model)
        look_at(model);
    return 0;
}
