// Ranks the placements that were tried.
#include "tuner/ranking.h"

#include "analyzer/compare/wording.h"

#include <math.h>

struct standing {
    const struct candidate *candidate;
    bool is_ranked; // it has runs, and none failed
    bool is_as_is;
    struct moments outcome;
    double badness;
    struct verdict verdict; // against as-is
    struct verdict account; // the same of the recorded runs, where both have one
    bool has_account;
};

struct ranking {
    const struct experiment *experiment;
    const struct judging *judging;
    enum figure basis;
    ARRAY(struct standing) standings;
    const struct standing *winner;
};

static int by_rank(const void *left, const void *right)
{
    const struct standing *a = left, *b = right;
    return COMPARE(b->is_ranked, a->is_ranked) ?: COMPARE(a->badness, b->badness) ?: COMPARE(a->candidate, b->candidate);
}

static struct standing stand(const struct ranking *ranking, const struct candidate *candidate,
                             const struct judging *strict)
{
    const struct candidate *as_is = ranking->experiment->candidates.items;
    struct standing standing = {
        candidate, candidate->runs.count && (!candidate->failure || candidate == as_is), candidate == as_is};
    if (!standing.is_ranked)
        return standing;
    array_each (run, &candidate->runs)
        moments_add(&standing.outcome, run->figures[ranking->basis]);
    standing.badness = strict->higher_is_better ? -standing.outcome.mean : standing.outcome.mean;
    standing.verdict = verdict_reach(&as_is->runs, &candidate->runs, strict);
    standing.has_account = as_is->recorded.count && candidate->recorded.count;
    if (standing.has_account)
        standing.account = verdict_reach(&as_is->recorded, &candidate->recorded, ranking->judging);
    return standing;
}

// The more placements are tried, the likelier that one wins by luck, so each is held to a higher confidence
// (Bonferroni's correction).
static void rank(struct ranking *ranking)
{
    struct judging strict = *ranking->judging;
    strict.confidence =
        1 - (1 - strict.confidence) / (double)MAX(ranking->experiment->candidates.count - 1, 1);
    const struct experiment *experiment = ranking->experiment;
    struct standing *standings = array_extend(&ranking->standings, experiment->candidates.count);
    for (size_t i = 0; i < experiment->candidates.count; i++)
        standings[i] = stand(ranking, &experiment->candidates.items[i], &strict);
    array_sort(&ranking->standings, by_rank);
    ranking->winner = standings;
    while (!ranking->winner->is_as_is && ranking->winner->verdict.finding.ruling != RULING_BETTER)
        ranking->winner++;
}

static struct cell recorded_figure(const struct standing *standing, enum figure figure)
{
    return standing->has_account ? cell_real(standing->account.changes[figure].after) : CELL_NULL;
}

struct table *ranking_table_new(const struct experiment *experiment)
{
    unsigned if_recorded = experiment->candidates.items[0].recorded.count ? 0 : COLUMN_DETAIL;
    const struct column columns[] = {
        {"name", "Placement", COLUMN_TEXT, "its rules, as-is or advised"},
        {"runs", "Runs", COLUMN_COUNT, "the timed runs that ended well"},
        {"mean", experiment->plan.metric.pattern ? "Metric" : "Wall Time s", COLUMN_REAL, "their mean"},
        {"margin", "± 95%", COLUMN_REAL, "half the mean's confidence interval"},
        {"change_percent", "Change", COLUMN_PERCENT, "from the program as it is", COLUMN_SIGNED},
        {"verdict", "Verdict", COLUMN_TEXT, "better, worse, unclear or failed"},
        {figure_names[FIGURE_CROSSINGS].key, "Crossings/s", COLUMN_REAL, "in one more run", if_recorded},
        {figure_names[FIGURE_WAIT_COST].key, "Waiting ms/s run", COLUMN_REAL, "in that run", if_recorded},
        {figure_names[FIGURE_COST].key, "Cost ms/s run", COLUMN_REAL, "in that run", COLUMN_DETAIL},
        {"rules", "Rules", COLUMN_TEXT, "as --place takes them", COLUMN_DETAIL},
    };
    return table_new("placements", NULL, columns, COUNT_OF(columns));
}

static struct table *placements_table(const struct ranking *ranking)
{
    struct table *table = ranking_table_new(ranking->experiment);
    array_each (standing, &ranking->standings) {
        const struct candidate *candidate = standing->candidate;
        bool is_judged = standing->is_ranked && !standing->is_as_is;
        const char *verdict = is_judged            ? verdict_word(&standing->verdict)
                              : candidate->failure ? "failed"
                                                   : NULL;
        struct row *row = table_add(
            table, cell_text(candidate->name), cell_int((int64_t)candidate->runs.count),
            cell_real(standing->is_ranked ? standing->outcome.mean : NAN),
            cell_real(mean_margin(standing->outcome, USUAL_CONFIDENCE)),
            cell_real(is_judged ? standing->verdict.finding.effect_percent : NAN), cell_text(verdict),
            recorded_figure(standing, FIGURE_CROSSINGS), recorded_figure(standing, FIGURE_WAIT_COST),
            recorded_figure(standing, FIGURE_COST), cell_text(candidate->rules));
        row->highlighted = standing == ranking->winner;
    }
    return table;
}

static void word_ties(struct buffer *out, const struct ranking *ranking)
{
    size_t ties = 0;
    array_each (other, &ranking->standings) {
        if (other == ranking->winner || !other->is_ranked || other->is_as_is)
            continue;
        struct verdict verdict =
            verdict_reach(&ranking->winner->candidate->runs, &other->candidate->runs, ranking->judging);
        if (verdict.finding.ruling != RULING_WORSE)
            buffer_printf(out, "%s'%s'", ties++ ? ", " : " Not clearly behind it: ", other->candidate->name);
    }
    buffer_text(out, ties ? "." : "");
}

static void word_winner(struct buffer *out, const struct ranking *ranking)
{
    const struct standing *winner = ranking->winner;
    buffer_printf(out, "Best: '%s'. Against the program as it is, ", winner->candidate->name);
    word_effect(out, &winner->verdict);
    buffer_text(out, ".");
    word_ties(out, ranking);
    if (!winner->has_account || winner->account.by_scheduler.ruling == RULING_NO_BASIS)
        return;
    buffer_text(out, "\n");
    word_scheduler(out, &winner->account);
    if (winner->account.by_scheduler.ruling != RULING_BETTER)
        buffer_text(out,
                    " That does not account for the gain: look to shared caches, memory and SMT siblings.");
}

static void word_no_winner(struct buffer *out, const struct ranking *ranking)
{
    const struct standing *first = ranking->standings.items;
    buffer_text(out, "No placement is clearly better than the program as it is.");
    if (first->is_as_is)
        return;
    buffer_printf(out, " With '%s', ", first->candidate->name);
    word_effect(out, &first->verdict);
    buffer_text(out, first->verdict.finding.ruling == RULING_WITHIN_NOISE
                         ? ", which is within the noise: more --runs may tell."
                         : ", which is under the least effect.");
}

static void word_unexplained(struct buffer *out, const struct experiment *experiment)
{
    buffer_text(out, "\nThe ranking is not explained: with no recording, crossings and waiting are unknown.");
    if (experiment->unrecorded && !experiment->signal)
        buffer_printf(out, " (%s)", experiment->unrecorded->message);
}

static char *explain(const struct ranking *ranking)
{
    const struct experiment *experiment = ranking->experiment;
    const struct verdict *verdict = &ranking->winner->verdict;
    struct buffer out = {0};
    (ranking->winner->is_as_is ? word_no_winner : word_winner)(&out, ranking);
    if (!ranking->winner->has_account)
        word_unexplained(&out, experiment);
    if (ranking->basis == FIGURE_METRIC)
        buffer_printf(&out, "\nBasis: your metric, where %s is better",
                      ranking->judging->higher_is_better ? "higher" : "lower");
    else
        buffer_printf(&out, "\nBasis: the wall time of the %s", experiment->plan.load ? "load" : "program");
    buffer_printf(&out, "; least effect %g%%.", verdict->judging.least_effect_percent);
    if (isnan(verdict->changes[ranking->basis].margin))
        buffer_text(&out, " With one run each the noise is unknown.");
    experiment_word_notes(&out, experiment);
    return buffer_steal(&out);
}

static void add_warnings(struct result *result, const struct experiment *experiment)
{
    // What limits one recording most often limits them all.
    AUTO(strings_free) struct strings said = {0};
    array_each (candidate, &experiment->candidates) {
        array_each (run, &candidate->recorded) {
            array_each (warning, &run->warnings) {
                size_t said_before = said.texts.count;
                if (strings_intern(&said, *warning) > said_before)
                    result_warn(result, "in the recorded runs: %s", *warning);
            }
        }
    }
}

struct result *ranking_result(const struct experiment *experiment, const struct judging *judging)
{
    struct ranking ranking = {experiment, judging,
                              experiment->plan.metric.pattern ? FIGURE_METRIC : FIGURE_WALL};
    rank(&ranking);
    struct result *result = result_new();
    result->closing = explain(&ranking);
    experiment_describe(result, experiment, ranking.winner->candidate);
    result_set(result, "basis", NULL, COLUMN_TEXT, cell_text(verdict_basis(&ranking.winner->verdict)));
    result_set(result, "recorded", NULL, COLUMN_BOOL, cell_int(ranking.winner->has_account));
    result_add_table(result, placements_table(&ranking));
    add_warnings(result, experiment);
    array_free(&ranking.standings);
    return result;
}
