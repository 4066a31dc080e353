// Pairs entries with exits, in one pass over the events of those types.
#include "analyzer/events/spans.h"

#include "events/log/field_text.h"

enum {
    MOST_KEY_FIELDS = 4,
    MOST_LANES_A_KEY = 4096,
};

struct type_roles {
    const struct event_field *keys[MOST_KEY_FIELDS], *label, *value;
    string_id name;
};

struct open_span {
    struct span span;
    int64_t key;
    bool is_open;
};

struct pairing {
    const struct model *model;
    const struct span_rule *rule;
    struct span_set *set;
    struct type_roles *roles; // by type
    ARRAY(struct open_span) open;
    ARRAY(uint32_t) spare; // places in `open`
    struct map open_by_key, lane_by_key;
    int64_t *loss_ns; // by core: when it last came back from a loss
    struct buffer text;
};

static struct type_roles find_roles(struct pairing *pairing, const struct event_type *type)
{
    const struct span_rule *rule = pairing->rule;
    struct type_roles roles = {.value = event_type_field(type, rule->value),
                               .name = strings_intern(&pairing->set->labels, type->name)};
    AUTO_FREE char *keys = string_copy(rule->key ?: ""), *labels = string_copy(rule->label ?: "");
    char *rest = keys;
    for (size_t i = 0; i < MOST_KEY_FIELDS && rest; i++)
        roles.keys[i] = event_type_field(type, strsep(&rest, ","));
    for (rest = labels; rest && !roles.label;)
        roles.label = event_type_field(type, strsep(&rest, ","));
    return roles;
}

// Gives what tells this span from the others that are open, and sets the key of its lane.
static uint64_t identify(const struct pairing *pairing, const struct kernel_event *event, int64_t *key)
{
    if (pairing->rule->scope != PER_KEY)
        return *key = pairing->rule->scope == PER_CORE ? event->core : kernel_event_tid(event);
    const struct event_field *const *keys = pairing->roles[event->type->index].keys;
    uint64_t identity = *key = field_integer(event, keys[0], 0);
    for (size_t i = 1; i < MOST_KEY_FIELDS && keys[i]; i++)
        identity = hash_mix(identity, field_integer(event, keys[i], 0));
    return identity;
}

static struct span begin_span(struct pairing *pairing, const struct kernel_event *event)
{
    const struct type_roles *roles = &pairing->roles[event->type->index];
    buffer_clear(&pairing->text);
    const char *label =
        pairing->rule->name ? pairing->rule->name(pairing->model, event, &pairing->text) : NULL;
    if (!label && roles->label) {
        field_add_text(&pairing->text, event, roles->label);
        label = buffer_string(&pairing->text);
    }
    return (struct span){event->time_ns,
                         event->time_ns,
                         field_integer(event, roles->value, 0),
                         kernel_event_tid(event),
                         label ? strings_intern(&pairing->set->labels, label) : roles->name,
                         event->core};
}

// Spans come in the order of their ends, so one fits a lane whose last ended before it began.
static void add_span(struct pairing *pairing, int64_t key, struct span span)
{
    struct span_set *set = pairing->set;
    for (uint64_t depth = 0; depth < MOST_LANES_A_KEY; depth++) {
        uint64_t lane_key = depth ? hash_mix(key, depth) : (uint64_t)key;
        uint32_t index = map_get(&pairing->lane_by_key, lane_key);
        if (index == MAP_ABSENT) {
            map_put(&pairing->lane_by_key, lane_key, index = set->lanes.count);
            array_push(&set->lanes, {key});
        }
        struct span_lane *lane = &set->lanes.items[index];
        if (!lane->spans.count || array_last(&lane->spans)->end_ns <= span.start_ns) {
            array_push(&lane->spans, span);
            return;
        }
    }
    set->unpaired++;
}

static bool lost_since(const struct pairing *pairing, unsigned core, int64_t time_ns)
{
    return core < MAX_CORES && pairing->loss_ns[core] > time_ns;
}

static void close_span(struct pairing *pairing, uint64_t identity, const struct kernel_event *exit)
{
    uint32_t index = map_get(&pairing->open_by_key, identity);
    if (index == MAP_ABSENT)
        return;
    struct open_span *open = &pairing->open.items[index];
    map_put(&pairing->open_by_key, identity, MAP_ABSENT);
    array_push(&pairing->spare, index);
    open->is_open = false;
    if (!exit || exit->time_ns < open->span.start_ns ||
        lost_since(pairing, open->span.core, open->span.start_ns) ||
        lost_since(pairing, exit->core, open->span.start_ns)) {
        pairing->set->unpaired++;
        return;
    }
    open->span.end_ns = exit->time_ns;
    add_span(pairing, open->key, open->span);
}

static void open_span(struct pairing *pairing, uint64_t identity, int64_t key, struct span span)
{
    uint32_t index =
        pairing->spare.count ? pairing->spare.items[--pairing->spare.count] : pairing->open.count;
    if (index == pairing->open.count)
        array_extend(&pairing->open, 1);
    pairing->open.items[index] = (struct open_span){span, key, true};
    map_put(&pairing->open_by_key, identity, index);
}

static void take_text(struct pairing *pairing, const struct kernel_event *event)
{
    struct span_step step = pairing->rule->read(field_read(event, pairing->roles[event->type->index].label));
    if (step.enters || step.exits)
        close_span(pairing, step.identity, step.exits ? event : NULL);
    if (!step.enters)
        return;
    string_id label = strings_intern_part(&pairing->set->labels, step.label, step.label_size);
    open_span(pairing, step.identity, label,
              (struct span){event->time_ns, event->time_ns, step.value, kernel_event_tid(event), label,
                            event->core});
}

static void take_event(struct pairing *pairing, const struct kernel_event *event, bool enters, bool exits)
{
    int64_t key;
    uint64_t identity = identify(pairing, event, &key);
    if (event->after_loss && event->core < MAX_CORES)
        pairing->loss_ns[event->core] = event->time_ns;
    if (pairing->rule->read) {
        take_text(pairing, event);
        return;
    }
    if (!pairing->rule->exit) {
        add_span(pairing, key, begin_span(pairing, event));
        return;
    }
    close_span(pairing, identity, exits ? event : NULL);
    if (enters)
        open_span(pairing, identity, key, begin_span(pairing, event));
}

static bool thread_died_since(const struct model *model, struct map *last_lives, const struct span *span)
{
    if (!last_lives->count)
        for (size_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
            map_put(last_lives, model->threads.items[thread].tid, thread);
    uint32_t thread = map_get(last_lives, span->tid);
    return thread != MAP_ABSENT && model->threads.items[thread].died_ns != INT64_MAX;
}

static void finish_open_spans(struct pairing *pairing)
{
    AUTO(map_free) struct map last_lives = {0};
    array_each (open, &pairing->open) {
        if (!open->is_open)
            continue;
        if (lost_since(pairing, open->span.core, open->span.start_ns)) {
            pairing->set->unpaired++;
        } else if (pairing->rule->scope != PER_THREAD ||
                   !thread_died_since(pairing->model, &last_lives, &open->span)) {
            open->span.end_ns = MAX(pairing->model->end_ns, open->span.start_ns);
            open->span.unfinished = true;
            add_span(pairing, open->key, open->span);
        }
    }
}

static int compare_lanes(const void *a, const void *b)
{
    const struct span_lane *first = a, *second = b;
    return COMPARE(first->key, second->key)
               ?: COMPARE(first->spans.items[0].end_ns, second->spans.items[0].end_ns);
}

static void *pair_events(const void *context)
{
    struct pairing pairing = *(const struct pairing *)context;
    pairing.set = allocate(1, sizeof *pairing.set);
    if (!facts_event_count(&pairing.model->facts, pairing.rule->entry))
        return pairing.set;
    const struct event_log *log = facts_log(&pairing.model->facts);
    AUTO_FREE bool *entries = event_log_match(log, pairing.rule->entry),
                   *exits = event_log_match(log, pairing.rule->exit ?: ""),
                   *wanted = allocate(log->types.count, sizeof *wanted);
    AUTO_FREE struct type_roles *roles = pairing.roles = allocate(log->types.count, sizeof *roles);
    AUTO_FREE int64_t *loss_ns = pairing.loss_ns = allocate(MAX_CORES, sizeof *loss_ns);
    for (size_t type = 0; type < log->types.count; type++) {
        wanted[type] = entries[type] || exits[type];
        if (wanted[type])
            roles[type] = find_roles(&pairing, log->types.items[type]);
    }
    AUTO_EVENT_CURSOR struct event_cursor *cursor =
        event_cursor_open(log, &(struct event_range){0, INT64_MAX, wanted});
    for (const struct kernel_event *event; (event = event_cursor_next(cursor));)
        take_event(&pairing, event, entries[event->type->index], exits[event->type->index]);
    finish_open_spans(&pairing);
    array_sort(&pairing.set->lanes, compare_lanes);
    array_free(&pairing.open);
    array_free(&pairing.spare);
    map_free(&pairing.open_by_key);
    map_free(&pairing.lane_by_key);
    buffer_free(&pairing.text);
    return pairing.set;
}

static void free_set(void *value)
{
    struct span_set *set = value;
    array_each (lane, &set->lanes)
        array_free(&lane->spans);
    array_free(&set->lanes);
    strings_free(&set->labels);
    free(set);
}

const struct span_set *event_spans(const struct model *model, const struct span_rule *rule)
{
    static const struct span_set none;
    if (!model->facts.log)
        return &none;
    return event_log_memo(model->facts.log, rule, pair_events, &(struct pairing){model, rule}, free_set);
}

const struct span_lane *span_set_lane(const struct span_set *set, int64_t key)
{
    size_t index = first_at_least(set->lanes.items, set->lanes.count, key, key);
    return index < set->lanes.count && set->lanes.items[index].key == key ? &set->lanes.items[index] : NULL;
}

size_t span_lane_find(const struct span_lane *lane, int64_t time_ns)
{
    return first_at_least(lane->spans.items, lane->spans.count, end_ns, time_ns);
}

const struct span *span_at(const struct span_set *set, int64_t key, int64_t time_ns)
{
    const struct span_lane *lane = span_set_lane(set, key);
    size_t index = lane ? span_lane_find(lane, time_ns) : 0;
    bool found = lane && index < lane->spans.count && lane->spans.items[index].start_ns <= time_ns;
    return found ? &lane->spans.items[index] : NULL;
}
