// Packs and unpacks what a trace says beside its events, and a selection from it.
#include "viewer/report/pack/pack.h"

static void code_functions(struct codec *codec, struct stacks *stacks)
{
    CODE_LENGTH(codec, &stacks->modules);
    array_each (module, &stacks->modules) {
        CODE_STRING(codec, module->name);
        CODE_STRING(codec, module->path);
        CODE(codec, module->kind);
        CODE_STRING(codec, module->build_id);
        CODE_STRING(codec, module->debug_source);
    }
    CODE_LENGTH(codec, &stacks->functions);
    CODE_STRINGS(codec, &stacks->functions, name);
    CODE_COLUMN(codec, &stacks->functions, module);
    CODE_STRINGS(codec, &stacks->functions, file);
    CODE_COLUMN(codec, &stacks->functions, line);
    CODE_COLUMN(codec, &stacks->functions, address);
}

// No view of a report needs a frame's address.
static void code_stacks(struct codec *codec, struct stacks *stacks)
{
    CODE_LENGTH(codec, &stacks->frames);
    CODE_COLUMN(codec, &stacks->frames, function);
    CODE_STRINGS(codec, &stacks->frames, file);
    CODE_COLUMN(codec, &stacks->frames, line);
    CODE_COLUMN(codec, &stacks->frames, inlined);
    CODE_LENGTH(codec, &stacks->stacks);
    CODE_COLUMN(codec, &stacks->stacks, caller);
    CODE_COLUMN(codec, &stacks->stacks, frame);
}

static void code_topology(struct codec *codec, struct topology *topology)
{
    CODE_STRING(codec, topology->path);
    CODE_LENGTH(codec, &topology->cores);
    array_each (place, &topology->cores) {
        CODE(codec, place->known);
        CODE(codec, place->physical_core);
        CODE(codec, place->cache);
        CODE(codec, place->socket);
        CODE(codec, place->node);
        CODE(codec, place->capacity);
        CODE_STRING(codec, place->type);
    }
}

static void code_span(struct codec *codec, struct event_span *span)
{
    CODE(codec, span->known);
    CODE(codec, span->first_ns);
    CODE(codec, span->last_ns);
}

static void code_counter(struct codec *codec, struct counter *counter)
{
    CODE(codec, counter->known);
    CODE(codec, counter->value);
}

static void code_cores(struct codec *codec, struct core_set *cores)
{
    for (size_t i = 0; i < COUNT_OF(cores->words); i++)
        CODE(codec, cores->words[i]);
}

static void code_description(struct codec *codec, struct trace_facts *facts)
{
    CODE_STRING(codec, facts->format);
    CODE_STRING(codec, facts->kernel);
    CODE_STRING(codec, facts->command_line);
    CODE_LENGTH(codec, &facts->details);
    CODE_STRINGS(codec, &facts->details, label);
    CODE_STRINGS(codec, &facts->details, value);
    CODE_LENGTH(codec, &facts->event_counts);
    CODE_STRINGS(codec, &facts->event_counts, name);
    CODE_COLUMN(codec, &facts->event_counts, count);
    CODE_LENGTH(codec, &facts->warnings);
    array_each (warning, &facts->warnings) {
        const char *text = code_text(codec, *warning);
        *warning = *warning ?: string_copy(text);
    }
}

static void code_coverage(struct codec *codec, struct trace_facts *facts)
{
    code_span(codec, &facts->span);
    CODE_LENGTH(codec, &facts->core_spans);
    array_each (span, &facts->core_spans)
        code_span(codec, span);
    code_cores(codec, &facts->online);
    CODE(codec, facts->counted_cores);
    CODE(codec, facts->partial);
    CODE(codec, facts->recorded_throughout);
    CODE(codec, facts->targets_only);
    CODE(codec, facts->has_target);
    CODE(codec, facts->counts_ticks);
    CODE(codec, facts->migrations_recorded);
    CODE(codec, facts->lost_events);
}

static void code_measurements(struct codec *codec, struct trace_facts *facts)
{
    code_counter(codec, &facts->wall_ns);
    CODE(codec, facts->exit_status);
    code_counter(codec, &facts->counters.quota_periods);
    code_counter(codec, &facts->counters.throttled_periods);
    code_counter(codec, &facts->counters.throttled_ns);
    code_counter(codec, &facts->counters.steal_ns);
    code_counter(codec, &facts->counters.interrupt_ns);
    CODE_STRING(codec, facts->sampling.event);
    CODE(codec, facts->sampling.amount_is_ns);
    CODE(codec, facts->sampling.amount_is_count);
    CODE(codec, facts->sampling.untimed);
    CODE(codec, facts->sampling.lost);
    CODE_LENGTH(codec, &facts->call_counts);
    CODE_STRINGS(codec, &facts->call_counts, function);
    CODE_STRINGS(codec, &facts->call_counts, module);
    CODE_COLUMN(codec, &facts->call_counts, calls);
}

void code_facts(struct codec *codec, struct trace_facts *facts)
{
    codec_use_strings(codec, &facts->strings);
    code_functions(codec, &facts->stacks);
    code_stacks(codec, &facts->stacks);
    code_topology(codec, &facts->topology);
    code_description(codec, facts);
    code_coverage(codec, facts);
    code_measurements(codec, facts);
}

void code_selection(struct codec *codec, struct selection *selection, size_t thread_count)
{
    CODE(codec, selection->start_ns);
    CODE(codec, selection->end_ns);
    code_cores(codec, &selection->cores);
    CODE(codec, selection->by_thread);
    CODE(codec, selection->by_core);
    CODE(codec, selection->all);
    CODE(codec, selection->span.nth);
    CODE(codec, selection->span.count);
    CODE(codec, selection->span.by_default);
    CODE(codec, selection->span.mark.start_ns);
    CODE(codec, selection->span.mark.end_ns);
    CODE(codec, selection->span.mark.thread);
    CODE(codec, selection->span.mark.is_span);
    CODE_STRING(codec, selection->span.mark.name);
    if (codec->is_reading)
        selection->threads = allocate(thread_count, sizeof *selection->threads);
    for (size_t thread = 0; thread < thread_count; thread++)
        CODE(codec, selection->threads[thread]);
}
