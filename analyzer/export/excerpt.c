// Makes a selection's events into a trace, by adding what the events that were left out had told.
#include "analyzer/export/cut.h"
#include "analyzer/model/cursors.h"

static string_id copied(struct excerpt *excerpt, const struct cut *cut, string_id text)
{
    return text ? strings_intern(&excerpt->facts.strings, model_text(cut->model, text)) : NO_STRING;
}

static bool lives_in_excerpt(const struct cut *cut, uint32_t index)
{
    const struct thread *thread = &cut->model->threads.items[index];
    return index >= FIRST_THREAD && cut_keeps_thread(cut, index) &&
           thread->born_ns < cut->selection->end_ns && thread->died_ns >= cut->selection->start_ns;
}

// Just after its fork, if that is in the excerpt, lest it be taken for an earlier thread of that tid.
static struct event told_of(const struct cut *cut, uint32_t index, enum event_kind kind)
{
    const struct thread *thread = &cut->model->threads.items[index];
    int64_t time_ns = CLAMP_TO(cut->zero_ns + thread->born_ns + thread->forked, cut->first_ns, cut->last_ns);
    return (struct event){time_ns, kind, .core = NO_CORE, .tid = thread->tid};
}

static void tell_threads(struct excerpt *excerpt, const struct cut *cut)
{
    const struct model *model = cut->model;
    AUTO_FREE bool *is_told = allocate(model->threads.count, sizeof *is_told);
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        uint32_t leader = model->threads.items[thread].leader;
        if (lives_in_excerpt(cut, thread))
            is_told[thread] = is_told[leader == NO_THREAD ? thread : leader] = true;
    }
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        if (!is_told[thread])
            continue;
        struct event process = told_of(cut, thread, EVENT_PROCESS);
        process.name = copied(excerpt, cut, model->threads.items[thread].name);
        process.other_tid = thread_pid(model, thread);
        array_push(&excerpt->told, process);
        struct event policy = told_of(cut, thread, EVENT_POLICY);
        policy.name = copied(excerpt, cut, model->threads.items[thread].policy);
        if (policy.name)
            array_push(&excerpt->told, policy);
        if (excerpt->facts.has_target && cut->selection->threads[thread])
            array_push(&excerpt->told, told_of(cut, thread, EVENT_TARGET));
    }
}

// The affinities and spans that hold when the range starts.
static void tell_what_holds(struct excerpt *excerpt, const struct cut *cut)
{
    const struct model *model = cut->model;
    int64_t start_ns = cut->selection->start_ns;
    AUTO_FREE string_id *allowed = allocate(model->threads.count, sizeof *allowed);
    array_each (affinity, &model->affinities)
        if (affinity->time_ns < start_ns)
            allowed[affinity->thread] = affinity->cores;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (allowed[thread] && lives_in_excerpt(cut, thread))
            array_push(&excerpt->told, {cut->first_ns, EVENT_AFFINITY, .core = NO_CORE,
                                        .tid = model->threads.items[thread].tid,
                                        .name = copied(excerpt, cut, allowed[thread])});
    each_row (mark, marks_in(model, (struct interval){start_ns, start_ns}))
        if (cut_keeps_thread(cut, mark->thread))
            array_push(&excerpt->told,
                       {cut->first_ns, EVENT_MARK, MARK_BEGIN, NO_CORE,
                        model->threads.items[mark->thread].tid, copied(excerpt, cut, mark->name)});
}

// Who holds the core as the range starts, before any switch at that instant.
static void tell_core(struct excerpt *excerpt, const struct cut *cut, unsigned core)
{
    struct slice_cursor slices =
        core_slices(cut->model, core, (struct interval){cut->first_ns - cut->zero_ns, INT64_MAX});
    const struct slice *slice = row_next(&slices);
    struct event event = {cut->first_ns, EVENT_RUNNING, .core = core};
    if (!cut_keeps_core(cut, core) || cut->offline[core]) {
        event.kind = EVENT_PAUSE;
    } else if (!slice || slice->occupant < FIRST_THREAD) {
        return;
    } else if (cut_keeps_thread(cut, slice->occupant)) {
        event.tid = cut->model->threads.items[slice->occupant].tid;
        event.name = copied(excerpt, cut, cut->model->threads.items[slice->occupant].name);
    } else {
        event.tid = cut_stand_in(cut, core);
        event.name = cut->stand_in_name;
    }
    array_push(&excerpt->told, event);
}

// A gap is known by the event that ends it, or by the switches on its two sides. A cut can take those away.
static void tell_gaps(struct excerpt *excerpt, const struct cut *cut, bool at_start)
{
    array_each (gap, &cut->model->gaps) {
        int64_t start_ns = cut->zero_ns + gap->start_ns, end_ns = cut->zero_ns + gap->end_ns;
        if (gap->core == NO_CORE || !cut_keeps_core(cut, gap->core) || start_ns > cut->last_ns ||
            end_ns < cut->first_ns)
            continue;
        if (at_start && !gap->lost_events && start_ns <= cut->first_ns && cut->first_ns > cut->zero_ns &&
            end_ns <= cut->last_ns)
            array_push(&excerpt->told, {end_ns, EVENT_LOST, .core = gap->core});
        if (!at_start && end_ns > cut->last_ns)
            array_push(&excerpt->told, {cut->last_ns, EVENT_LOST, .core = gap->core});
    }
}

static bool is_observed_throughout(const struct cut *cut)
{
    if (cut->model->facts.targets_only)
        return false;
    core_set_each (core, &cut->selection->cores)
        if (core_occupant_at(cut->model, core, cut->first_ns - cut->zero_ns) == OCCUPANT_UNOBSERVED ||
            core_occupant_at(cut->model, core, cut->last_ns - cut->zero_ns) == OCCUPANT_UNOBSERVED)
            return false;
    return true;
}

// Each core is known to have been recorded as far as it was before, within the range.
static void cut_spans(struct trace_facts *facts, const struct cut *cut)
{
    int64_t end_ns = cut->zero_ns + MIN(cut->selection->end_ns, cut->model->end_ns);
    facts->span = (struct event_span){true, cut->first_ns, end_ns};
    facts->recorded_throughout |= is_observed_throughout(cut);
    array_each (span, &facts->core_spans) {
        span->first_ns = MAX(span->first_ns, cut->first_ns);
        span->last_ns = MIN(span->last_ns, end_ns);
        span->known &= span->first_ns <= span->last_ns && cut_keeps_core(cut, span - facts->core_spans.items);
    }
}

static void amend_facts(struct trace_facts *facts, const struct cut *cut)
{
    const struct selection *selection = cut->selection;
    bool is_whole_time = cut->first_ns == cut->zero_ns && cut->last_ns - cut->zero_ns == cut->model->end_ns;
    cut_spans(facts, cut);
    facts->online = selection->cores;
    facts->migrations_recorded = cut->model->has_migrations;
    facts->has_target = selection->by_thread || (facts->has_target && !selection->all);
    if (!is_whole_time || selection->by_thread || selection->by_core) { // these are of the whole recording
        facts->wall_ns.known = false;
        facts->lost_events = 0;
        facts->counters = (struct machine_counters){0};
        facts->call_counts.count = 0;
    }
    if (core_set_equal(&selection->cores, &cut->model->rows))
        return;
    AUTO_FREE char *cores = core_set_format(&selection->cores);
    facts->partial = true;
    facts_warn(
        facts,
        "this trace was cut down to the events of cores %s, so it lacks the hops to other cores and the "
        "wake-ups from them",
        cores);
}

struct ccviz_error *excerpt_read(struct excerpt *excerpt, const char *path,
                                 const struct read_options *options, const struct model *model,
                                 const struct selection *selection, enum other_threads others)
{
    AUTO(cut_free) struct cut cut;
    cut_init(&cut, model, selection, others, &excerpt->facts.strings);
    cut.kept = &excerpt->own;
    struct event_sink sink = {&excerpt->facts, cut_take, &cut};
    TRY(formats_read(path, options, &sink));
    sink_flush(&sink);

    amend_facts(&excerpt->facts, &cut);
    if (cut.paused)
        array_push(&excerpt->told, {cut.first_ns, EVENT_PAUSE, .core = NO_CORE});
    tell_threads(excerpt, &cut);
    tell_what_holds(excerpt, &cut);
    core_set_each (core, &model->rows)
        tell_core(excerpt, &cut, core);
    tell_gaps(excerpt, &cut, true);

    size_t at_start = excerpt->told.count;
    tell_gaps(excerpt, &cut, false);
    for (size_t i = at_start; i < excerpt->told.count; i++)
        spill_add(&excerpt->own, &excerpt->told.items[i], sizeof(struct event));
    excerpt->told.count = at_start;
    excerpt->switch_count = cut.switch_count;
    return NULL;
}

struct replay {
    void (*take)(void *context, const struct event *event);
    void *context;
};

static void replay_piece(void *context, const void *events, size_t size)
{
    const struct replay *replay = context;
    for (size_t i = 0; i < size / sizeof(struct event); i++)
        replay->take(replay->context, (const struct event *)events + i);
}

struct ccviz_error *excerpt_replay(const struct excerpt *excerpt,
                                   void (*take)(void *context, const struct event *event), void *context)
{
    array_each (event, &excerpt->told)
        take(context, event);
    return spill_replay(&excerpt->own, sizeof(struct event), replay_piece, &(struct replay){take, context})
               ? NULL
               : error_errno("cannot read back a temporary file");
}

void excerpt_free(struct excerpt *excerpt)
{
    facts_free(&excerpt->facts);
    array_free(&excerpt->told);
    spill_free(&excerpt->own);
}
