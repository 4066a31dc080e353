// Follows each core's stack of interrupts.
#include "analyzer/events/interrupts.h"

#include "base/text.h"
#include "base/units.h"
#include "events/log/cursor.h"

// x86's irq_vectors, and Arm's ipi.
#define VECTORS(end)                                                                                     \
    "local_timer" end ",reschedule" end ",call_function" end ",call_function_single" end ",irq_work" end \
    ",x86_platform_ipi" end ",thermal_apic" end ",threshold_apic" end ",deferred_error_apic" end         \
    ",error_apic" end ",spurious_apic" end ",ipi" end
#define ENTRIES "irq_handler_entry,softirq_entry," VECTORS("_entry")
#define EXITS "irq_handler_exit,softirq_exit," VECTORS("_exit")

enum {
    SHORT_RANGES = 4,            // in a trace, at least
    DEEPEST = INTERRUPT_SOFT + 1 // one of each kind
};

#define LONGEST_INTERRUPT_NS NS_PER_S // that a short range is sure to see whole

struct request {
    const struct model *model;
    struct interval range;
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
};

struct core_stack {
    struct open_interrupt open[DEEPEST];
    size_t depth;
    int64_t since_ns; // when the innermost began or went on
    bool begins;
};

struct follower {
    struct interrupts *interrupts;
    struct map source_by_value, source_by_hash;
    struct core_stack *stacks; // by core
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
    struct core_stack *stack = &follower->stacks[event->core];
    interrupt_pieces *pieces = &interrupts->cores.items[event->core];
    int64_t time_ns = MAX(event->time_ns, stack->since_ns);
    if (event->after_loss)
        abandon(interrupts, stack, pieces, 0);
    size_t depth = depth_of(interrupts, stack, role->kind);
    if (role->enters) {
        abandon(interrupts, stack, pieces, role->kind == INTERRUPT_SOFT ? 0 : depth);
        end_piece(stack, pieces, time_ns);
        stack->open[stack->depth++] =
            (struct open_interrupt){find_source(follower, role, event), pieces->count};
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

static void *follow_interrupts(const void *context)
{
    const struct request *request = context;
    const struct model *model = request->model;
    struct follower follower = {allocate(1, sizeof *follower.interrupts)};
    follower.interrupts->covered = request->range;
    if (!model_has_interrupts(model))
        return follower.interrupts;
    const struct event_log *log = facts_log(&model->facts);
    AUTO_FREE struct core_stack *stacks = follower.stacks = allocate(MAX_CORES, sizeof *stacks);
    AUTO_FREE bool *wanted = event_log_match(log, ENTRIES "," EXITS);
    AUTO_FREE struct type_role *roles = allocate(log->types.count, sizeof *roles);
    for (size_t type = 0; type < log->types.count; type++)
        if (wanted[type])
            roles[type] = role_of(follower.interrupts, log->types.items[type]);
    AUTO_EVENT_CURSOR struct event_cursor *cursor =
        event_cursor_open(log, &(struct event_range){request->range.start_ns - LONGEST_INTERRUPT_NS,
                                                     request->range.end_ns + LONGEST_INTERRUPT_NS, wanted});
    for (const struct kernel_event *event; (event = event_cursor_next(cursor));)
        if (event->core < MAX_CORES)
            take_event(&follower, &roles[event->type->index], event);
    uint64_t unpaired = follower.interrupts->unpaired; // one that the trace's end cuts is no loss
    for (size_t core = 0; core < follower.interrupts->cores.count; core++)
        abandon(follower.interrupts, &stacks[core], &follower.interrupts->cores.items[core], 0);
    follower.interrupts->unpaired = unpaired;
    map_free(&follower.source_by_value);
    map_free(&follower.source_by_hash);
    return follower.interrupts;
}

static void free_interrupts(void *value)
{
    struct interrupts *interrupts = value;
    array_each (pieces, &interrupts->cores)
        array_free(pieces);
    array_free(&interrupts->cores);
    array_free(&interrupts->sources);
    strings_free(&interrupts->names);
    free(interrupts);
}

bool model_has_interrupts(const struct model *model)
{
    return facts_event_count(&model->facts, ENTRIES) && facts_event_count(&model->facts, EXITS);
}

const struct interrupts *model_interrupts(const struct model *model)
{
    static const struct interrupts none;
    return model->facts.log
               ? event_log_memo(model->facts.log, &none, follow_interrupts,
                                &(struct request){model, {0, model->end_ns + 1}}, free_interrupts)
               : &none;
}

const struct interrupts *model_interrupts_in(const struct model *model, struct interval range)
{
    static const char key;
    if (model->facts.log && range.end_ns - range.start_ns < model->end_ns / SHORT_RANGES) {
        struct interval wider = {range.start_ns - NS_PER_S, range.end_ns + NS_PER_S}; // for its neighbours
        const struct interrupts *part = event_log_memo(model->facts.log, &key, follow_interrupts,
                                                       &(struct request){model, wider}, free_interrupts);
        if (part->covered.start_ns <= range.start_ns && range.end_ns <= part->covered.end_ns)
            return part;
    }
    return model_interrupts(model);
}

bool model_has_interrupts_of(const struct model *model, enum interrupt_kind kind)
{
    static const char *const entries[] = {[INTERRUPT_DEVICE] = "irq_handler_entry",
                                          [INTERRUPT_VECTOR] = VECTORS("_entry"),
                                          [INTERRUPT_SOFT] = "softirq_entry"};
    return facts_event_count(&model->facts, entries[kind]);
}

const interrupt_pieces *interrupts_of_core(const struct interrupts *interrupts, unsigned core)
{
    static const interrupt_pieces none;
    return core < interrupts->cores.count ? &interrupts->cores.items[core] : &none;
}

const char *interrupt_at(const struct model *model, unsigned core, int64_t time_ns)
{
    const struct interrupts *interrupts = model_interrupts_in(model, (struct interval){time_ns, time_ns + 1});
    const interrupt_pieces *pieces = interrupts_of_core(interrupts, core);
    // A coarse clock gives a wake-up the time of an entry or an exit. The innermost there is the likeliest.
    const struct interrupt_piece *found = NULL;
    for (size_t i = first_at_least(pieces->items, pieces->count, end_ns, time_ns);
         i < pieces->count && pieces->items[i].start_ns <= time_ns; i++)
        if (!found || pieces->items[i].depth > found->depth)
            found = &pieces->items[i];
    return found ? interrupt_name(interrupts, found->source) : NULL;
}

int64_t interrupt_time_ns(const struct interrupts *interrupts, unsigned core, int64_t start_ns,
                          int64_t end_ns)
{
    const interrupt_pieces *pieces = interrupts_of_core(interrupts, core);
    int64_t taken_ns = 0;
    for (size_t i = first_at_least(pieces->items, pieces->count, end_ns, start_ns);
         i < pieces->count && pieces->items[i].start_ns < end_ns; i++)
        taken_ns += MIN(pieces->items[i].end_ns, end_ns) - MAX(pieces->items[i].start_ns, start_ns);
    return taken_ns;
}
