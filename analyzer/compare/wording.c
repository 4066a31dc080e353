// A verdict in plain words.
#include "analyzer/compare/wording.h"

#include <math.h>

enum {
    MOST_DECIMALS = 6
};

// "rose from 3 to 40"
static void word_move(struct buffer *out, struct change change)
{
    struct short_text before = format_figure(change.before), after = format_figure(change.after);
    if (strcmp(before.text, after.text) == 0)
        buffer_printf(out, "stayed at %s", before.text);
    else
        buffer_printf(out, "%s from %s to %s", change.after > change.before ? "rose" : "fell", before.text,
                      after.text);
}

// What rounds to nothing has no sign.
static void word_percent_to(struct buffer *out, double percent, int decimals)
{
    if (round(percent * pow(10, decimals)) == 0)
        buffer_printf(out, "%.*f%%", decimals, 0.0);
    else
        buffer_printf(out, "%+.*f%%", decimals, percent);
}

static void word_percent(struct buffer *out, double percent)
{
    word_percent_to(out, percent, fabs(percent) < 10);
}

// An effect just under the least must not be rounded up to it.
static void word_effect_percent(struct buffer *out, const struct verdict *verdict)
{
    double percent = verdict->finding.effect_percent, least = verdict->judging.least_effect_percent;
    int decimals = fabs(percent) < 10;
    while (fabs(percent) < least && decimals < MOST_DECIMALS &&
           round(fabs(percent) * pow(10, decimals)) / pow(10, decimals) >= least)
        decimals++;
    word_percent_to(out, percent, decimals);
}

static const char *metric_name(const struct verdict *verdict)
{
    return verdict->judging.metric_name ?: "your metric";
}

void word_effect(struct buffer *out, const struct verdict *verdict)
{
    const struct finding *finding = &verdict->finding;
    bool is_cost = finding->basis == FIGURE_COST, is_wall = finding->basis == FIGURE_WALL;
    buffer_printf(out, "%s ",
                  is_cost   ? "the scheduler's cost"
                  : is_wall ? "wall time"
                            : metric_name(verdict));
    word_move(out, verdict->changes[finding->basis]);
    buffer_text(out, is_cost ? " ms per second of running" : is_wall ? " s" : "");
    if (!isfinite(finding->effect_percent))
        return;
    buffer_text(out, " (");
    word_effect_percent(out, verdict);
    buffer_text(out, is_cost && !verdict->ran_less ? " time for the same work" : "");
    if (isfinite(finding->margin_percent)) {
        buffer_printf(out, "; %.3g%% interval ", 100 * verdict->judging.confidence);
        word_percent(out, finding->effect_percent - finding->margin_percent);
        buffer_text(out, " to ");
        word_percent(out, finding->effect_percent + finding->margin_percent);
    }
    buffer_text(out, ")");
}

static void word_headline(struct buffer *out, const struct verdict *verdict)
{
    enum ruling ruling = verdict->finding.ruling;
    buffer_text(out, ruling == RULING_BETTER  ? "Better: "
                     : ruling == RULING_WORSE ? "Worse: "
                                              : "No clear difference: ");
    if (ruling == RULING_NO_BASIS)
        buffer_text(out, "in one of the traces no selected thread ran, so there is nothing to weigh");
    else
        word_effect(out, verdict);
    if (ruling == RULING_WITHIN_NOISE)
        buffer_text(out, ", which is within the noise of the runs");
    if (ruling == RULING_TOO_SMALL)
        buffer_printf(out, ", which is under the least effect of %g%%",
                      verdict->judging.least_effect_percent);
    if (ruling == RULING_CONTRADICTED)
        buffer_printf(out, ", but that is one run a side, and by the scheduler's cost it is %s",
                      verdict->by_scheduler.ruling == RULING_BETTER ? "better" : "worse");
    buffer_text(out, ".");
}

static void word_less_running(struct buffer *out, const struct verdict *verdict)
{
    if (verdict->finding.basis != FIGURE_COST || !verdict->ran_less)
        return;
    buffer_printf(out, " %s running time ", verdict->finding.ruling == RULING_RAN_LESS ? "But" : "Also,");
    word_move(out, verdict->changes[FIGURE_RUNNING]);
    buffer_text(out, " ms a second (");
    word_percent(out, change_percent(verdict->changes[FIGURE_RUNNING]));
    buffer_text(out, "), and the scheduler's cost cannot see work done: the program may do less, as when its "
                     "threads block on a lock. Let --metric decide, with your own figures or mark:NAME.");
}

static void word_idle_share(struct buffer *out, const struct verdict *verdict)
{
    struct change idle = verdict->changes[FIGURE_WAIT_BESIDE_IDLE], all = verdict->changes[FIGURE_WAIT];
    bool rose = change_amount(verdict->changes[FIGURE_WAIT_COST]) > 0;
    double share = rose ? idle.after / all.after : idle.before / all.before;
    if (share >= 0.5)
        buffer_printf(out, "; %s, %.0f%% of it was while another core stood idle", rose ? "after" : "before",
                      100 * share);
}

void word_scheduler(struct buffer *out, const struct verdict *verdict)
{
    const struct change *changes = verdict->changes;
    if (verdict->by_scheduler.ruling == RULING_NO_BASIS)
        return;
    buffer_text(out, "Cross-core switches ");
    word_move(out, changes[FIGURE_CROSSINGS]);
    buffer_text(out, " a second. Per second of running, their estimated cost ");
    word_move(out, changes[FIGURE_CROSSING_COST]);
    buffer_text(out, " ms, and waiting for a core ");
    word_move(out, changes[FIGURE_WAIT_COST]);
    buffer_text(out, " ms");
    word_idle_share(out, verdict);
    buffer_text(out, ".");
    if (!verdict->has_wakes)
        buffer_text(out,
                    " Not every trace has wake-ups, so only waits after a preemption count: threads that "
                    "queue after waking go unseen.");
    if (!verdict->complete)
        buffer_text(out, " A trace has gaps or was cut short, so these are estimates.");
}

static void word_costs(struct buffer *out, const struct verdict *verdict)
{
    if (!verdict->has_distances) {
        AUTO_FREE char *price = crossing_price_format(verdict->prices[DISTANCE_UNKNOWN]);
        buffer_printf(out, " A crossing is priced at %s, since its distance is unknown (--topology, --cost).",
                      price);
        return;
    }
    bool any_measured = false;
    buffer_text(out, " A crossing is priced at");
    for (enum distance distance = 0; distance < DISTANCE_UNKNOWN; distance++) {
        AUTO_FREE char *price = crossing_price_format(verdict->prices[distance]);
        buffer_printf(out, "%s %s %s", distance ? "," : "", distance_names[distance], price);
        any_measured |= verdict->prices[distance].source == PRICE_MEASURED;
    }
    buffer_text(out,
                any_measured ? "." : ". `ccviz calibrate` measures the prices, and --cost gives your own.");
}

static void word_basis(struct buffer *out, const struct verdict *verdict)
{
    enum figure basis = verdict->finding.basis;
    if (basis == FIGURE_METRIC)
        buffer_printf(out, "Basis: %s, where %s is better", metric_name(verdict),
                      verdict->judging.higher_is_better ? "higher" : "lower");
    else if (basis == FIGURE_WALL)
        buffer_text(out, "Basis: wall time, since the program ran to its own end");
    else
        buffer_printf(out, "Basis: the scheduler's cost, %s",
                      verdict->judging.by_scheduler ? "as asked" : "for want of a wall time or a --metric");
    buffer_printf(out, "; least effect %g%%.", verdict->judging.least_effect_percent);
    word_costs(out, verdict);
}

// A program that stops after a set time takes as long however badly it is placed.
static void word_dissent(struct buffer *out, const struct verdict *verdict)
{
    enum ruling own = verdict->by_scheduler.ruling;
    if (verdict->finding.basis == FIGURE_WALL && verdict->finding.ruling > RULING_WORSE &&
        verdict->finding.ruling != RULING_CONTRADICTED && own <= RULING_WORSE)
        buffer_printf(
            out,
            "\nBy the scheduler's cost alone it is %s. If the program runs for a set time, wall time "
            "cannot judge it: use --metric or --by-scheduler.",
            own == RULING_BETTER ? "better" : "worse");
}

static void word_noise(struct buffer *out, const struct verdict *verdict)
{
    size_t before = verdict->run_counts[BEFORE], after = verdict->run_counts[AFTER];
    if (before == 1 && after == 1)
        buffer_text(out,
                    "\nWith one run a side the noise is unknown: repeat each, and give them as --before and "
                    "--after.");
    else if (before == 1 || after == 1)
        buffer_printf(out, "\nThe one run %s is taken to be as noisy as the %zu others.",
                      before == 1 ? "before" : "after", MAX(before, after));
}

void word_verdict(struct buffer *out, const struct verdict *verdict)
{
    word_headline(out, verdict);
    word_less_running(out, verdict);
    buffer_text(out, verdict->by_scheduler.ruling == RULING_NO_BASIS ? "" : "\n");
    word_scheduler(out, verdict);
    word_dissent(out, verdict);
    buffer_text(out, "\n");
    word_basis(out, verdict);
    word_noise(out, verdict);
}
