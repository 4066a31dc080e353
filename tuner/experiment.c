// Tries placements on a program.
#include "tuner/experiment.h"

#include "analyzer/advice/advice.h"
#include "analyzer/model/lifecycle.h"
#include "tuner/scratch.h"

static const char *const usual_placements[] = {"all", "compact", "spread", "cache", "node"};

static struct ccviz_error *add_candidate(struct experiment *experiment, const char *name, const char *rules)
{
    AUTO_PLACEMENT struct placement placement = {0};
    TRY(placement_parse(&placement, rules));
    array_each (other, &experiment->candidates) {
        if (placement_equal(&other->placement, &placement)) {
            array_push(&experiment->notes, string_format("%s is the same as %s here", name, other->name));
            return NULL;
        }
    }
    array_push(&experiment->candidates, {string_copy(name), string_copy(rules), placement});
    placement = (struct placement){0};
    return NULL;
}

struct ccviz_error *experiment_choose(struct experiment *experiment, const char *const *own, size_t own_count,
                                      bool with_usual)
{
    array_push(&experiment->candidates, {string_copy(AS_IS)});
    for (size_t i = 0; i < own_count; i++)
        TRY(add_candidate(experiment, own[i], own[i]));
    for (size_t i = 0; with_usual && i < COUNT_OF(usual_placements); i++)
        TRY(add_candidate(experiment, usual_placements[i], usual_placements[i]));
    return NULL;
}

static struct ccviz_error *add_advised(struct experiment *experiment, const struct model *model)
{
    AUTO_SELECTION struct selection selection = {0};
    TRY(selection_resolve(model, &(struct selection_request){0}, &selection));
    if (!affinity_get(0, &selection.cores))
        return error_errno("cannot learn which cores ccviz may use");
    AUTO_RESULT struct result *advice = advice_query(model, &selection);
    struct cell rules = result_get(advice, "placement");
    if (rules.known)
        return add_candidate(experiment, ADVISED, rules.text);
    array_push(&experiment->notes, string_copy(ADVISED ", since the advice is to leave it to the scheduler"));
    return NULL;
}

void experiment_add_advised(struct experiment *experiment, const struct model *model,
                            const struct ccviz_error *unrecorded)
{
    AUTO_ERROR struct ccviz_error *error = unrecorded ? NULL : add_advised(experiment, model);
    if (unrecorded)
        array_push(&experiment->notes, string_copy(ADVISED ", which needs a recording (see `ccviz doctor`)"));
    else if (error)
        array_push(&experiment->notes, string_format(ADVISED " (%s)", error->message));
}

void experiment_word_notes(struct buffer *out, const struct experiment *experiment)
{
    array_each (note, &experiment->notes)
        buffer_printf(out, "%s%s%s", note == experiment->notes.items ? " Left out: " : "; ", *note,
                      note == array_last(&experiment->notes) ? "." : "");
}

void experiment_describe(struct result *result, const struct experiment *experiment,
                         const struct candidate *winner)
{
    result_set(result, "winner", NULL, COLUMN_TEXT, cell_text(winner->name));
    result_set(result, "placement", NULL, COLUMN_TEXT, cell_text(winner->rules));
    result_set(result, "explanation", NULL, COLUMN_TEXT, cell_text(result->closing));
    result_set(result, "complete", NULL, COLUMN_BOOL,
               cell_int(!experiment->signal && !experiment->candidates.items[0].failure));
    if (experiment->signal)
        result_warn(result, "interrupted: this ranks the runs that had ended");
    array_each (candidate, &experiment->candidates) {
        if (candidate->failure)
            result_warn(result, "'%s' failed: %s", candidate->name, candidate->failure->message);
        if (candidate->warning)
            result_warn(result, "'%s': %s", candidate->name, candidate->warning->message);
    }
}

// Every other round is the one before it backwards, which cancels a steady drift; each pair starts one later.
size_t turn_taker(size_t count, size_t round, size_t turn)
{
    return (round / 2 + (round % 2 ? count - 1 - turn : turn)) % count;
}

struct course {
    struct experiment *experiment;
    struct supervisor supervisor;
    struct progress *progress;
    uint64_t done, total;
};

static void announce(struct course *course, const char *stage, const struct candidate *candidate)
{
    AUTO_FREE char *doing = string_format("%s: %s", stage, candidate->name);
    progress_report(course->progress, doing, course->done++, course->total);
}

// A trial that a signal cut short has not failed.
static void time_once(struct course *course, struct candidate *candidate, bool counts)
{
    struct trial trial = {&course->experiment->plan, &candidate->placement};
    AUTO_ERROR struct ccviz_error *failure = trial_run(&trial, &course->supervisor);
    AUTO_ERROR struct ccviz_error *warning = trial.warning;
    if (course->supervisor.signal)
        return;
    if (!candidate->warning)
        candidate->warning = STEAL(warning);
    candidate->failure = STEAL(failure);
    if (candidate->failure || !counts)
        return;
    struct run *run = runs_add(&candidate->runs, candidate->name);
    run->figures[FIGURE_WALL] = (double)trial.wall_ns / NS_PER_S;
    run->figures[FIGURE_METRIC] = trial.metric;
}

static bool goes_on(const struct course *course)
{
    return !course->supervisor.signal && !course->experiment->candidates.items[0].failure;
}

static void time_all(struct course *course)
{
    const struct experiment *experiment = course->experiment;
    struct candidate *candidates = experiment->candidates.items;
    size_t count = experiment->candidates.count;
    for (int64_t warmup = 0; warmup < experiment->warmups && goes_on(course); warmup++) {
        announce(course, "warming up", candidates);
        time_once(course, candidates, false);
    }
    for (int64_t round = 0; round < experiment->rounds; round++) {
        AUTO_FREE char *stage = string_format("round %d of %d", (int)round + 1, (int)experiment->rounds);
        for (size_t turn = 0; turn < count && goes_on(course); turn++) {
            struct candidate *candidate = &candidates[turn_taker(count, round, turn)];
            announce(course, stage, candidate);
            if (!candidate->failure)
                time_once(course, candidate, true);
        }
    }
}

static struct ccviz_error *record_once(struct course *course, struct candidate *candidate,
                                       struct model **model)
{
    announce(course, "recording", candidate);
    AUTO_SCRATCH struct scratch scratch = {0};
    TRY(scratch_open(&scratch));
    struct trial trial = {&course->experiment->plan, &candidate->placement, scratch.trace_path};
    struct ccviz_error *error = trial_run(&trial, &course->supervisor);
    ccviz_error_free(trial.warning);
    TRY(error);
    TRY(model_open(scratch.trace_path, &(struct read_options){0}, model));
    TRY(model_require_switches(*model));
    AUTO_SELECTION struct selection selection = {0};
    TRY(selection_resolve(*model, &(struct selection_request){0}, &selection));
    runs_add_trace(&candidate->recorded, (struct compared_trace){*model, &selection});
    return NULL;
}

static void record_for_advice(struct course *course)
{
    struct experiment *experiment = course->experiment;
    AUTO_MODEL struct model *model = NULL;
    experiment->unrecorded = record_once(course, experiment->candidates.items, &model);
    experiment_add_advised(experiment, model, experiment->unrecorded);
}

// Apart from the timed runs, since recording costs most where threads switch most and would tilt the ranking.
static struct ccviz_error *record_all(struct course *course)
{
    array_each (candidate, &course->experiment->candidates) {
        AUTO_MODEL struct model *model = NULL;
        if (goes_on(course) && !candidate->failure && !candidate->recorded.count)
            TRY(record_once(course, candidate, &model));
    }
    return NULL;
}

struct ccviz_error *experiment_run(struct experiment *experiment, struct progress *progress)
{
    struct course course = {experiment, .progress = progress, .total = 1};
    TRY(supervisor_open(&course.supervisor));
    if (experiment->wants_advice)
        record_for_advice(&course);
    course.total =
        experiment->warmups + (experiment->rounds + experiment->records) * experiment->candidates.count;
    time_all(&course);
    if (experiment->records && !experiment->unrecorded && goes_on(&course))
        experiment->unrecorded = record_all(&course);
    experiment->signal = course.supervisor.signal;
    supervisor_close(&course.supervisor);

    struct candidate *as_is = experiment->candidates.items;
    if (as_is->runs.count)
        return NULL;
    return STEAL(as_is->failure) ?: error_new("interrupted before the first timed run had ended");
}

void experiment_free(struct experiment *experiment)
{
    array_each (candidate, &experiment->candidates) {
        free(candidate->name);
        free(candidate->rules);
        placement_free(&candidate->placement);
        runs_free(&candidate->runs);
        runs_free(&candidate->recorded);
        ccviz_error_free(candidate->failure);
        ccviz_error_free(candidate->warning);
    }
    array_free(&experiment->candidates);
    array_each (note, &experiment->notes)
        free(*note);
    array_free(&experiment->notes);
    ccviz_error_free(experiment->unrecorded);
    metric_free(&experiment->plan.metric);
    account_free(&experiment->plan.account);
}
