// The marks in a comparison.
#include "analyzer/compare/mark_changes.h"

#include "base/text.h"

#include <math.h>

#define METRIC_PREFIX "mark:"

static const struct {
    const char *key, *unit;
} mark_figures[MARK_FIGURE_COUNT] = {
    [MARK_RATE] = {"rate", "/s"}, [MARK_MEAN] = {"mean", "ms"}, [MARK_MEDIAN] = {"median", "ms"},
    [MARK_P99] = {"p99", "ms"},   [MARK_MAX] = {"max", "ms"},
};

static const struct run_mark *find_mark(const struct run *run, const char *name)
{
    array_each (mark, &run->marks)
        if (strcmp(strings_text(&run->strings, mark->name), name) == 0)
            return mark;
    return NULL;
}

static struct change mark_change(const run_list *const sides[SIDES], const char *name,
                                 enum mark_figure figure, double confidence)
{
    struct moments moments[SIDES] = {0};
    for (enum side side = BEFORE; side < SIDES; side++) {
        array_each (run, sides[side]) {
            const struct run_mark *mark = find_mark(run, name);
            moments_add(&moments[side], mark ? mark->figures[figure] : figure == MARK_RATE ? 0 : NAN);
        }
    }
    return (struct change){moments[BEFORE].mean, moments[AFTER].mean,
                           difference_margin(moments[BEFORE], moments[AFTER], confidence)};
}

static void put_change(struct row_writer *out, const char *name, enum mark_figure figure,
                       struct change change, bool is_repeated)
{
    PUT(out, cell_text(name), "name", "Mark", COLUMN_TEXT);
    PUT(out, cell_text(mark_figures[figure].key), "figure", "Figure", COLUMN_TEXT,
        "for --metric mark:NAME:FIGURE");
    PUT(out, cell_text(mark_figures[figure].unit), "unit", "Unit", COLUMN_TEXT);
    PUT(out, cell_real(change.before), "before", "Before", COLUMN_REAL, "the mean of the runs before");
    PUT(out, cell_real(change.after), "after", "After", COLUMN_REAL, "the mean of the runs after");
    PUT(out, cell_real(change_amount(change)), "change", "Change", COLUMN_REAL, "after less before",
        COLUMN_SIGNED);
    PUT(out, cell_real(change.margin), "margin", "± 95%", COLUMN_REAL,
        "half the change's confidence interval", is_repeated ? 0 : COLUMN_DETAIL);
    PUT(out, cell_real(change_percent(change)), "change_percent", "Relative", COLUMN_PERCENT,
        "the change as a share of before", COLUMN_SIGNED);
}

// Marks that are named by request, as "GET /item/812", can be countless.
enum {
    MOST_NAMES = 200
};

static void collect_names(struct strings *names, const run_list *runs)
{
    array_each (run, runs)
        for (size_t i = 0; i < run->marks.count && names->texts.count < MOST_NAMES; i++)
            strings_intern(names, strings_text(&run->strings, run->marks.items[i].name));
}

void add_mark_table(struct result *result, const run_list *const sides[SIDES], double confidence)
{
    AUTO(strings_free) struct strings names = {0};
    collect_names(&names, sides[BEFORE]);
    collect_names(&names, sides[AFTER]);
    if (!names.texts.count)
        return;
    if (names.texts.count == MOST_NAMES)
        result_warn(result, "at most %d marks are compared: those with the most time in the first runs",
                    MOST_NAMES);
    struct table *table = result_add_table(result, table_new("marks", "Marks", NULL, 0));
    put_change(HEADING_OF(table), NULL, 0, (struct change){0},
               sides[BEFORE]->count > 1 || sides[AFTER]->count > 1);
    array_each (name, &names.texts) {
        for (enum mark_figure figure = 0; figure < MARK_FIGURE_COUNT; figure++) {
            struct change change = mark_change(sides, *name, figure, confidence);
            if (!isnan(change.before) || !isnan(change.after))
                put_change(NEW_ROW_OF(table, figure), *name, figure, change, false);
        }
    }
}

bool is_mark_metric(const char *text)
{
    return starts_with(text, METRIC_PREFIX);
}

// Cuts a figure's key off the name. MARK_FIGURE_COUNT where it ends in none.
static enum mark_figure take_figure(char *name)
{
    char *colon = strrchr(name, ':');
    enum mark_figure figure = 0;
    while (figure < MARK_FIGURE_COUNT && !(colon && strcmp(colon + 1, mark_figures[figure].key) == 0))
        figure++;
    if (colon && figure < MARK_FIGURE_COUNT)
        *colon = '\0';
    return figure;
}

// The mean is the usual figure. Under a steady load the rate cannot move, and an unfair lock may lower the
// median.
struct ccviz_error *use_mark_metric(const char *text, run_list *const sides[SIDES], struct judging *judging,
                                    char **name)
{
    AUTO_FREE char *mark_name = string_copy(text + strlen(METRIC_PREFIX));
    enum mark_figure figure = take_figure(mark_name);
    for (enum side side = BEFORE; side < SIDES; side++) {
        array_each (run, sides[side]) {
            const struct run_mark *mark = find_mark(run, mark_name);
            if (!mark)
                return error_new(
                    "--metric: %s has no mark '%s' in the selection; `ccviz marks` lists its marks, and "
                    ":rate, :mean, :median, :p99 or :max may follow a name",
                    run->name, mark_name);
            if (figure == MARK_FIGURE_COUNT)
                figure = judging->higher_is_better || isnan(mark->figures[MARK_MEAN]) ? MARK_RATE : MARK_MEAN;
            if (isnan(mark->figures[figure]))
                return error_new("--metric: in %s, '%s' is a moment and has no length; use mark:%s:rate",
                                 run->name, mark_name, mark_name);
            run->figures[FIGURE_METRIC] = mark->figures[figure];
        }
    }
    judging->higher_is_better = figure == MARK_RATE;
    judging->metric_name = *name = string_format("the %s of '%s' (%s)", mark_figures[figure].key, mark_name,
                                                 figure == MARK_RATE ? "a second" : "ms");
    return NULL;
}
