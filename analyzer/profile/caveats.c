// A profile's totals, and all that makes them incomplete.
#include "analyzer/profile/caveats.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/tally.h"
#include "analyzer/profile/runtimes.h"
#include "base/text.h"
#include "base/units.h"

// Below this share a flaw is given as a figure, and needs no advice.
#define NOTABLE_PERCENT 1.0

// How far the samples' time may be from the running time, once there are enough for chance not to explain it.
#define TOLERATED_RATIO 1.25
#define ENOUGH_SAMPLES 200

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
            ", and the totals of outer functions are lower bounds. For deep stacks, `ccviz record "
            "--stack-size 60K` copies more",
            percent);
}

static char *advice_on_names(const struct profile *profile, struct function_facts unnamed)
{
    if (unnamed.kind == MODULE_JIT)
        return string_copy(runtime_map_advice(profile));
    const struct model *model = profile->model;
    bool can_be_symbolized = unnamed.has_build_id && starts_with(unnamed.module_path ?: "", "/") &&
                             starts_with(model_text(model, model->facts.format), "trace.dat");
    if (unnamed.debug_source)
        return string_format("its debug symbols are in %s%s", unnamed.debug_source,
                             can_be_symbolized ? "; then run `ccviz symbolize`" : "");
    return string_copy(can_be_symbolized
                           ? "`ccviz symbolize --symbols FILE` names it from an unstripped build"
                           : "debug symbols for that code would name it");
}

static void note_missing_symbols(struct result *result, const struct profile *profile)
{
    const struct model *model = profile->model;
    AUTO_FREE struct weight *by_module = allocate(module_count(model), sizeof *by_module);
    struct weight unnamed = {0};
    uint32_t worst = NO_FUNCTION; // one of the module that has most
    for (uint32_t function = 0; function < function_count(model); function++) {
        struct weight self = profile->functions[function].self;
        if (!self.samples || !function_is_unnamed(model, function))
            continue;
        weight_add(&unnamed, self);
        weight_add(&by_module[module_of(model, function)], self);
        if (worst == NO_FUNCTION ||
            by_module[module_of(model, function)].amount > by_module[module_of(model, worst)].amount)
            worst = function;
    }
    double percent = profile_percent(profile, unnamed);
    set_share(result, "no_symbol_percent", "No symbol", percent);
    if (percent < NOTABLE_PERCENT)
        return;
    struct function_facts facts = function_describe(model, worst);
    AUTO_FREE char *advice = advice_on_names(profile, facts);
    result_warn(result, "%.1f%% of the profile is in code with no symbol, most of it in %s; %s", percent,
                facts.name[0] == '[' ? facts.name : facts.module, advice);
}

static void note_runtimes(struct result *result, const struct profile *profile)
{
    double percent = profile_percent(profile, unnamed_python_weight(profile));
    if (percent >= NOTABLE_PERCENT)
        result_warn(
            result,
            "%.1f%% of the profile is in Python, whose functions have no names here; run Python 3.12 or "
            "later with -X perf, or PYTHONPERFSUPPORT=1",
            percent);
    percent = profile_percent(profile, go_system_stack_weight(profile));
    if (percent >= NOTABLE_PERCENT)
        result_warn(
            result,
            "%.1f%% of the profile is on Go's system stack, under runtime.systemstack or runtime.morestack, "
            "and so is in no total of the functions that caused it",
            percent);
}

// Of the processes that have samples: others may not have been sampled at all.
static int64_t sampled_running_ns(const struct profile *profile)
{
    const struct model *model = profile->model;
    AUTO_FREE struct tally *tallies = tally_threads(model, profile->selection);
    AUTO_FREE uint32_t *processes = processes_of_threads(model);
    AUTO_FREE bool *sampled = allocate(model->threads.count, sizeof *sampled);
    array_each (each, &profile->stacks)
        sampled[each->process] = true;
    int64_t running_ns = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        if (profile->selection->threads[thread] && sampled[processes[thread]])
            running_ns += tallies[thread].run_ns;
    return running_ns;
}

static const char *what_to_trust(const struct model *model, bool samples_exceed)
{
    if (samples_exceed)
        return "Trust the samples: the trace lacks some of these threads' switches";
    if (model->facts.sampling.lost)
        return "Trust the running time, which is exact: samples were lost";
    if (!samples_reach_kernel(model))
        return "Trust the running time, which is exact: no sample is in the kernel, so the profile may hold "
               "user time alone";
    return "Trust the running time, which is exact, and read the profile as shares: its ms are too low. The "
           "timer "
           "misses ticks while interrupts are off, and in a virtual machine whose host is busy";
}

static void note_sampled_time(struct result *result, const struct profile *profile)
{
    const struct model *model = profile->model;
    if (profile->kind != PROFILE_CPU || !model->facts.sampling.amount_is_ns || !model->switch_count ||
        profile->selection->on_path || !profile->total.samples)
        return;
    int64_t running_ns = sampled_running_ns(profile), sampled_ns = 0;
    array_each (each, &profile->stacks)
        sampled_ns += each->thread >= FIRST_THREAD ? each->weight.amount : 0;
    result_set(result, "running_ms", NULL, COLUMN_REAL, cell_real((double)running_ns / NS_PER_MS));
    double more = (double)MAX(running_ns, sampled_ns), less = (double)MIN(running_ns, sampled_ns);
    double period_ns = (double)profile->total.amount / (double)profile->total.samples;
    if (more < ENOUGH_SAMPLES * period_ns || more < TOLERATED_RATIO * less)
        return;
    result_warn(result, "the samples add up to %s, but their threads ran for %s. %s",
                format_duration(sampled_ns).text, format_duration(running_ns).text,
                what_to_trust(model, sampled_ns > running_ns));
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

static bool samples_lack_cores(const struct model *model)
{
    struct sample_cursor samples = samples_in(model, ALL_TIME);
    const struct sample *first = row_next(&samples);
    return first && first->core == NO_CORE;
}

static void explain_emptiness(struct result *result, const struct profile *profile)
{
    const struct model *model = profile->model;
    if (profile->kind == PROFILE_OFF_CPU)
        result_warn(result, "no selected thread was blocked in this range");
    else if (profile->selection->by_core && samples_lack_cores(model))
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
    note_runtimes(result, profile);
    note_missing_stacks(result, profile);
    note_sampled_time(result, profile);
    note_losses(result, profile);
    if (!profile->total.samples)
        explain_emptiness(result, profile);
    return result;
}

bool function_enables_interrupts(const struct model *model, uint32_t function)
{
    static const char *const starts[] = {
        "finish_task_switch",    "finish_lock_switch",    "_raw_spin_unlock_irq",     "_raw_read_unlock_irq",
        "_raw_write_unlock_irq", "__raw_spin_unlock_irq", "arch_local_irq_",          "native_irq_enable",
        "__do_softirq",          "handle_softirqs",       "__softirqentry_text_start"};
    const char *name = function_describe(model, function).name;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(name, starts[i]))
            return true;
    return false;
}

// A hardware counter's interrupt cannot be held off, and so has no such bias.
void explain_leading_function(const struct profile *profile, struct result *result)
{
    if (profile->kind != PROFILE_CPU || !profile->model->facts.sampling.amount_is_ns ||
        !profile->total.samples)
        return;
    uint32_t leader = 0;
    for (uint32_t function = 0; function < function_count(profile->model); function++)
        if (profile->functions[function].self.amount > profile->functions[leader].self.amount)
            leader = function;
    if (function_enables_interrupts(profile->model, leader))
        result_warn(
            result,
            "%s is not slow itself: the timer cannot sample while interrupts are off, so that time piles up "
            "where the kernel turns them back on. `ccviz callers %s` shows whose it is",
            function_describe(profile->model, leader).name, function_describe(profile->model, leader).name);
}
