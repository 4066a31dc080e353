// Weighs the runs before a change against those after it.
#include "analyzer/compare/verdict.h"

#include <math.h>

#define MS_PER_S 1000.0
#define LEAST_PERCENT_REPEATED 1.0
#define LEAST_PERCENT_SINGLE 5.0

const struct judging default_judging = {
    .cost_ns = {[0 ... DISTANCE_UNKNOWN] = COST_NOT_GIVEN},
    .least_effect_percent = NAN,
    .confidence = USUAL_CONFIDENCE,
};

// The unit is required: a bare number would be seconds, which nobody means.
static bool take_cost(const char *text, int64_t *cost_ns)
{
    struct decimal number;
    if (!text || !take_decimal(&text, &number))
        return false;
    int64_t unit_ns = take_time_unit(&text);
    return !*text && (unit_ns || (!number.whole && !number.billionths)) &&
           decimal_scale(number, unit_ns ?: 1, cost_ns);
}

struct ccviz_error *judging_set_costs(struct judging *judging, const char *list)
{
    AUTO_FREE char *copy = string_copy(list);
    for (char *rest = copy; rest;) {
        char *cost = strsep(&rest, ","), *name = strsep(&cost, "=");
        enum distance distance = 0;
        while (distance <= DISTANCE_UNKNOWN && strcmp(name, distance_names[distance]) != 0)
            distance++;
        if (distance > DISTANCE_UNKNOWN || !take_cost(cost, &judging->cost_ns[distance]))
            return error_usage(
                "'%s' is not a list of costs: write it like cache=8us,remote=0.1ms, for any of smt, "
                "cache, socket, remote and unknown",
                list);
    }
    return NULL;
}

struct crossing_price judging_price(const struct judging *judging, const struct prices *prices,
                                    enum distance distance)
{
    int64_t ns = judging->cost_ns[distance];
    return ns == COST_NOT_GIVEN ? crossing_price(prices, distance)
                                : (struct crossing_price){ns, ns, ns, PRICE_GIVEN};
}

struct ccviz_error *judging_set_least_effect(struct judging *judging, const char *percent)
{
    char *end;
    double value = strtod(percent, &end);
    if (end == percent || (*end && strcmp(end, "%") != 0) || !isfinite(value) || value < 0)
        return error_usage("'%s' is not a percentage: write it like 2.5%%", percent);
    judging->least_effect_percent = value;
    return NULL;
}

static double percent_of(double part, double whole)
{
    return part == 0 ? 0 : 100 * part / fabs(whole);
}

double change_percent(struct change change)
{
    return percent_of(change_amount(change), change.before);
}

static double crossing_ms_per_s(const struct verdict *verdict, const struct run *run)
{
    const struct crossing_price *prices = verdict->prices;
    if (!verdict->has_distances)
        return run->figures[FIGURE_CROSSINGS] * (double)prices[DISTANCE_UNKNOWN].ns / NS_PER_MS;
    double sum_ns = 0;
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++)
        sum_ns += run->figures[FIGURE_SMT + distance] * (double)prices[distance].ns;
    return sum_ns / NS_PER_MS;
}

static double figure_of(const struct verdict *verdict, const struct run *run, enum figure figure)
{
    double running = run->figures[FIGURE_RUNNING] > 0 ? run->figures[FIGURE_RUNNING] / MS_PER_S : NAN;
    double waiting = verdict->has_wakes ? run->figures[FIGURE_WAIT] : run->preempted_ms_per_s;
    switch (figure) {
    case FIGURE_COST:
        return (waiting + crossing_ms_per_s(verdict, run)) / running;
    case FIGURE_WAIT_COST:
        return waiting / running;
    case FIGURE_CROSSING_COST:
        return crossing_ms_per_s(verdict, run) / running;
    default:
        return run->figures[figure];
    }
}

static struct change measure_change(const struct verdict *verdict, const run_list *const sides[SIDES],
                                    enum figure figure)
{
    struct moments moments[SIDES] = {0};
    for (enum side side = BEFORE; side < SIDES; side++)
        array_each (run, sides[side])
            moments_add(&moments[side], figure_of(verdict, run, figure));
    return (struct change){moments[BEFORE].mean, moments[AFTER].mean,
                           difference_margin(moments[BEFORE], moments[AFTER], verdict->judging.confidence)};
}

static struct finding find(const struct verdict *verdict, enum figure basis)
{
    struct change change = verdict->changes[basis];
    double amount = change_amount(change), whole = change.before + (basis == FIGURE_COST ? MS_PER_S : 0);
    struct finding finding = {basis, RULING_NO_BASIS, percent_of(amount, whole),
                              percent_of(change.margin, whole)};
    bool rise_is_better = basis == FIGURE_METRIC && verdict->judging.higher_is_better;
    if (isnan(amount))
        return finding;
    if (fabs(amount) <= change.margin)
        finding.ruling = RULING_WITHIN_NOISE;
    else if (amount == 0 || fabs(finding.effect_percent) < verdict->judging.least_effect_percent)
        finding.ruling = RULING_TOO_SMALL;
    else
        finding.ruling = (amount > 0) == rise_is_better ? RULING_BETTER : RULING_WORSE;
    if (basis == FIGURE_COST && finding.ruling == RULING_BETTER && verdict->ran_less)
        finding.ruling = RULING_RAN_LESS;
    return finding;
}

// Threads that block on each other stop queueing for cores, so the scheduler's cost falls with the work done.
static bool ran_less(const struct verdict *verdict, const run_list *const sides[SIDES])
{
    struct moments crossing_ms[SIDES] = {0};
    for (enum side side = BEFORE; side < SIDES; side++)
        array_each (run, sides[side])
            moments_add(&crossing_ms[side], crossing_ms_per_s(verdict, run));
    struct change running = verdict->changes[FIGURE_RUNNING];
    return -change_percent(running) > verdict->judging.least_effect_percent &&
           -change_amount(running) > crossing_ms[BEFORE].mean - crossing_ms[AFTER].mean;
}

static bool is_contradicted(const struct verdict *verdict)
{
    enum ruling own = verdict->finding.ruling, other = verdict->by_scheduler.ruling;
    return verdict->finding.basis == FIGURE_WALL && verdict->run_counts[BEFORE] == 1 &&
           verdict->run_counts[AFTER] == 1 && own <= RULING_WORSE && other <= RULING_WORSE && own != other;
}

struct verdict verdict_reach(const run_list *before, const run_list *after, const struct judging *judging)
{
    const run_list *const sides[SIDES] = {before, after};
    struct verdict verdict = {*judging, .run_counts = {before->count, after->count}, .complete = true,
                              .has_wakes = true, .has_distances = true};
    // Both sides pay the same prices, or calibrating anew would look like a change.
    for (enum distance distance = 0; distance <= DISTANCE_UNKNOWN; distance++) {
        verdict.prices[distance] = judging_price(judging, &array_last(after)->prices, distance);
        if (verdict.prices[distance].source == PRICE_ASSUMED)
            verdict.prices[distance] = judging_price(judging, &before->items[0].prices, distance);
    }
    if (isnan(judging->least_effect_percent))
        verdict.judging.least_effect_percent =
            before->count > 1 || after->count > 1 ? LEAST_PERCENT_REPEATED : LEAST_PERCENT_SINGLE;
    for (enum side side = BEFORE; side < SIDES; side++) {
        array_each (run, sides[side]) {
            verdict.complete &= run->complete;
            verdict.has_wakes &= !isnan(run->figures[FIGURE_WAIT]);
            verdict.has_distances &= !isnan(run->figures[FIGURE_SMT]);
        }
    }
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        verdict.changes[figure] = measure_change(&verdict, sides, figure);
    enum figure basis = judging->by_scheduler ? FIGURE_COST : FIGURE_METRIC;
    while (basis < FIGURE_COST && isnan(change_amount(verdict.changes[basis])))
        basis++;
    verdict.ran_less = ran_less(&verdict, sides);
    verdict.finding = find(&verdict, basis);
    verdict.by_scheduler = find(&verdict, FIGURE_COST);
    if (is_contradicted(&verdict))
        verdict.finding.ruling = RULING_CONTRADICTED;
    return verdict;
}

const char *verdict_word(const struct verdict *verdict)
{
    enum ruling ruling = verdict->finding.ruling;
    return ruling == RULING_BETTER ? "better" : ruling == RULING_WORSE ? "worse" : "unclear";
}

const char *verdict_basis(const struct verdict *verdict)
{
    enum figure basis = verdict->finding.basis;
    return basis == FIGURE_METRIC ? "metric" : basis == FIGURE_WALL ? "wall_time" : "scheduler_cost";
}
