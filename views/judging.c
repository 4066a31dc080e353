// The flags that `compare` and `tune` share.
#include "views/judging.h"

const struct flag judging_flags[] = {
    {"higher-is-better", NULL, "of the metric, as of a throughput; otherwise lower is"},
    {"least-effect", "PERCENT", "a smaller change is unclear (1%; 5% with one run a side)"},
    {"cost", "DISTANCE=TIME,…", "the price of a crossing: smt=1us,cache=10us,remote=50us"},
    {0},
};

struct ccviz_error *judging_asked(const struct arguments *arguments, struct judging *judging)
{
    *judging = default_judging;
    judging->higher_is_better = flag_given(arguments, "higher-is-better");
    if (judging->higher_is_better && !flag_given(arguments, "metric") &&
        !flag_given(arguments, "metric-command"))
        return error_usage("--higher-is-better is about your own figure, so it needs --metric");
    AUTO_ARRAY text_array costs = flag_texts(arguments, "cost");
    array_each (list, &costs)
        TRY(error_within(judging_set_costs(judging, *list), "--cost"));
    const char *least = flag_text(arguments, "least-effect");
    return least ? error_within(judging_set_least_effect(judging, least), "--least-effect") : NULL;
}
