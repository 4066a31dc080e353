// ccviz tune: tries placements, measures them and recommends one.
#include "cli/results.h"
#include "tuner/ranking.h"
#include "views/judging.h"

#include <errno.h>

enum {
    MOST_RUNS = 10000,
    EXIT_BY_SIGNAL = 128,
};

static const struct flag tune_flags[] = {
    {"place", "RULES", "a placement of your own, as 'worker-*=2-5;logger=0'; may be repeated"},
    {"only", NULL, "try just those, beside the program as it is"},
    {"runs", "N", "timed runs of each placement (5)"},
    {"warmup", "N", "untimed runs before them (1)"},
    {"metric", "REGEX", "rank by a number that the program or the load prints"},
    {"load", "COMMAND", "a client for a server; the trial ends when it does"},
    {"load-delay", "TIME", "for the server to get ready (1s)"},
    {"timeout", "TIME", "a trial that takes longer has failed"},
    {"user", "NAME", "under root, whom to run as (whoever called sudo)"},
    {"no-record", NULL, "leave out the recorded runs that explain the ranking"},
    {0},
};

static struct ccviz_error *ask_plan(const struct arguments *arguments, struct trial_plan *plan)
{
    *plan = (struct trial_plan){arguments->program, flag_text(arguments, "load"), .load_delay_ns = NS_PER_S};
    if (!plan->program)
        return error_usage("tune needs a program: ccviz tune -- CMD ARGS");
    if (!plan->load && flag_given(arguments, "load-delay"))
        return error_usage("--load-delay needs a --load");
    TRY(flag_duration(arguments, "load-delay", &plan->load_delay_ns));
    TRY(flag_duration(arguments, "timeout", &plan->timeout_ns));
    TRY(account_find(&plan->account, flag_text(arguments, "user")));
    const char *pattern = flag_text(arguments, "metric");
    return pattern ? error_within(metric_compile(&plan->metric, pattern), "--metric") : NULL;
}

static struct ccviz_error *ask(const struct arguments *arguments, struct experiment *experiment)
{
    TRY(ask_plan(arguments, &experiment->plan));
    TRY(flag_integer(arguments, "runs", 1, MOST_RUNS, &experiment->rounds));
    TRY(flag_integer(arguments, "warmup", 0, MOST_RUNS, &experiment->warmups));
    experiment->records = !flag_given(arguments, "no-record");
    AUTO_ARRAY text_array own = flag_texts(arguments, "place");
    if (flag_given(arguments, "only") && !own.count)
        return error_usage("--only needs a --place to try");
    return experiment_choose(experiment, own.items, own.count, !flag_given(arguments, "only"));
}

// A wrong column should not cost the whole experiment.
static struct ccviz_error *check_result_flags(const struct arguments *arguments,
                                              const struct experiment *experiment)
{
    AUTO_RESULT struct result *empty = result_new();
    result_add_table(empty, ranking_table_new(experiment));
    return result_arrange(arguments, empty);
}

// NULL where there is nothing to apply.
static char *applying_command(const char *winner, char *const *program)
{
    if (strcmp(winner, AS_IS) == 0)
        return NULL;
    AUTO_FREE char *start =
        shell_quoted((char *[]){program_invocation_name, "run", "--place", (char *)winner, "--", NULL});
    AUTO_FREE char *rest = shell_quoted(program);
    return string_format("%s %s", start, rest);
}

static struct ccviz_error *run_tune(struct arguments *arguments)
{
    AUTO(experiment_free) struct experiment experiment = {.warmups = 1, .rounds = 5};
    struct judging judging;
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    TRY(judging_asked(arguments, &judging));
    TRY(ask(arguments, &experiment));
    TRY(check_result_flags(arguments, &experiment));

    struct ccviz_error *error = experiment_run(&experiment, console_progress());
    arguments->status = experiment.signal ? EXIT_BY_SIGNAL + experiment.signal : 0;
    TRY(error);
    AUTO_RESULT struct result *result = ranking_result(&experiment, &judging);
    AUTO_FREE char *command = applying_command(result_get(result, "winner").text, arguments->program);
    result_set(result, "command", NULL, COLUMN_TEXT, cell_text(command));
    TRY(result_show(arguments, result));
    if (command && format == FORMAT_TABLE) {
        AUTO_BUFFER struct buffer text = {0};
        buffer_printf(&text, "\nTo apply it:\n  %s\n", command); // on one line however long, to be pasted
        TRY(console_write(&text));
    }
    return experiment.candidates.items[0].failure ? error_new("stopped early: the program failed as it is")
                                                  : NULL;
}

const struct command tune_command = {
    .name = "tune",
    .usage = "-- CMD ARGS",
    .summary = "try placements, measure, recommend",
    .details =
        "Runs the program as it is and placed as all, compact, spread, cache and node, within the cores that "
        "ccviz was given, and ranks them by wall time or your metric.",
    .flags = {tune_flags, judging_flags, result_flags},
    .examples = {"ccviz tune -- ./batch input.bin",
                 "ccviz tune --place 'worker-*=2-5' --metric '([0-9.]+) req/s' --higher-is-better -- ./bench",
                 "ccviz tune --load './client --requests 10000' -- ./server"},
    .runs_program = true,
    .run = run_tune,
};
