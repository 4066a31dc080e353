// Writes and reads an index's head: a row of arrays, each its count and then its packed rows.
#include "analyzer/model/index/head.h"

typedef ARRAY(void) any_array;

// What is not an array in the model, laid out as one.
struct lists {
    struct buffer strings,
        remarks; // each text with its NUL. The remarks: the model's name, then its warnings
    ARRAY(int64_t) chunk_starts;
    ARRAY(struct part) parts;
    ARRAY(struct gap) core_gaps;
    struct packer packer;
};

static void lists_free(struct lists *lists)
{
    buffer_free(&lists->strings);
    buffer_free(&lists->remarks);
    array_free(&lists->chunk_starts);
    array_free(&lists->parts);
    array_free(&lists->core_gaps);
    packer_free(&lists->packer);
}

static any_array array_in(const struct model *model, const struct stored_array *stored)
{
    any_array array;
    memcpy(&array, (stored->in_store ? (const char *)model->store : (const char *)model) + stored->offset,
           sizeof array);
    return array;
}

static void list_parts(const struct store *store, struct lists *lists)
{
    array_each (chunk, &store->chunks) {
        array_push(&lists->chunk_starts, (*chunk)->start_ns);
        for (size_t kind = 0; kind < PART_STAYS; kind++)
            array_push(&lists->parts, (*chunk)->parts[kind]);
    }
    array_each (core, &store->cores) {
        array_each (segment, &core->segments)
            array_push(&lists->parts, **segment);
        for (size_t level = 0; level < OVERVIEW_LEVELS; level++)
            array_each (page, &core->overview[level])
                array_push(&lists->parts, **page);
    }
}

static void put_array(struct packer *packer, const struct row_layout *layout, const void *rows, size_t count,
                      struct buffer *out)
{
    buffer_u64(out, count);
    pack_rows(packer, layout, rows, count, out);
}

void head_write(const struct model *model, struct buffer *out)
{
    AUTO(lists_free) struct lists lists = {0};
    array_each (text, &model->facts.strings.texts)
        buffer_add(&lists.strings, *text, strlen(*text) + 1);
    buffer_add(&lists.remarks, model->name, strlen(model->name) + 1);
    array_each (text, &model->facts.warnings)
        buffer_add(&lists.remarks, *text, strlen(*text) + 1);
    list_parts(model->store, &lists);
    array_each (core, &model->cores)
        array_each (gap, &core->gaps)
            array_push(&lists.core_gaps, {gap->start_ns, gap->end_ns, .core = core - model->cores.items});

    struct packer *packer = &lists.packer;
    put_array(packer, &model_layout, model, 1, out);
    put_array(packer, &byte_layout, lists.strings.bytes, lists.strings.size, out);
    put_array(packer, &byte_layout, lists.remarks.bytes, lists.remarks.size, out);
    put_array(packer, &time_layout, lists.chunk_starts.items, lists.chunk_starts.count, out);
    put_array(packer, &part_list_layout, lists.parts.items, lists.parts.count, out);
    put_array(packer, &gap_layout, lists.core_gaps.items, lists.core_gaps.count, out);
    for (const struct stored_array *stored = stored_arrays; stored->layout.size; stored++)
        put_array(packer, &stored->layout, array_in(model, stored).items, array_in(model, stored).count, out);
}

// Into any ARRAY, or a buffer, that is empty.
static bool take_array(struct packer *packer, const struct row_layout *layout, struct cursor *in, void *into)
{
    size_t count = cursor_u64(in);
    if (!packer_open(packer, layout, in, count))
        return false;
    any_array array = {allocate(count + 1, layout->size), count, count};
    packer_fill(packer, layout, array.items, count);
    memcpy(into, &array, sizeof array);
    return true;
}

static bool take_arrays(struct model *model, struct lists *lists, struct cursor *in)
{
    struct packer *packer = &lists->packer;
    if (cursor_u64(in) != 1 || !packer_open(packer, &model_layout, in, 1))
        return false;
    packer_fill(packer, &model_layout, model, 1);
    bool sound = take_array(packer, &byte_layout, in, &lists->strings) &&
                 take_array(packer, &byte_layout, in, &lists->remarks) &&
                 take_array(packer, &time_layout, in, &lists->chunk_starts) &&
                 take_array(packer, &part_list_layout, in, &lists->parts) &&
                 take_array(packer, &gap_layout, in, &lists->core_gaps);
    for (const struct stored_array *stored = stored_arrays; sound && stored->layout.size; stored++)
        sound = take_array(packer, &stored->layout, in,
                           (stored->in_store ? (char *)model->store : (char *)model) + stored->offset);
    return sound;
}

// A warning may name the trace's file, as it was called when the index was made.
static bool take_texts(struct model *model, const struct lists *lists)
{
    struct strings *strings = &model->facts.strings;
    for (struct cursor in = cursor_over(lists->strings.bytes, lists->strings.size, false);
         cursor_left(&in);) {
        size_t before = strings->texts.count;
        if (strings_intern(strings, cursor_string(&in)) != before + 1)
            return false;
    }
    struct cursor in = cursor_over(lists->remarks.bytes, lists->remarks.size, false);
    const char *name = cursor_string(&in);
    while (cursor_left(&in)) {
        const char *warning = cursor_string(&in);
        if (strstr(warning, name) && strcmp(name, model->name) != 0)
            return false;
        facts_warn(&model->facts, "%s", warning);
    }
    return true;
}

static bool fields_are_sound(const struct model *model, const struct lists *lists)
{
    uint64_t bounds[BOUNDS];
    bounds_of(model, bounds);
    bool sound = rows_are_sound(&model_layout, model, 1, bounds) &&
                 model->end_ns <= model_longest_ns(model) &&
                 rows_are_sound(&time_layout, lists->chunk_starts.items, lists->chunk_starts.count, bounds) &&
                 rows_are_sound(&part_list_layout, lists->parts.items, lists->parts.count, bounds) &&
                 rows_are_sound(&gap_layout, lists->core_gaps.items, lists->core_gaps.count, bounds);
    for (const struct stored_array *stored = stored_arrays; sound && stored->layout.size; stored++)
        sound = rows_are_sound(&stored->layout, array_in(model, stored).items, array_in(model, stored).count,
                               bounds);
    return sound && model->threads.count >= FIRST_THREAD && model->cores.count <= MAX_CORES &&
           model->facts.topology.cores.count <= MAX_CORES &&
           core_set_next(&model->rows, model->cores.count) == MAX_CORES && lists->chunk_starts.count &&
           !lists->chunk_starts.items[0];
}

static bool take_part(struct store *store, const struct part *part)
{
    if (part->count && !part->stored_size)
        return false;
    if (part->kind < CHUNK_PARTS) {
        *chunk_part(store, part->chunk, part->kind) = *part;
        return part->kind < PART_STAYS && (part->count || !part->stored_size);
    }
    if (part->core >= store->cores.count || !part->count)
        return false;
    const part_list *list = store_list_of(store, part);
    const struct part *before = list->count ? *array_last(list) : NULL;
    if (before ? before->start_ns > part->start_ns ||
                     (part->kind == PART_SEGMENT && before->chunk >= part->chunk)
               : part->start_ns)
        return false;
    store_add_core_part(store, *part);
    return true;
}

static bool stacks_are_sound(const struct stacks *stacks)
{
    AUTO_FREE uint32_t *depths = allocate(stacks->stacks.count, sizeof *depths);
    for (size_t i = 0; i < stacks->stacks.count; i++) {
        uint32_t caller = stacks->stacks.items[i].caller;
        if (caller != NO_STACK && (caller >= i || (depths[i] = depths[caller] + 1) > MAX_STACK_DEPTH))
            return false;
    }
    return true;
}

static bool orders_are_sound(const struct model *model)
{
    bool sound = stacks_are_sound(&model->facts.stacks);
    array_each (gap, &model->gaps)
        sound &= gap->start_ns <= gap->end_ns;
    const struct presence *last = NULL;
    array_each (presence, &model->store->presences) {
        sound &= presence->first_chunk <= presence->last_chunk &&
                 (!last || (COMPARE(last->thread, presence->thread)
                                ?: COMPARE(last->last_chunk, presence->first_chunk)) < 0);
        last = presence;
    }
    core_set_each (core, &model->rows)
        sound &= store_segments(model->store, core)->count > 0;
    return sound;
}

bool head_read(struct model *model, struct cursor in)
{
    AUTO(lists_free) struct lists lists = {0};
    struct store *store = model->store;
    if (!take_arrays(model, &lists, &in) || !take_texts(model, &lists) ||
        lists.chunk_starts.count > lists.parts.count)
        return false;
    array_each (start_ns, &lists.chunk_starts)
        store_add_chunk(store, *start_ns);
    if (!fields_are_sound(model, &lists))
        return false;
    array_extend(&store->cores, model->cores.count);
    array_each (part, &lists.parts)
        if (!take_part(store, part))
            return false;
    array_each (gap, &lists.core_gaps) {
        if (gap->core == NO_CORE)
            return false;
        array_push(&model->cores.items[gap->core].gaps, {gap->start_ns, gap->end_ns});
    }
    return orders_are_sound(model);
}
