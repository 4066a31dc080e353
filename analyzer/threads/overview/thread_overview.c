// Plans a thread overview, and makes its tiles.
#include "analyzer/model/sweep.h"
#include "analyzer/model/tally.h"
#include "analyzer/threads/overview/tiles.h"
#include "base/file.h"
#include "base/shared_memory.h"

#include <sys/statvfs.h>

enum {
    BLOCK_SWITCHES = 1024,    // on average, in the finest blocks
    LEAST_SWITCHES = 1 << 20, // a trace with fewer is read about as fast
    FEWEST_BLOCKS = 1024,     // fewer would serve hardly any chart
    FEWEST_TOP_BLOCKS = 512,
    WRITE_BYTES = 1 << 20,
    // For the estimate of the file's size:
    USUAL_ENTRY_BYTES = 4,
    STRETCHES_A_STAY = 3,
};

#define MOST_FILE_BYTES 2e9
#define LONGEST_TRACE_NS (INT64_C(1) << 56) // so that a tile's length fits an entry

static unsigned level_count(const struct model *model, int64_t block_ns)
{
    unsigned levels = 1;
    for (int64_t blocks = model->end_ns / block_ns / TILE_CHILDREN;
         blocks >= FEWEST_TOP_BLOCKS && levels < BLOCK_LEVELS; blocks /= TILE_CHILDREN)
        levels++;
    return levels;
}

static double level_bytes(const struct model *model, const struct tally *tallies, int64_t block_ns,
                          bool of_stretches)
{
    double bytes = 0, cores = core_set_count(&model->rows);
    for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread *life = &model->threads.items[thread];
        double life_ns = (double)MAX(MIN(life->died_ns, model->end_ns) - life->born_ns, 0);
        double blocks = 1 + life_ns / (double)block_ns, stays = (double)tallies[thread].slices;
        double entries = STRETCHES_A_STAY * stays;
        if (!of_stretches)
            entries = MIN(entries, STRETCHES_A_STAY * blocks + MIN(stays, cores * blocks));
        bytes += USUAL_ENTRY_BYTES * entries +
                 (1 + blocks / TILE_BLOCKS) * (sizeof(struct tile_thread) + USUAL_ENTRY_BYTES);
    }
    return bytes;
}

static bool fits(const struct model *model, const struct tally *tallies, struct overview_plan plan)
{
    double bytes = plan.has_stretches ? level_bytes(model, tallies, plan.block_ns, true) : 0;
    for (unsigned level = level_count(model, plan.block_ns); level--; plan.block_ns *= TILE_CHILDREN)
        bytes += level_bytes(model, tallies, plan.block_ns, false);
    return bytes <= MOST_FILE_BYTES;
}

struct overview_plan thread_overview_plan(const struct model *model)
{
    if (model->switch_count < LEAST_SWITCHES || model->end_ns > LONGEST_TRACE_NS)
        return (struct overview_plan){0};
    AUTO_FREE struct tally *tallies =
        tally_threads(model, &(struct selection){.end_ns = model->end_ns + 1, .cores = model->rows});
    int64_t finest_ns = 1 + model->end_ns / (int64_t)(model->switch_count / BLOCK_SWITCHES);
    for (int has_stretches = 1; has_stretches >= 0; has_stretches--)
        for (struct overview_plan plan = {finest_ns, has_stretches};
             model->end_ns / plan.block_ns >= FEWEST_BLOCKS; plan.block_ns *= 2)
            if (fits(model, tallies, plan))
                return plan;
    return (struct overview_plan){0};
}

static size_t tile_count(const struct thread_overview *overview, unsigned level)
{
    bool exists = level == STRETCH_LEVEL ? overview->plan.has_stretches : level < overview->levels;
    return exists ? 1 + overview->model->end_ns / level_tile_ns(overview, level) : 0;
}

static size_t list_bytes(const struct thread_overview *overview)
{
    return sizeof(struct tile_list) + overview->first_tiles[STRETCH_LEVEL + 1] * sizeof(struct tile_place);
}

struct thread_overview *thread_overview_new(const struct model *model, const struct selection *selection,
                                            struct overview_plan plan)
{
    if (!plan.block_ns)
        return NULL;
    struct thread_overview *overview = allocate(1, sizeof *overview);
    *overview = (struct thread_overview){model, selection, plan, level_count(model, plan.block_ns),
                                         .file = temporary_file_open()};
    for (unsigned level = 0; level <= STRETCH_LEVEL; level++)
        overview->first_tiles[level + 1] = overview->first_tiles[level] + tile_count(overview, level);
    overview->tiles = shared_memory_new(list_bytes(overview));
    if (!overview->tiles)
        out_of_memory();
    return overview;
}

void thread_overview_free(struct thread_overview *overview)
{
    if (!overview)
        return;
    shared_memory_free(overview->tiles, list_bytes(overview));
    close_descriptor(&overview->file);
    free(overview);
}

struct entry {
    unsigned key;
    int64_t ns;
};

// Takes one thread's time in order.
struct record_writer {
    ARRAY(uint8_t) bytes;
    struct entry last;         // not yet written, since the next may lengthen it
    ARRAY(struct entry) block; // the sums of the block under way
    int64_t time_ns, block_end_ns;
};

struct maker {
    const struct thread_overview *overview;
    struct stack_kinds kinds;
    struct key_slots *runnable;
    struct record_writer *writers; // by thread
    const bool *everyone;
    uint64_t file_bytes;
    unsigned level; // of the tile under way
    int64_t block_ns;
    struct interval window;
    struct {
        _Alignas(64) state_parts parts;
    } parts[MOST_SWEEP_WORKERS];
};

static void put_entry(struct record_writer *writer, struct entry entry)
{
    if (entry.key == writer->last.key) {
        writer->last.ns += entry.ns;
        return;
    }
    if (writer->last.ns) {
        array_reserve(&writer->bytes, ENTRY_ROOM);
        writer->bytes.count +=
            entry_write(writer->bytes.items + writer->bytes.count, writer->last.key, writer->last.ns);
    }
    writer->last = entry;
}

// The key that ends a block is written last, so that it joins its part in the next.
static void end_block(struct record_writer *writer, int64_t block_ns, unsigned key, int64_t until_ns)
{
    int64_t edge_ns = until_ns - until_ns % block_ns;
    struct entry crossing = {key, edge_ns - writer->time_ns};
    array_each (sum, &writer->block) {
        if (sum->key == key)
            crossing.ns += sum->ns;
        else
            put_entry(writer, *sum);
    }
    put_entry(writer, crossing);
    writer->block.count = 0;
    writer->time_ns = edge_ns;
    writer->block_end_ns = edge_ns + block_ns;
}

static void write_until(struct record_writer *writer, int64_t block_ns, unsigned key, int64_t until_ns)
{
    if (until_ns >= writer->block_end_ns)
        end_block(writer, block_ns, key, until_ns);
    if (until_ns <= writer->time_ns)
        return;
    size_t place = 0;
    while (place < writer->block.count && writer->block.items[place].key != key)
        place++;
    if (place == writer->block.count)
        array_push(&writer->block, {key});
    writer->block.items[place].ns += until_ns - writer->time_ns;
    writer->time_ns = until_ns;
}

static void write_states(void *context, struct sweep *sweep, uint32_t thread, const struct stretch *stretches,
                         size_t count)
{
    struct maker *maker = context;
    const struct selection *selection = maker->overview->selection;
    struct record_writer *writer = &maker->writers[thread];
    state_parts *parts = &maker->parts[sweep->worker].parts;
    for (const struct stretch *stretch = stretches; stretch < stretches + count; stretch++) {
        if (stretch->start_ns > writer->time_ns)
            write_until(writer, maker->block_ns, KEY_ABSENT, stretch->start_ns);
        stretch_detail(&maker->kinds, selection, thread, stretch, parts);
        array_each (part, parts) {
            unsigned key = stretch->state == STATE_RUNNING
                               ? (unsigned)KEY_ON_CORE + stretch->core
                               : state_key(shown_state(selection, stretch), part->state);
            write_until(writer, maker->block_ns, key, MIN(part->during.end_ns, maker->window.end_ns));
        }
    }
}

static void write_child(const struct maker *maker, unsigned level, size_t number)
{
    AUTO_TILE struct tile child = tile_open(maker->overview, level, number);
    AUTO_BUFFER struct buffer room = {0};
    for (size_t i = 0; i < child.threads; i++) {
        uint32_t thread = child.head->threads[i].thread;
        struct record_writer *writer = &maker->writers[thread];
        write_until(writer, maker->block_ns, KEY_ABSENT, child.during.start_ns);
        for (struct record record = tile_record(&child, thread, &room); record.at != record.end;) {
            unsigned key = record_next(&record);
            write_until(writer, maker->block_ns, key, record.time_ns);
        }
    }
}

// Ends the thread's record, and gives its runnable time. That of a selected thread also goes to the totals.
static int64_t end_record(const struct maker *maker, uint32_t thread, const struct column_grid *blocks,
                          struct tile_head *head)
{
    struct record_writer *writer = &maker->writers[thread];
    struct interval during = {blocks->edges_ns[0], blocks->edges_ns[TILE_BLOCKS]};
    write_until(writer, maker->block_ns, KEY_ABSENT, during.end_ns);
    put_entry(writer, (struct entry){KEY_ABSENT});
    array_free(&writer->block);
    if (!writer->bytes.count)
        return 0;
    array_reserve(&writer->bytes, ENTRY_ROOM);
    uint8_t *end = memset(writer->bytes.items + writer->bytes.count, 0, ENTRY_ROOM);
    struct record record = {writer->bytes.items, end, during.start_ns};
    if (maker->level != STRETCH_LEVEL && maker->overview->selection->threads[thread])
        record_add_to_columns(record, during, blocks, maker->runnable, *head->totals_ns);
    int64_t runnable_ns = 0;
    for (int64_t from_ns = record.time_ns; record.at != record.end; from_ns = record.time_ns)
        if (maker->runnable->of_key[record_next(&record)] != NO_SLOT)
            runnable_ns += record.time_ns - from_ns;
    return runnable_ns;
}

// Empties the buffer. The file never takes more of the disk than it leaves.
static bool append(struct maker *maker, struct buffer *bytes)
{
    int file = maker->overview->file;
    struct statvfs disk;
    maker->file_bytes += bytes->size;
    bool is_written = fstatvfs(file, &disk) == 0 &&
                      (uint64_t)disk.f_bavail * disk.f_frsize > maker->file_bytes &&
                      write_fully(file, bytes->bytes, bytes->size);
    buffer_clear(bytes);
    return is_written;
}

static bool put_tile(struct maker *maker, struct interval during, struct tile_place *place)
{
    size_t threads = maker->overview->model->threads.count;
    AUTO_COLUMN_GRID struct column_grid blocks = column_grid_new(during.start_ns, during.end_ns, TILE_BLOCKS);
    AUTO_BUFFER struct buffer out = {0};
    buffer_fill(&out, 0, sizeof(struct tile_head));
    *place = (struct tile_place){maker->file_bytes};
    uint64_t at = 0;
    for (uint32_t thread = FIRST_THREAD; thread < threads; thread++) {
        int64_t runnable_ns = end_record(maker, thread, &blocks, (struct tile_head *)out.bytes);
        struct tile_thread listed = {thread, maker->writers[thread].bytes.count, at, runnable_ns};
        at += listed.size;
        place->threads += listed.size > 0;
        if (listed.size)
            buffer_add(&out, &listed, sizeof listed);
    }
    bool is_sound = !model_lost_rows(maker->overview->model);
    for (struct record_writer *writer = maker->writers; writer < maker->writers + threads; writer++) {
        if (writer->bytes.count)
            buffer_add(&out, writer->bytes.items, writer->bytes.count);
        array_free(&writer->bytes);
        if (out.size > WRITE_BYTES)
            is_sound &= append(maker, &out);
    }
    return is_sound && append(maker, &out);
}

static bool make_tile(struct maker *maker, unsigned level, size_t number)
{
    const struct thread_overview *overview = maker->overview;
    const struct model *model = overview->model;
    int64_t tile_ns = level_tile_ns(overview, level), start_ns = (int64_t)number * tile_ns;
    struct interval during = {start_ns, start_ns + tile_ns};
    maker->level = level;
    maker->block_ns = level_block_ns(overview, level);
    for (size_t thread = 0; thread < model->threads.count; thread++)
        maker->writers[thread] = (struct record_writer){
            .last = {KEY_ABSENT}, .time_ns = start_ns, .block_end_ns = start_ns + maker->block_ns};
    if (level == (overview->plan.has_stretches ? STRETCH_LEVEL : 0)) {
        each_sweep_window (window, model, during) {
            maker->window = window;
            states_sweep(model, maker->everyone, window, IN_PARALLEL, write_states, maker);
        }
    } else if (!level) {
        write_child(maker, STRETCH_LEVEL, number);
    } else {
        size_t beyond = MIN((number + 1) * TILE_CHILDREN, tile_count(overview, level - 1));
        for (size_t child = number * TILE_CHILDREN; child < beyond; child++)
            write_child(maker, level - 1, child);
    }
    if (!put_tile(maker, during, &overview->tiles->places[overview->first_tiles[level] + number]))
        return false;
    overview->tiles->made_until_ns[level] = during.end_ns;
    return true;
}

// The finest, and then each above it that it completes.
static bool make_tiles(struct maker *maker, size_t number)
{
    const struct thread_overview *overview = maker->overview;
    if (overview->plan.has_stretches && !make_tile(maker, STRETCH_LEVEL, number))
        return false;
    for (unsigned level = 0; level < overview->levels; level++, number /= TILE_CHILDREN) {
        if (!make_tile(maker, level, number))
            return false;
        if ((number + 1) % TILE_CHILDREN && number + 1 < tile_count(overview, level))
            break;
    }
    return true;
}

void thread_overview_make(const struct thread_overview *overview, int64_t until_ns)
{
    AUTO_STACK_KINDS struct stack_kinds kinds = stack_kinds_new(overview->model);
    AUTO_FREE struct key_slots *runnable = runnable_slots(overview->selection);
    AUTO_FREE struct record_writer *writers = allocate(overview->model->threads.count, sizeof *writers);
    size_t threads = overview->model->threads.count;
    AUTO_FREE bool *everyone = memset(allocate(threads, sizeof *everyone), true, threads);
    struct maker maker = {overview, kinds, runnable, writers, everyone};
    for (size_t number = 0; number < tile_count(overview, 0); number++)
        if (overview->tiles->made_until_ns[0] >= until_ns || !make_tiles(&maker, number))
            break;
    for (size_t worker = 0; worker < COUNT_OF(maker.parts); worker++)
        array_free(&maker.parts[worker].parts);
    overview->tiles->is_finished = true;
}
