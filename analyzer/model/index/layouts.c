// The fields that an index stores. A change here needs a new INDEX_VERSION.
#include "analyzer/model/index/layouts.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/shares.h"
#include "base/cursor.h"
#include "base/units.h"

#include <assert.h>

#ifdef __x86_64__ // the model holds locks, whose size differs from one processor to the next
static_assert(sizeof(struct model) == 2936 && sizeof(struct thread) == 80 && sizeof(struct sample) == 32 &&
                  sizeof(struct mark) == 32 && sizeof(struct wait_stack) == 32 &&
                  sizeof(struct module) == 20 && sizeof(struct function) == 24 &&
                  sizeof(struct frame) == 24 && sizeof(struct core_place) == 28,
              "the model has a new field: give it a line below, and then correct this size");
#endif

// clang-format off
#define FIELD(name, ...) {offsetof(ROW, name), sizeof(((ROW *)0)->name), __VA_ARGS__}
#define ANY(name) FIELD(name, UNBOUNDED)
#define BELOW(name, limit) FIELD(name, BOUND_CONSTANT, CODED_PLAIN, limit)
#define FLAG(name) BELOW(name, 2)
#define TIME(name) FIELD(name, BOUND_TIME)
#define RISING(name) FIELD(name, BOUND_TIME, CODED_RISING)
#define ONE_OF(name, what) FIELD(name, BOUND_##what)
#define NONE_OR(name, what) FIELD(name, BOUND_##what, CODED_OR_NONE)
#define TEXT(name) ONE_OF(name, STRING)
#define COUNTER(name) FLAG(name.known), ANY(name.value)
#define WAKE(in) NONE_OR(in waker, THREAD), ONE_OF(in wakee, THREAD), NONE_OR(in core, CORE), \
    FIELD(in target_core, BOUND_CONSTANT, CODED_OR_NONE, MAX_CORES), ANY(in source), \
    BELOW(in context, WAKE_IN_SOFT_INTERRUPT + 1), FLAG(in known), FLAG(in is_linked)
#define SLICE(in) ONE_OF(in occupant, THREAD), NONE_OR(in next_core, CORE), BELOW(in left, LEFT_UNSEEN + 1), ANY(in flags)
#define FIELDS(name, ...) \
    static const struct stored_field name##_fields[] = {__VA_ARGS__, {0}}; \
    enum { name##_size = sizeof(ROW) }
#define LAYOUT(name) {name##_size, name##_fields}

#define ROW struct packed_slice
FIELDS(slice, RISING(start_ns), SLICE());
#undef ROW
#define ROW struct wake
FIELDS(wake, RISING(time_ns), WAKE());
FIELDS(carried_wake, TIME(time_ns), WAKE());
#undef ROW
#define ROW struct migration
FIELDS(migration, RISING(time_ns), ONE_OF(thread, THREAD), BELOW(from_core, MAX_CORES), BELOW(to_core, MAX_CORES));
#undef ROW
#define ROW struct chunk_sum
FIELDS(sum, ONE_OF(occupant, THREAD), ONE_OF(run_ns, CORE_TIME), ANY(slices), ANY(switches), ANY(preemptions),
       ANY(cross_node), ANY(migrations), ANY(by_distance));
#undef ROW
#define ROW struct stay
FIELDS(stay, TIME(slice.start_ns), TIME(slice.end_ns), SLICE(slice.), ONE_OF(slice.next_occupant, THREAD),
       ONE_OF(slice.core, CORE), TIME(wake.time_ns), WAKE(wake.));
#undef ROW
#define ROW struct share
FIELDS(share, ONE_OF(occupant, THREAD), FLAG(stands_for_many), FLAG(ends_block), TIME(ns));
#undef ROW
#define ROW struct part
FIELDS(part, BELOW(kind, PART_KINDS), BELOW(level, OVERVIEW_LEVELS), ANY(core), ONE_OF(chunk, CHUNK),
       BELOW(count, 8 * MOST_CHUNK_ROWS), ANY(stored_size), ANY(stored_at), TIME(start_ns), ONE_OF(first_occupant, THREAD));
#undef ROW
#define ROW struct correction
FIELDS(correction, ANY(index), ONE_OF(core, CORE), FLAG(only_next_core), TIME(slice.start_ns), SLICE(slice.));
#undef ROW
#define ROW struct presence
FIELDS(presence, ONE_OF(thread, THREAD), ONE_OF(first_chunk, CHUNK), ONE_OF(last_chunk, CHUNK));
#undef ROW
#define ROW struct core
FIELDS(core, TIME(observed_until_ns));
#undef ROW
#define ROW struct thread
FIELDS(thread, ANY(tid), TEXT(name), NONE_OR(leader, THREAD), NONE_OR(parent, THREAD), TIME(born_ns),
       BELOW(died_ns, UINT64_C(1) << 63), TIME(exec_ns), ONE_OF(run_ns, CORE_TIME), FLAG(forked), FLAG(is_target), ANY(priority), TEXT(policy),
       TIME(last_wake.time_ns), WAKE(last_wake.));
#undef ROW
#define ROW struct sample
FIELDS(sample, RISING(time_ns), ANY(amount), NONE_OR(thread, THREAD), NONE_OR(stack, STACK), NONE_OR(core, CORE));
#undef ROW
#define ROW struct wait_stack
FIELDS(wait_stack, RISING(time_ns), NONE_OR(thread, THREAD), NONE_OR(stack, STACK), ANY(address), TEXT(symbol),
       NONE_OR(core, CORE));
#undef ROW
#define ROW struct wake_stack
FIELDS(wake_stack, RISING(time_ns), NONE_OR(thread, THREAD), NONE_OR(stack, STACK), ANY(woken_tid), NONE_OR(core, CORE));
#undef ROW
#define ROW struct refill
FIELDS(refill, TIME(since_ns), RISING(until_ns), BELOW(throttled_ns, LONGEST_DURATION_NS + 1));
#undef ROW
#define ROW struct mark
FIELDS(mark, RISING(start_ns), TIME(end_ns), ONE_OF(thread, THREAD), TEXT(name), FLAG(is_span), FLAG(ends_late));
#undef ROW
#define ROW struct late_end
FIELDS(late_end, ANY(place), TIME(end_ns));
#undef ROW
#define ROW struct affinity
FIELDS(affinity, RISING(time_ns), ONE_OF(thread, THREAD), TEXT(cores));
#undef ROW
#define ROW struct interval
FIELDS(interval, RISING(start_ns), TIME(end_ns));
#undef ROW
#define ROW struct gap
FIELDS(gap, TIME(start_ns), TIME(end_ns), ANY(lost_events), NONE_OR(core, CORE), FLAG(unmarked));
#undef ROW
#define ROW struct module
FIELDS(module, TEXT(name), TEXT(path), BELOW(kind, MODULE_JIT + 1), TEXT(build_id), TEXT(debug_source));
#undef ROW
#define ROW struct function
FIELDS(function, TEXT(name), ONE_OF(module, MODULE), TEXT(file), ANY(line), ANY(address));
#undef ROW
#define ROW struct frame
FIELDS(frame, ANY(address), ONE_OF(function, FUNCTION), TEXT(file), ANY(line), ANY(inlined));
#undef ROW
#define ROW struct stack
FIELDS(stack, NONE_OR(caller, STACK), ONE_OF(frame, FRAME));
#undef ROW
#define ROW struct source_stamp
FIELDS(source, TEXT(file), ANY(hash));
#undef ROW
#define ROW struct core_place
FIELDS(place, FLAG(known), ANY(physical_core), ANY(cache), ANY(socket), ANY(node), ANY(capacity), TEXT(type));
#undef ROW
#define ROW struct detail
FIELDS(detail, TEXT(label), TEXT(value));
#undef ROW
#define ROW struct event_count
FIELDS(event_count, TEXT(name), ANY(count));
#undef ROW
#define ROW struct event_span
FIELDS(span, FLAG(known), ANY(first_ns), ANY(last_ns));
#undef ROW
#define ROW struct call_count
FIELDS(call_count, TEXT(function), TEXT(module), ANY(calls));
#undef ROW
#define ROW struct model
FIELDS(model, BELOW(end_ns, LONGEST_DURATION_NS + 1), ANY(rows), ANY(switch_count),
       ANY(sample_count), ANY(wait_stack_count), ANY(wake_stack_count), ANY(mark_count), FLAG(has_migrations),
       FLAG(has_waking), FLAG(has_wakes), TEXT(facts.topology.path), TEXT(facts.format), TEXT(facts.kernel),
       TEXT(facts.command_line), FLAG(facts.span.known), ANY(facts.span.first_ns), ANY(facts.span.last_ns),
       ANY(facts.online), ANY(facts.counted_cores), FLAG(facts.partial), FLAG(facts.recorded_throughout),
       FLAG(facts.targets_only), FLAG(facts.has_target), FLAG(facts.migrations_recorded), FLAG(facts.counts_ticks), COUNTER(facts.wall_ns),
       ANY(facts.exit_status), COUNTER(facts.counters.quota_periods), COUNTER(facts.counters.throttled_periods),
       COUNTER(facts.counters.throttled_ns), COUNTER(facts.counters.steal_ns), COUNTER(facts.counters.interrupt_ns),
       ANY(facts.lost_events), TEXT(facts.sampling.event), FLAG(facts.sampling.amount_is_ns),
       FLAG(facts.sampling.amount_is_count), FLAG(facts.sampling.untimed), ANY(facts.sampling.lost));
#undef ROW

#define NUMBER(type, ...) {sizeof(type), (const struct stored_field[]){{0, sizeof(type), __VA_ARGS__}, {0}}}
#define IN_MODEL(array, name) {false, offsetof(struct model, array), LAYOUT(name)}
#define IN_STORE(array, name) {true, offsetof(struct store, array), LAYOUT(name)}
// clang-format on

const struct row_layout part_layouts[PART_KINDS] = {
    [PART_ORDER] = NUMBER(uint16_t, BOUND_CORE),
    [PART_WAKES] = LAYOUT(wake),
    [PART_CARRIED_WAKES] = LAYOUT(carried_wake),
    [PART_MIGRATIONS] = LAYOUT(migration),
    [PART_SAMPLES] = LAYOUT(sample),
    [PART_WAIT_STACKS] = LAYOUT(wait_stack),
    [PART_WAKE_STACKS] = LAYOUT(wake_stack),
    [PART_MARKS] = LAYOUT(mark),
    [PART_SUMS] = LAYOUT(sum),
    [PART_EDGES] = LAYOUT(stay),
    [PART_SEGMENT] = LAYOUT(slice),
    [PART_OVERVIEW] = LAYOUT(share),
};

const struct row_layout model_layout = LAYOUT(model), part_list_layout = LAYOUT(part),
                        gap_layout = LAYOUT(gap), time_layout = NUMBER(int64_t, BOUND_TIME, CODED_RISING),
                        byte_layout = NUMBER(char, UNBOUNDED);

const struct stored_array stored_arrays[] = {
    IN_STORE(corrections, correction),
    IN_STORE(presences, presence),
    IN_STORE(late_ends, late_end),
    IN_MODEL(cores, core),
    IN_MODEL(threads, thread),
    IN_MODEL(refills, refill),
    IN_MODEL(affinities, affinity),
    IN_MODEL(pauses, interval),
    IN_MODEL(gaps, gap),
    IN_MODEL(gap_times, interval),
    IN_MODEL(facts.stacks.modules, module),
    IN_MODEL(facts.stacks.functions, function),
    IN_MODEL(facts.stacks.frames, frame),
    IN_MODEL(facts.stacks.stacks, stack),
    IN_MODEL(facts.stacks.sources, source),
    IN_MODEL(facts.topology.cores, place),
    IN_MODEL(facts.details, detail),
    IN_MODEL(facts.event_counts, event_count),
    IN_MODEL(facts.core_spans, span),
    IN_MODEL(facts.call_counts, call_count),
    {0},
};

void bounds_of(const struct model *model, uint64_t bounds[BOUNDS])
{
    const struct stacks *stacks = &model->facts.stacks;
    bounds[BOUND_TIME] = (uint64_t)model->end_ns + 1;
    bounds[BOUND_CORE_TIME] = (uint64_t)model->end_ns * core_set_count(&model->rows) + 1;
    bounds[BOUND_CHUNK] = model->store->chunks.count;
    bounds[BOUND_THREAD] = model->threads.count;
    bounds[BOUND_CORE] = model->cores.count;
    bounds[BOUND_STRING] = model->facts.strings.texts.count + 1;
    bounds[BOUND_MODULE] = stacks->modules.count;
    bounds[BOUND_FUNCTION] = stacks->functions.count;
    bounds[BOUND_FRAME] = stacks->frames.count;
    bounds[BOUND_STACK] = stacks->stacks.count;
}

// The largest value of a field, after `added` is added to each, with wrapping.
ALWAYS_INLINE uint64_t largest(const uint8_t *at, size_t stride, size_t count, size_t size, unsigned added)
{
    uint64_t most = 0, mask = UINT64_MAX >> (64 - 8 * size);
#pragma GCC unroll 4
    for (size_t row = 0; row < count; row++) {
        uint64_t value = (load_uint(at + row * stride, size, false) + added) & mask;
        most = MAX(most, value);
    }
    return most;
}

static bool is_rising(const uint8_t *at, size_t stride, size_t count, uint64_t limit)
{
    uint64_t last = 0;
    for (size_t row = 0; row < count; row++) {
        uint64_t value = load_uint(at + row * stride, sizeof value, false);
        if (value < last)
            return false;
        last = value;
    }
    return last < limit;
}

static bool field_is_sound(const struct stored_field *field, const uint8_t *at, size_t stride, size_t count,
                           uint64_t limit)
{
    if (field->coding == CODED_RISING)
        return is_rising(at, stride, count, limit);
    unsigned added = field->coding == CODED_OR_NONE;
    uint64_t most = field->size == 1   ? largest(at, stride, count, 1, added)
                    : field->size == 2 ? largest(at, stride, count, 2, added)
                    : field->size == 4 ? largest(at, stride, count, 4, added)
                                       : largest(at, stride, count, 8, added);
    return most < limit + added;
}

bool rows_are_sound(const struct row_layout *layout, const void *rows, size_t count,
                    const uint64_t bounds[BOUNDS])
{
    for (const struct stored_field *field = layout->fields; count && field->size; field++)
        if (field->bound != UNBOUNDED &&
            !field_is_sound(field, (const uint8_t *)rows + field->offset, layout->size, count,
                            field->bound == BOUND_CONSTANT ? field->constant : bounds[field->bound]))
            return false;
    return true;
}
