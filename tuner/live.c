// Places a live server for each period of a race, and words the outcome.
#include "tuner/live.h"

#include "analyzer/model/lifecycle.h"
#include "collector/placer.h"
#include "tuner/race.h"

#include <glib.h>
#include <math.h>
#include <signal.h>

#define LEAST_EFFECT_PERCENT 1.0
#define ADVICE_RECORDING_NS (2 * NS_PER_S)

struct live {
    struct experiment *experiment;
    struct own_masks *masks;
    struct scorer *scorer;
    int64_t settling_ns;
    struct progress *progress;
    struct race race;
    struct moments *running; // by candidate
};

// A server that has ended fails the program as it is, whichever placement had its turn.
static bool score_period(void *context, size_t index, double *score)
{
    struct live *live = context;
    struct candidate *as_is = live->experiment->candidates.items, *candidate = &as_is[index];
    progress_report(live->progress, candidate->name, live->race.rounds, live->race.most_rounds);
    struct placer *placer = placer_start(&candidate->placement, live->masks);
    scorer_wait(live->scorer, live->settling_ns);
    AUTO_ERROR struct ccviz_error *warning = placer_stop(&placer); // so that its own polling is not scored
    struct period period;
    AUTO_ERROR struct ccviz_error *failure = scorer_run(live->scorer, &period);
    own_masks_give_all_back(live->masks);
    if (live->scorer->supervisor->signal)
        return false;
    if (!live->masks->tree.threads.count) {
        as_is->failure = error_new("the process has ended");
        return false;
    }
    if (!candidate->warning)
        candidate->warning = STEAL(warning);
    candidate->failure = STEAL(failure);
    *score = candidate->failure ? NAN : period.score;
    moments_add(&live->running[index], period.running);
    return true;
}

// The scheduler's cost cannot see work done, and threads that block each other queue less.
static bool ran_less(const struct live *live, size_t index)
{
    return live->running[index].mean < live->running[0].mean * (1 - live->race.least_effect);
}

static const char *verdict_of(const struct live *live, size_t index)
{
    static const char *const words[] = {
        [OUTCOME_OPEN] = "unclear",        [OUTCOME_BETTER] = "better",   [OUTCOME_WORSE] = "worse",
        [OUTCOME_ABANDONED] = "abandoned", [OUTCOME_NO_GAIN] = "unclear", [OUTCOME_FAILED] = "failed"};
    enum outcome outcome = live->race.contenders.items[index].outcome;
    if (index == 0 && outcome != OUTCOME_FAILED)
        return NULL;
    return words[outcome == OUTCOME_BETTER && ran_less(live, index) ? OUTCOME_OPEN : outcome];
}

static void put_contender(struct row_writer *out, const struct live *live, size_t index)
{
    const struct contender *contender = live ? &live->race.contenders.items[index] : NULL;
    const struct candidate *candidate = live ? &live->experiment->candidates.items[index] : NULL;
    PUT(out, cell_text(candidate->name), "name", "Placement", COLUMN_TEXT, "its rules, as-is or advised");
    PUT(out, cell_int((int64_t)contender->scores.count), "runs", "Periods", COLUMN_COUNT, "that were scored");
    PUT(out, cell_real(contender->scores.count ? contender->scores.mean : NAN), "mean", "Score", COLUMN_REAL,
        "their mean");
    PUT(out, cell_real(mean_margin(contender->scores, USUAL_CONFIDENCE)), "margin", "± 95%", COLUMN_REAL,
        "half the mean's confidence interval, drift included");
    PUT(out, cell_real(contender->gains.count ? 100 * race_change(&live->race, contender) : NAN),
        "change_percent", "Change", COLUMN_PERCENT, "from the server as it is, round by round",
        COLUMN_SIGNED);
    PUT(out, cell_text(verdict_of(live, index)), "verdict", "Verdict", COLUMN_TEXT,
        "better, worse, unclear, abandoned or failed");
    PUT(out, cell_text(candidate->rules), "rules", "Rules", COLUMN_TEXT, "as --place takes them",
        COLUMN_DETAIL);
}

struct table *live_table_new(void)
{
    struct table *table = table_new("placements", NULL, NULL, 0);
    put_contender(HEADING_OF(table), NULL, 0);
    return table;
}

static char *explain(const struct live *live, size_t winner)
{
    const struct race *race = &live->race;
    const struct experiment *experiment = live->experiment;
    const char *leader = experiment->candidates.items[race->winner].name;
    struct buffer out = {0};
    if (winner)
        buffer_printf(&out,
                      "Best: '%s'. Against the server as it is, the score changed by %+.1f%%, which was "
                      "clear after %d rounds.",
                      leader, 100 * race_change(race, &race->contenders.items[winner]), (int)race->rounds);
    else if (race->winner)
        buffer_printf(&out,
                      "No placement is clearly better. With '%s' the scheduler's cost fell, but so did the "
                      "running time, which may be work not done: --metric-command can tell.",
                      leader);
    else
        buffer_printf(&out, "No placement is clearly better than the server as it is, after %d round%s.%s",
                      (int)race->rounds, plural(race->rounds),
                      race->rounds == race->most_rounds ? " A longer --period or more --runs may tell." : "");
    buffer_printf(
        &out, "\nBasis: %s, where %s is better; least effect %g%%. Periods of %s, each after %s to settle.",
        live->scorer->name, race->higher_is_better ? "higher" : "lower", 100 * race->least_effect,
        format_duration(live->scorer->period_ns).text, format_duration(live->settling_ns).text);
    experiment_word_notes(&out, experiment);
    buffer_text(&out, "\nEvery thread has its own cores back.");
    return buffer_steal(&out);
}

static struct result *conclude(const struct live *live)
{
    const struct race *race = &live->race;
    const struct scorer *scorer = live->scorer;
    size_t winner = ran_less(live, race->winner) ? 0 : race->winner;
    struct result *result = result_new();
    result->closing = explain(live, winner);
    experiment_describe(result, live->experiment, &live->experiment->candidates.items[winner]);
    result_set(result, "basis", NULL, COLUMN_TEXT,
               cell_text(scorer->command || scorer->mark ? "metric" : "scheduler_cost"));
    result_set(result, "rounds", NULL, COLUMN_COUNT, cell_int(race->rounds));
    struct table *table = result_add_table(result, live_table_new());
    for (size_t i = 0; i < race->count; i++) {
        put_contender(NEW_ROW_OF(table, i), live, i);
        array_last(&table->rows)->highlighted = i == winner;
    }
    ccviz_error_free(table_sort(table, race->higher_is_better ? "mean:desc" : "mean:asc"));
    if (scorer->command && scorer->kind == METRIC_COUNTER && !race->higher_is_better)
        result_warn(result, "a slower rise of the counter was taken for better; if it counts work done, give "
                            "--higher-is-better");
    return result;
}

static void add_advised(struct live *live)
{
    AUTO_MODEL struct model *model = NULL;
    progress_report(live->progress, "recording, for advice", 0, 1);
    AUTO_ERROR struct ccviz_error *error =
        record_running(live->masks->tree.processes.items[0].pid, ADVICE_RECORDING_NS, &model);
    experiment_add_advised(live->experiment, model, error);
}

static struct ccviz_error *run_race(struct live *live, struct result **result)
{
    struct experiment *experiment = live->experiment;
    const struct judging *judging = &live->scorer->judging;
    TRY(scorer_open(live->scorer));
    if (experiment->wants_advice)
        add_advised(live);
    AUTO_FREE struct moments *running = live->running =
        allocate(experiment->candidates.count, sizeof *running);
    live->race = (struct race){
        .count = experiment->candidates.count,
        .warmups = experiment->warmups,
        .most_rounds = experiment->rounds,
        .higher_is_better = judging->higher_is_better,
        .least_effect =
            (isnan(judging->least_effect_percent) ? LEAST_EFFECT_PERCENT : judging->least_effect_percent) /
            100,
        .confidence = judging->confidence,
        .seed = g_random_int(),
        .score = score_period,
        .context = live,
    };
    race_run(&live->race);
    experiment->signal = live->scorer->supervisor->signal;
    *result = conclude(live);
    race_free(&live->race);
    return NULL;
}

struct ccviz_error *live_experiment_run(struct experiment *experiment, struct own_masks *masks,
                                        struct scorer *scorer, int64_t settling_ns, struct progress *progress,
                                        struct result **result)
{
    process_tree_refresh(&masks->tree);
    array_each (thread, &masks->tree.threads) {
        struct core_set cores;
        own_masks_note(masks, thread);
        if (thread == masks->tree.threads.items && affinity_get(thread->tid, &cores) &&
            !affinity_set(thread->tid, &cores))
            return error_errno("run ccviz as the server's user, or as root: it cannot place process %d",
                               thread->pid);
    }
    signal(SIGTSTP, SIG_IGN); // Ctrl-Z would hold the server in whichever placement had its turn
    struct supervisor supervisor;
    TRY(supervisor_open(&supervisor));
    scorer->supervisor = &supervisor;
    scorer->tree = &masks->tree;
    struct ccviz_error *error =
        run_race(&(struct live){experiment, masks, scorer, settling_ns, progress}, result);
    experiment->signal = supervisor.signal;
    supervisor_close(&supervisor);
    scorer->supervisor = NULL;
    free(STEAL(scorer->name));
    return error;
}
