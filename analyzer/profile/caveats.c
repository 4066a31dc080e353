// A profile's totals, and all that makes them incomplete.
#include "analyzer/profile/names.h"
#include "base/units.h"

// Below this share a flaw is given as a figure, and needs no advice.
#define NOTABLE_PERCENT 1.0

static void set_share(struct result *result, const char *key, const char *title, double percent)
{
    result_set(result, key, percent > 0 ? title : NULL, COLUMN_PERCENT, cell_real(percent));
}

static void note_truncation(struct result *result, const struct profile *profile)
{
    struct weight truncated = {0};
    for (uint32_t function = 0; function < function_count(profile->model); function++)
        if (function_is_truncation(profile->model, function))
            weight_add(&truncated, profile->functions[function].total);
    double percent = profile_percent(profile, truncated);
    set_share(result, "truncated_percent", "Truncated stacks", percent);
    if (percent >= NOTABLE_PERCENT)
        result_warn(
            result,
            "%.1f%% of the stacks do not reach their thread's entry. They hang under " TRUNCATED_FUNCTION
            ", and the totals of outer functions are lower bounds",
            percent);
}

static void note_missing_symbols(struct result *result, const struct profile *profile)
{
    struct weight unnamed = {0};
    uint32_t worst = NO_FUNCTION;
    for (uint32_t function = 0; function < function_count(profile->model); function++) {
        struct weight self = profile->functions[function].self;
        if (!self.samples || !function_is_unnamed(profile->model, function))
            continue;
        weight_add(&unnamed, self);
        if (worst == NO_FUNCTION || self.amount > profile->functions[worst].self.amount)
            worst = function;
    }
    double percent = profile_percent(profile, unnamed);
    set_share(result, "no_symbol_percent", "No symbol", percent);
    if (percent >= NOTABLE_PERCENT)
        result_warn(result,
                    "%.1f%% of the profile is in code with no symbol, most of it in %s; debug symbols for "
                    "that code would name it",
                    percent, function_describe(profile->model, worst).name);
}

static void note_missing_stacks(struct result *result, const struct profile *profile)
{
    double percent = profile_percent(profile, profile->functions[function_no_stack(profile->model)].self);
    set_share(result, "no_stack_percent", "No stack", percent);
    if (percent < NOTABLE_PERCENT)
        return;
    if (profile->kind == PROFILE_OFF_CPU)
        result_warn(result,
                    "%.1f%% of the blocked time has no stack: it was lost, or the thread was not being "
                    "sampled when it blocked",
                    percent);
    else
        result_warn(result, "%.1f%% of the samples do not say what code was running", percent);
}

static void note_losses(struct result *result, const struct profile *profile)
{
    uint64_t lost = profile->model->facts.sampling.lost;
    result_set(result, "lost_samples", lost ? "Lost samples" : NULL, COLUMN_COUNT, cell_int((int64_t)lost));
    if (!lost)
        return;
    result_set(result, "complete", NULL, COLUMN_BOOL, cell_int(false));
    result_warn(
        result,
        "the kernel dropped %s sample%s during the recording, so counts are lower bounds; record at a "
        "lower --freq",
        format_count((int64_t)lost).text, plural(lost));
}

static void explain_emptiness(struct result *result, const struct profile *profile)
{
    const struct model *model = profile->model;
    if (profile->kind == PROFILE_OFF_CPU)
        result_warn(result, "no selected thread was blocked in this range");
    else if (profile->selection->by_core && model->samples.items[0].core == NO_CORE)
        result_warn(result, "these samples do not say on which core they were taken, so --core selects none; "
                            "`perf record --sample-cpu` stores it");
    else
        result_warn(result, "none of the trace's samples is in this selection; widen it%s",
                    profile->selection->all ? "" : ", or add --all");
}

struct result *profile_result(const struct profile *profile)
{
    struct result *result = selection_result(profile->model, profile->selection);
    struct cell count = cell_int(profile->total.samples), ms = cell_real(profile_ms(profile, profile->total));
    if (profile->kind == PROFILE_OFF_CPU) {
        result_set(result, "total_waits", "Waits", COLUMN_COUNT, count);
        result_set(result, "total_blocked_ms", "Blocked (ms)", COLUMN_REAL, ms);
    } else {
        string_id event = profile->model->facts.sampling.event;
        result_set(result, "event", event ? "Event" : NULL, COLUMN_TEXT,
                   cell_text(event ? model_text(profile->model, event) : NULL));
        result_set(result, "total_samples", "Samples", COLUMN_COUNT, count);
        result_set(result, "total_cpu_ms", ms.known ? "CPU (ms)" : NULL, COLUMN_REAL, ms);
    }
    note_truncation(result, profile);
    note_missing_symbols(result, profile);
    note_missing_stacks(result, profile);
    note_losses(result, profile);
    if (!profile->total.samples)
        explain_emptiness(result, profile);
    return result;
}
