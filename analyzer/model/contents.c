// What a trace holds.
#include "analyzer/model/contents.h"

#include "analyzer/cores/distances.h"
#include "base/buffer.h"

#include <ctype.h>

static const struct column event_columns[] = {
    {"name", "Event", COLUMN_TEXT, "as its source calls it"},
    {"count", "Count", COLUMN_COUNT, "how many the trace holds"},
};

// What a trace does not have is null for programs, and no line for the eye.
static void set_text(struct result *result, const char *key, const char *title, const char *text)
{
    bool known = text && *text;
    result_set(result, key, known ? title : NULL, COLUMN_TEXT, cell_text(known ? text : NULL));
}

static void set_count(struct result *result, const char *key, const char *title, uint64_t count)
{
    result_set(result, key, count ? title : NULL, COLUMN_COUNT, cell_int(count));
}

static void add_level(struct buffer *text, const struct topology *topology, size_t id_offset,
                      const char *name)
{
    AUTO(map_free) struct map seen = {0};
    array_each (place, &topology->cores) {
        int32_t id = *(const int32_t *)((const char *)place + id_offset);
        if (place->known && id >= 0)
            map_put(&seen, id, 0);
    }
    if (seen.count)
        buffer_printf(text, "%s%zu %s%s", text->size ? ", " : "", seen.count, name, plural(seen.count));
}

static void add_core_kinds(struct buffer *text, const struct model *model)
{
    struct core_set named = {0};
    core_set_each (first, &model->rows) {
        struct short_text kind = core_kind(&model->facts, first);
        if (!*kind.text || core_set_has(&named, first))
            continue;
        struct core_set alike = {0};
        core_set_each (core, &model->rows) {
            if (strcmp(core_kind(&model->facts, core).text, kind.text) == 0) {
                core_set_add(&alike, core);
                core_set_add(&named, core);
            }
        }
        AUTO_FREE char *list = core_set_format(&alike);
        buffer_printf(text, "; %s: %s", kind.text, list);
    }
}

static void describe_machine(const struct model *model, struct result *result)
{
    const struct topology *topology = &model->facts.topology;
    AUTO_FREE char *rows = core_set_format(&model->rows);
    AUTO_BUFFER struct buffer levels = {0};
    add_level(&levels, topology, offsetof(struct core_place, socket), "socket");
    add_level(&levels, topology, offsetof(struct core_place, node), "NUMA node");
    add_level(&levels, topology, offsetof(struct core_place, cache), "last-level cache");
    add_level(&levels, topology, offsetof(struct core_place, physical_core), "physical core");
    add_core_kinds(&levels, model);
    set_text(result, "kernel", "Kernel", model_text(model, model->facts.kernel));
    set_text(result, "core_list", "Logical cores", rows);
    set_text(result, "topology", "Topology", buffer_string(&levels));
}

static void describe_recording(const struct model *model, struct result *result)
{
    const struct trace_facts *facts = &model->facts;
    uint64_t targets = 0, lost_events = 0;
    array_each (thread, &model->threads)
        targets += thread->is_target;
    array_each (gap, &model->gaps)
        lost_events += MIN(gap->lost_events, UINT32_MAX);
    bool timed = !facts->sampling.untimed;
    result_set(result, "duration_ns", timed ? "Duration" : NULL, COLUMN_DURATION,
               cell_int_if(timed, model->end_ns));
    result_set(result, "time_zero_ns", timed ? "Time zero" : NULL, COLUMN_TIME,
               cell_int_if(timed, facts->span.first_ns));
    AUTO_FREE char *command = facts_command(facts);
    set_text(result, "command_line", "Command", command);
    result_set(result, "wall_ns", facts->wall_ns.known ? "Its wall time" : NULL, COLUMN_DURATION,
               cell_int_if(facts->wall_ns.known, facts->wall_ns.value));
    result_set(result, "exit_status", facts->wall_ns.known ? "Its exit status" : NULL, COLUMN_ID,
               cell_int_if(facts->wall_ns.known, facts->exit_status));
    set_count(result, "thread_count", "Threads", model->threads.count - FIRST_THREAD);
    set_count(result, "target_thread_count", "The target's threads", targets);
    result_set(result, "switch_count", "Context switches", COLUMN_COUNT, cell_int(model->switch_count));
    set_count(result, "sample_count", "Samples", model->sample_count);
    set_text(result, "sampled_event", "Sampled event", model_text(model, facts->sampling.event));
    set_count(result, "wait_stack_count", "Stacks at waits", model->wait_stack_count);
    set_count(result, "mark_count", "Marks", model->mark_count);
    set_count(result, "pause_count", "Pauses", model->pauses.count);
    set_count(result, "gap_count", "Gaps", model->gaps.count);
    set_count(result, "lost_events", "Lost events", MAX(lost_events, facts->lost_events));
    set_count(result, "lost_samples", "Lost samples", facts->sampling.lost);
}

static void add_details(const struct model *model, struct result *result)
{
    array_each (detail, &model->facts.details) {
        const char *label = model_text(model, detail->label);
        AUTO_FREE char *key = string_format("details.%s", label);
        for (char *at = key + strlen("details."); *at; at++)
            *at = isalnum((unsigned char)*at) ? (char)tolower(*at) : '_';
        set_text(result, key, label, model_text(model, detail->value));
    }
}

static void add_lacks(const struct model *model, struct result *result)
{
    const struct {
        bool lacking;
        const char *what;
    } lacks[] = {
        {!model->switch_count && !model->facts.recorded_throughout, "switches (no Cores or Threads View)"},
        {model->switch_count && !model->has_wakes, "wake-ups"},
        {model->switch_count && !model->has_migrations, "migrations"},
        {model->facts.targets_only, "other processes and idle time"},
        {!model->sample_count, "samples (no profile views)"},
        {!model->facts.topology.cores.count, "topology (no distances)"},
    };
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(lacks); i++)
        if (lacks[i].lacking)
            buffer_printf(&text, "%s%s", text.size ? ", " : "", lacks[i].what);
    set_text(result, "lacks", "Lacks", buffer_string(&text));
}

struct result *contents_query(const struct model *model, const struct selection *selection)
{
    struct result *result = selection_result(model, selection);
    set_text(result, "file", "File", model->name);
    set_text(result, "format", "Format", model_text(model, model->facts.format));
    add_details(model, result);
    describe_machine(model, result);
    describe_recording(model, result);
    add_lacks(model, result);
    struct table *events =
        result_add_table(result, table_new("events", NULL, event_columns, COUNT_OF(event_columns)));
    array_each (kind, &model->facts.event_counts)
        table_add(events, cell_text(model_text(model, kind->name)), cell_int(kind->count));
    ccviz_error_free(table_sort(events, "count"));
    return result;
}
