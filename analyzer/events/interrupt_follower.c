// Follows each core's stack of interrupts.
#include "analyzer/events/interrupt_follower.h"

#include "base/text.h"
#include "events/log/cursor.h"

// x86's irq_vectors, and Arm's ipi.
#define VECTORS(end)                                                                                     \
    "local_timer" end ",reschedule" end ",call_function" end ",call_function_single" end ",irq_work" end \
    ",x86_platform_ipi" end ",thermal_apic" end ",threshold_apic" end ",deferred_error_apic" end         \
    ",error_apic" end ",spurious_apic" end ",ipi" end
#define ENTRIES "irq_handler_entry,softirq_entry," VECTORS("_entry")
#define EXITS "irq_handler_exit,softirq_exit," VECTORS("_exit")

enum {
    DEEPEST = INTERRUPT_SOFT + 1, // one of each kind
    EVENTS_A_LOOK = 256,          // at whether any core is still in an interrupt of the part
};

struct type_role {
    bool enters;
    enum interrupt_kind kind;
    const struct event_field *number, *name;
    string_id own_name; // of a vector
};

struct open_interrupt {
    uint32_t source;
    size_t first_piece;
    int64_t start_ns;
};

struct core_stack {
    struct open_interrupt open[DEEPEST];
    size_t depth;
    int64_t since_ns; // when the innermost began or went on
    bool begins;
};

struct follower {
    struct interrupts *interrupts;
    const struct event_log *log;
    bool *wanted;            // by type
    struct type_role *roles; // by type
    struct map source_by_value, source_by_hash;
    ARRAY(struct core_stack) stacks; // by core
    struct event_cursor *cursor;
    int64_t longest_ns;
};

static struct type_role role_of(struct interrupts *interrupts, const struct event_type *type)
{
    bool enters = ends_with(type->name, "_entry");
    if (starts_with(type->name, "irq_handler"))
        return (struct type_role){enters, INTERRUPT_DEVICE, event_type_field(type, "irq"),
                                  event_type_field(type, "name")};
    if (starts_with(type->name, "softirq"))
        return (struct type_role){enters, INTERRUPT_SOFT, event_type_field(type, "vec")};
    return (struct type_role){
        enters, INTERRUPT_VECTOR, event_type_field(type, "vector"), NULL,
        strings_intern_part(&interrupts->names, type->name, strrchr(type->name, '_') - type->name)};
}

static string_id name_source(struct strings *names, const struct type_role *role, int32_t number,
                             struct field_value name)
{
    static const char *const soft_names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                             "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    if (role->own_name)
        return role->own_name;
    if (name.size)
        return strings_intern_part(names, (const char *)name.bytes, name.size);
    if (role->kind == INTERRUPT_SOFT && (uint32_t)number < COUNT_OF(soft_names))
        return strings_intern(names, soft_names[number]);
    AUTO_FREE char *text = string_format("%s %d", role->kind == INTERRUPT_SOFT ? "softirq" : "irq", number);
    return strings_intern(names, text);
}

static uint32_t find_source(struct follower *follower, const struct type_role *role,
                            const struct kernel_event *event)
{
    int32_t number = field_integer(event, role->number, -1);
    struct field_value name = field_read(event, role->name);
    uint64_t hash =
        hash_mix(map_key(event->type->index, number), name.size ? hash_bytes(name.bytes, name.size) : 0);
    uint32_t index = map_get(&follower->source_by_hash, hash);
    if (index == MAP_ABSENT) {
        struct interrupt_source source = {name_source(&follower->interrupts->names, role, number, name),
                                          number, role->kind};
        index = array_intern(&follower->interrupts->sources, &follower->source_by_value, &source);
        map_put(&follower->source_by_hash, hash, index);
    }
    return index;
}

static void end_piece(struct core_stack *stack, interrupt_pieces *pieces, int64_t time_ns)
{
    if (stack->depth)
        array_push(pieces, {stack->since_ns, time_ns, stack->open[stack->depth - 1].source, stack->begins,
                            stack->depth - 1});
    stack->since_ns = time_ns;
    stack->begins = false;
}

// Forgets the open interrupts from this depth in, whose exits never came. Those that nested in them stay.
static void abandon(struct interrupts *interrupts, struct core_stack *stack, interrupt_pieces *pieces,
                    size_t depth)
{
    while (stack->depth > depth) {
        size_t kept = stack->open[--stack->depth].first_piece;
        for (size_t i = kept; i < pieces->count; i++)
            if (pieces->items[i].depth != stack->depth)
                pieces->items[kept++] = pieces->items[i];
        pieces->count = kept;
        stack->begins = false;
        interrupts->unpaired++;
    }
}

// The depth of the open interrupt of this kind, as no kind nests in itself; the stack's depth where there is
// none.
static size_t depth_of(const struct interrupts *interrupts, const struct core_stack *stack,
                       enum interrupt_kind kind)
{
    size_t depth = 0;
    while (depth < stack->depth && interrupts->sources.items[stack->open[depth].source].kind != kind)
        depth++;
    return depth;
}

static void take_event(struct follower *follower, const struct type_role *role,
                       const struct kernel_event *event)
{
    struct interrupts *interrupts = follower->interrupts;
    if (event->core >= interrupts->cores.count)
        array_extend(&interrupts->cores, event->core + 1 - interrupts->cores.count);
    if (event->core >= follower->stacks.count)
        array_extend(&follower->stacks, event->core + 1 - follower->stacks.count);
    struct core_stack *stack = &follower->stacks.items[event->core];
    interrupt_pieces *pieces = &interrupts->cores.items[event->core];
    int64_t time_ns = MAX(event->time_ns, stack->since_ns);
    if (event->after_loss)
        abandon(interrupts, stack, pieces, 0);
    size_t depth = depth_of(interrupts, stack, role->kind);
    if (role->enters) {
        abandon(interrupts, stack, pieces, role->kind == INTERRUPT_SOFT ? 0 : depth);
        end_piece(stack, pieces, time_ns);
        stack->open[stack->depth++] =
            (struct open_interrupt){find_source(follower, role, event), pieces->count, time_ns};
        stack->begins = true;
    } else if (depth < stack->depth) {
        int32_t number = interrupts->sources.items[stack->open[depth].source].number;
        bool is_its_exit = (int32_t)field_integer(event, role->number, number) == number;
        abandon(interrupts, stack, pieces, depth + is_its_exit);
        if (is_its_exit) {
            end_piece(stack, pieces, time_ns);
            stack->depth--;
        }
    }
}

struct follower *follower_new(const struct model *model)
{
    struct follower *follower = allocate(1, sizeof *follower);
    follower->interrupts = allocate(1, sizeof *follower->interrupts);
    const struct event_log *log = follower->log = facts_log(&model->facts);
    follower->wanted = event_log_match(log, ENTRIES "," EXITS);
    follower->roles = allocate(log->types.count, sizeof *follower->roles);
    for (size_t type = 0; type < log->types.count; type++)
        if (follower->wanted[type])
            follower->roles[type] = role_of(follower->interrupts, log->types.items[type]);
    return follower;
}

void follower_start(struct follower *follower, struct interval range, const struct core_set *cores,
                    int64_t longest_ns)
{
    event_cursor_close(&follower->cursor);
    follower->cursor = event_cursor_open(follower->log, &(struct event_range){range.start_ns - longest_ns,
                                                                              range.end_ns + longest_ns,
                                                                              follower->wanted, cores});
    follower->longest_ns = longest_ns;
    follower->stacks.count = 0;
    array_each (pieces, &follower->interrupts->cores)
        pieces->count = 0;
}

// The last of them stays, since it may have raised the next.
static void drop_pieces_before(struct follower *follower, int64_t time_ns)
{
    for (size_t core = 0; core < follower->stacks.count; core++) {
        struct core_stack *stack = &follower->stacks.items[core];
        interrupt_pieces *pieces = &follower->interrupts->cores.items[core];
        size_t ended = first_at_least(pieces->items, pieces->count, end_ns, time_ns);
        ended = stack->depth ? MIN(ended, stack->open[0].first_piece) : ended;
        if (ended < 2)
            continue;
        size_t dropped = ended - 1;
        pieces->count -= dropped;
        memmove(pieces->items, pieces->items + dropped, pieces->count * sizeof *pieces->items);
        for (size_t depth = 0; depth < stack->depth; depth++)
            stack->open[depth].first_piece -= dropped;
    }
}

static bool has_open_from_before(const struct follower *follower, int64_t time_ns)
{
    array_each (stack, &follower->stacks)
        if (stack->depth && stack->open[0].start_ns < time_ns)
            return true;
    return false;
}

const struct interrupts *follower_read(struct follower *follower, struct interval part)
{
    struct interrupts *interrupts = follower->interrupts;
    drop_pieces_before(follower, part.start_ns);
    size_t beyond = 0;
    for (const struct kernel_event *event; (event = event_cursor_next(follower->cursor));) {
        if (event->core < MAX_CORES)
            take_event(follower, &follower->roles[event->type->index], event);
        if (event->time_ns >= part.end_ns && ++beyond % EVENTS_A_LOOK == 0 &&
            (event->time_ns - part.end_ns > follower->longest_ns ||
             !has_open_from_before(follower, part.end_ns)))
            return interrupts;
    }
    uint64_t unpaired = interrupts->unpaired; // one that the trace's end cuts is no loss
    for (size_t core = 0; core < follower->stacks.count; core++)
        abandon(interrupts, &follower->stacks.items[core], &interrupts->cores.items[core], 0);
    interrupts->unpaired = unpaired;
    return interrupts;
}

void follower_free(struct follower *follower)
{
    if (!follower)
        return;
    event_cursor_close(&follower->cursor);
    struct interrupts *interrupts = follower->interrupts;
    array_each (pieces, &interrupts->cores)
        array_free(pieces);
    array_free(&interrupts->cores);
    array_free(&interrupts->sources);
    strings_free(&interrupts->names);
    free(interrupts);
    map_free(&follower->source_by_value);
    map_free(&follower->source_by_hash);
    array_free(&follower->stacks);
    free(follower->wanted);
    free(follower->roles);
    free(follower);
}

uint64_t model_interrupt_count(const struct model *model)
{
    return facts_event_count(&model->facts, EXITS) ? facts_event_count(&model->facts, ENTRIES) : 0;
}

bool model_has_interrupts_of(const struct model *model, enum interrupt_kind kind)
{
    static const char *const entries[] = {[INTERRUPT_DEVICE] = "irq_handler_entry",
                                          [INTERRUPT_VECTOR] = VECTORS("_entry"),
                                          [INTERRUPT_SOFT] = "softirq_entry"};
    return facts_event_count(&model->facts, entries[kind]);
}
