// ccviz tune: tries placements, measures them and recommends one.
#include "analyzer/compare/mark_changes.h"
#include "cli/results.h"
#include "cli/running.h"
#include "render/data/deployment.h"
#include "tuner/live.h"
#include "tuner/ranking.h"
#include "views/judging.h"

#include <errno.h>

#define ANY_NUMBER "(-?[0-9][0-9,]*(\\.[0-9]+)?([eE][-+]?[0-9]+)?)"
#define SHORTEST_PERIOD_NS (10 * NS_PER_MS)

enum {
    MOST_RUNS = 10000,
    EXIT_BY_SIGNAL = 128,
};

static const struct flag tune_flags[] = {
    {"place", "RULES", "a placement of your own, as 'worker-*=2-5;logger=0'; may be repeated"},
    {"only", NULL, "try just those, beside the program as it is"},
    {"runs", "N", "timed runs of each placement (5); with -p, the most periods (30)"},
    {"warmup", "N", "untimed runs before them (1); with -p, periods as it is (2)"},
    {"metric", "REGEX|mark:NAME", "rank by a number that is printed; with -p, by a mark too"},
    {"load", "COMMAND", "a client for a server; the trial ends when it does"},
    {"load-delay", "TIME", "for the server to get ready (1s)"},
    {"timeout", "TIME", "a trial that takes longer has failed"},
    {"user", "NAME", "under root, whom to run as (whoever called sudo)"},
    {"no-record", NULL, "record nothing: no advised placement, and no explanation"},
    EMIT_FLAG,
    {0},
};

static const struct flag live_flags[] = {
    {"metric-command", "COMMAND", "with -p: it prints the number to rank by"},
    {"metric-kind", METRIC_KINDS, "what that number is; found out unless given"},
    {"period", "TIME", "with -p: how long a placement is scored at a time (1s)"},
    {"settle", "TIME", "with -p: how long it is left unscored before that (250ms)"},
    {0},
};

static struct ccviz_error *check_flags_suit(const struct arguments *arguments, bool is_live)
{
    if (is_live == (arguments->program != NULL))
        return error_usage(
            "tune needs a program or a running process: ccviz tune -- CMD ARGS, or ccviz tune -p PID");
    for (const struct flag *flag = live_flags; !is_live && flag->name; flag++)
        if (flag_given(arguments, flag->name))
            return error_usage("--%s goes with -p or --unit", flag->name);
    if (is_live && (flag_given(arguments, "load") || flag_given(arguments, "timeout")))
        return error_usage(
            "--load and --timeout go with a program that tune starts; a running one brings its own load");
    if (!flag_given(arguments, "load") && flag_given(arguments, "load-delay"))
        return error_usage("--load-delay needs a --load");
    return deployment_check(arguments);
}

static struct ccviz_error *ask_plan(const struct arguments *arguments, struct trial_plan *plan)
{
    *plan = (struct trial_plan){arguments->program, flag_text(arguments, "load"), .load_delay_ns = NS_PER_S};
    TRY(flag_duration(arguments, "load-delay", &plan->load_delay_ns));
    TRY(flag_duration(arguments, "timeout", &plan->timeout_ns));
    TRY(account_find(&plan->account, flag_text(arguments, "user")));
    const char *pattern = flag_text(arguments, "metric")
                              ?: flag_given(arguments, "metric-command") ? ANY_NUMBER
                                                                         : NULL;
    return pattern ? error_within(metric_compile(&plan->metric, pattern), "--metric") : NULL;
}

static struct ccviz_error *ask(const struct arguments *arguments, struct experiment *experiment)
{
    TRY(ask_plan(arguments, &experiment->plan));
    TRY(flag_integer(arguments, "runs", 1, MOST_RUNS, &experiment->rounds));
    TRY(flag_integer(arguments, "warmup", 0, MOST_RUNS, &experiment->warmups));
    experiment->records = !flag_given(arguments, "no-record");
    experiment->wants_advice = experiment->records && !flag_given(arguments, "only");
    AUTO_ARRAY text_array own = flag_texts(arguments, "place");
    if (flag_given(arguments, "only") && !own.count)
        return error_usage("--only needs a --place to try");
    return experiment_choose(experiment, own.items, own.count, !flag_given(arguments, "only"));
}

// A wrong column should not cost the whole experiment.
static struct ccviz_error *check_result_flags(const struct arguments *arguments, struct table *table)
{
    AUTO_RESULT struct result *empty = result_new();
    result_add_table(empty, table);
    return result_arrange(arguments, empty);
}

static struct ccviz_error *ask_scorer(const struct arguments *arguments, struct scorer *scorer)
{
    const char *metric = flag_text(arguments, "metric");
    int kind = METRIC_UNTOLD;
    TRY(flag_choice(arguments, "metric-kind", METRIC_KINDS, &kind));
    TRY(flag_duration(arguments, "period", &scorer->period_ns));
    scorer->kind = kind;
    scorer->command = flag_text(arguments, "metric-command");
    scorer->mark = scorer->command ? NULL : metric;
    if (scorer->period_ns < SHORTEST_PERIOD_NS)
        return error_usage("--period must be at least %s", format_duration(SHORTEST_PERIOD_NS).text);
    if (scorer->mark && !is_mark_metric(metric))
        return error_usage(
            "a running server's output cannot be read: give --metric-command, or --metric mark:NAME");
    if (scorer->mark && flag_given(arguments, "no-record"))
        return error_usage("marks come from recordings, so --metric %s cannot go with --no-record", metric);
    return NULL;
}

static struct ccviz_error *tune_running(const struct arguments *arguments, struct experiment *experiment,
                                        const struct judging *judging, struct result **result)
{
    struct scorer scorer = {.metric = &experiment->plan.metric,
                            .account = &experiment->plan.account,
                            .judging = *judging,
                            .period_ns = NS_PER_S};
    int64_t settling_ns = 250 * NS_PER_MS;
    TRY(ask_scorer(arguments, &scorer));
    TRY(flag_duration(arguments, "settle", &settling_ns));
    TRY(check_result_flags(arguments, live_table_new()));
    AUTO_OWN_MASKS struct own_masks masks = {0};
    TRY(running_find(arguments, &masks.tree));
    TRY(own_masks_guard(&masks));
    TRY(own_masks_open(&masks, MASKS_BORROWED));
    return live_experiment_run(experiment, &masks, &scorer, settling_ns, console_progress(), result);
}

static struct ccviz_error *tune_program(const struct arguments *arguments, struct experiment *experiment,
                                        const struct judging *judging, struct result **result)
{
    TRY(check_result_flags(arguments, ranking_table_new(experiment)));
    TRY(experiment_run(experiment, console_progress()));
    *result = ranking_result(experiment, judging);
    return NULL;
}

static char *applying_command(const struct arguments *arguments, const char *rules)
{
    const char *unit = flag_text(arguments, "unit");
    if (!arguments->program)
        return shell_quoted((char *[]){program_invocation_name, "place", unit ? "--unit" : "-p",
                                       (char *)(unit ?: flag_text(arguments, "pid")), (char *)rules, NULL});
    AUTO_FREE char *start =
        shell_quoted((char *[]){program_invocation_name, "run", "--place", (char *)rules, "--", NULL});
    AUTO_FREE char *rest = shell_quoted(arguments->program);
    return string_format("%s %s", start, rest);
}

static struct ccviz_error *show(const struct arguments *arguments, struct result *result)
{
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    struct cell rules = result_get(result, "placement");
    AUTO_FREE char *command = rules.known ? applying_command(arguments, rules.text) : NULL;
    AUTO_PLACEMENT struct placement placement = {0};
    if (rules.known)
        TRY(placement_parse(&placement, rules.text));
    result_set(result, "command", NULL, COLUMN_TEXT, cell_text(command));
    deployment_add(result, arguments, &placement);
    TRY(result_show(arguments, result));
    AUTO_BUFFER struct buffer text = {0};
    if (command && format == FORMAT_TABLE && !flag_given(arguments, "emit"))
        buffer_printf(&text, "\nTo apply it:\n  %s\n", command); // on one line however long, to be pasted
    return console_write(&text);
}

static struct ccviz_error *run_tune(struct arguments *arguments)
{
    bool is_live = running_is_named(arguments);
    AUTO(experiment_free)
    struct experiment experiment = {.warmups = is_live ? 2 : 1, .rounds = is_live ? 30 : 5};
    struct judging judging;
    TRY(result_format_asked(arguments, &(enum result_format){0}));
    TRY(judging_asked(arguments, &judging));
    TRY(check_flags_suit(arguments, is_live));
    TRY(ask(arguments, &experiment));

    AUTO_RESULT struct result *result = NULL;
    struct ccviz_error *error =
        (is_live ? tune_running : tune_program)(arguments, &experiment, &judging, &result);
    arguments->status = experiment.signal ? EXIT_BY_SIGNAL + experiment.signal : 0;
    TRY(error);
    TRY(show(arguments, result));
    return experiment.candidates.items[0].failure ? error_new("stopped early: the program failed as it is")
                                                  : NULL;
}

const struct command tune_command = {
    .name = "tune",
    .usage = "(-- CMD ARGS | -p PID)",
    .summary = "try placements, measure, recommend",
    .details = "Tries the program as it is, as `advise` would place it, and placed as all, compact, spread, "
               "cache and node, within the cores that ccviz was given. With -p it alternates them on a live "
               "server, with no restart.",
    .flags = {tune_flags, running_flags, live_flags, judging_flags, result_flags},
    .examples =
        {"ccviz tune -- ./batch input.bin",
         "ccviz tune --place 'worker-*=2-5' --metric '([0-9.]+) req/s' --higher-is-better -- ./bench",
         "ccviz tune --load './client --requests 10000' -- ./server",
         "ccviz tune -p 4321 --metric-command 'redis-cli info | grep total_commands' --higher-is-better"},
    .runs_program = true,
    .run = run_tune,
};
