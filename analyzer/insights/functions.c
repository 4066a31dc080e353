// Rules on samples: time in functions that lock, allocate or spin, known by their names.
#include "analyzer/insights/rules.h"
#include "analyzer/model/cursors.h"
#include "analyzer/profile/names.h"

#include <fnmatch.h>

enum {
    LEAST_SAMPLES = 100,
    LEAST_PERCENT = 20,
};

struct family {
    const char *activity, *advice;
    const char *const *patterns; // globs of names, without their leading underscores
};

static const struct family locks = {
    "taking and releasing locks",
    "Hold the lock for less, take it less often, or split it so that threads do not meet. `ccviz record "
    "--waits` "
    "and `ccviz flame --off-cpu` show the time asleep on it too.",
    (const char *const[]){"pthread_mutex_*lock*", "pthread_rwlock_*lock*", "lll_lock_wa*", "lll_mutex_*lock*",
                          "mtx_lock", "mtx_unlock", "std::mutex::*lock*", "std::shared_mutex::*lock*",
                          "absl::*Mutex::*ock*", "std::sys::*::Mutex::*lock*", "parking_lot::raw_*::*lock*",
                          "sync.(\\**Mutex).*ock*", "runtime.lock*", "runtime.unlock*",
                          "ObjectMonitor::[Ee]nter*", "ObjectMonitor::[Ee]xit*", "mutex_lock*",
                          "rwsem_down_*", NULL},
};

static const struct family allocators = {
    "allocating and freeing memory",
    "Reuse objects and buffers in the callers, or try an allocator built for threads, such as jemalloc, "
    "mimalloc or tcmalloc, through LD_PRELOAD.",
    (const char *const[]){"malloc",
                          "calloc",
                          "realloc",
                          "free",
                          "cfree",
                          "posix_memalign",
                          "aligned_alloc",
                          "libc_*alloc",
                          "libc_free",
                          "int_malloc",
                          "int_free",
                          "int_realloc",
                          "malloc_consolidate",
                          "operator new*",
                          "operator delete*",
                          "je_*alloc*",
                          "je_free*",
                          "tc_malloc*",
                          "tc_free*",
                          "tc_new*",
                          "tc_delete*",
                          "mi_malloc*",
                          "mi_free*",
                          "rust_*alloc*",
                          "runtime.mallocgc*",
                          NULL},
};

static const struct family spinners = {
    "spinning",
    "A spinning thread burns its core, and longest when the thread that it waits for has lost its own. Block "
    "instead (a mutex, a futex), or give each spinning thread a core to itself.",
    (const char *const[]){"pthread_spin_*lock", "*queued_spin_lock_slowpath", "osq_lock", "*_spin_on_owner",
                          "sched_yield", "spin_lock", "spinlock_*", "spin_wait*", "busy_wait*", "cpu_relax",
                          "do_spin", "gomp_*barrier_wait*", "*SpinLock*::*ock*", "SpinPause",
                          "runtime.procyield*", "runtime.osyield*", "s_lock", NULL},
};

static bool is_member(const struct family *family, const char *name)
{
    name += strspn(name, "_");
    if (strncmp(name, "GI_", 3) == 0) // glibc's own aliases
        name += 3 + strspn(name + 3, "_");
    for (const char *const *pattern = family->patterns; *pattern; pattern++)
        if ((**pattern == '*' || **pattern == *name) && fnmatch(*pattern, name, 0) == 0)
            return true;
    return false;
}

// For each stack, the part of it that ends in its outermost frame of the family; NO_STACK where it has none.
static uint32_t *find_entries(const struct model *model, const struct family *family)
{
    const struct stacks *stacks = &model->facts.stacks;
    AUTO_FREE bool *members = allocate(stacks->functions.count, sizeof *members);
    for (size_t i = 0; i < stacks->functions.count; i++)
        members[i] = is_member(family, model_text(model, stacks->functions.items[i].name));
    uint32_t *entries = allocate(stacks->stacks.count, sizeof *entries);
    for (uint32_t i = 0; i < stacks->stacks.count; i++) {
        uint32_t caller = stacks->stacks.items[i].caller;
        entries[i] = caller == NO_STACK ? NO_STACK : entries[caller];
        if (entries[i] == NO_STACK && members[innermost_function(model, i)])
            entries[i] = i;
    }
    return entries;
}

static uint32_t heaviest(const int64_t *amounts, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = amounts[i] > amounts[best] ? i : best;
    return best;
}

static void check_family(const struct analysis *analysis, const struct family *family,
                         struct insight_list *insights)
{
    const struct model *model = analysis->model;
    if (!model->sample_count)
        return;
    AUTO_FREE uint32_t *entries = find_entries(model, family);
    AUTO_FREE int64_t *by_entry = allocate(function_count(model), sizeof *by_entry);
    AUTO_FREE int64_t *by_caller = allocate(function_count(model), sizeof *by_caller);
    struct weight all = {0}, inside = {0};
    struct history history = {0};
    each_row (sample, samples_in(model, selection_range(analysis->selection))) {
        if (!selection_has_sample(analysis->selection, sample))
            continue;
        struct weight weight = sample_weight(model, sample);
        weight_add(&all, weight);
        uint32_t entry = sample->stack == NO_STACK ? NO_STACK : entries[sample->stack];
        if (entry == NO_STACK || sample->thread == OCCUPANT_IDLE)
            continue;
        weight_add(&inside, weight);
        by_entry[innermost_function(model, entry)] += weight.amount;
        by_caller[innermost_function(model, model->facts.stacks.stacks.items[entry].caller)] += weight.amount;
        history_add(&history, analysis, (struct interval){sample->time_ns, sample->time_ns}, weight.amount);
    }
    double percent = percent_of(inside.amount, all.amount);
    if (all.samples < LEAST_SAMPLES || percent < LEAST_PERCENT)
        return;
    uint32_t entry = heaviest(by_entry, function_count(model)),
             caller = heaviest(by_caller, function_count(model));
    const char *name = function_describe(model, entry).name;
    struct buffer evidence = {0};
    buffer_printf(&evidence, "%s of %s samples are in or under such functions, most of all %s (%.0f%%).",
                  format_count(inside.samples).text, format_count(all.samples).text, name,
                  percent_of(by_entry[entry], all.amount));
    if (caller != function_no_stack(model))
        buffer_printf(&evidence, " Their main caller is %s (%.0f%%).", function_describe(model, caller).name,
                      percent_of(by_caller[caller], all.amount));
    insight_list_add(
        insights, (struct insight){
                      .title = string_format("%.0f%% of the CPU time goes to %s", percent, family->activity),
                      .evidence = buffer_steal(&evidence),
                      .advice = string_copy(family->advice),
                      .cost_ns = model->facts.sampling.amount_is_ns
                                     ? inside.amount
                                     : (int64_t)(percent / 100 * analysis->times.all.state_ns[STATE_RUNNING]),
                      .when = history_worst(&history, analysis),
                      .view = "callers",
                      .function = name,
                  });
}

void find_lock_time(const struct analysis *analysis, struct insight_list *insights)
{
    check_family(analysis, &locks, insights);
}

void find_allocator_time(const struct analysis *analysis, struct insight_list *insights)
{
    check_family(analysis, &allocators, insights);
}

void find_spin_time(const struct analysis *analysis, struct insight_list *insights)
{
    check_family(analysis, &spinners, insights);
}
