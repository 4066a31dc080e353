// What functions and processes are called, and how a user names a function.
#include "analyzer/profile/names.h"

#include "base/text.h"

#include <fnmatch.h>

enum {
    CANDIDATES_SHOWN = 5
};

uint32_t innermost_function(const struct model *model, uint32_t stack)
{
    const struct stacks *stacks = &model->facts.stacks;
    return stack == NO_STACK ? function_no_stack(model)
                             : stacks->frames.items[stacks->stacks.items[stack].frame].function;
}

static const char *text_if_known(const struct model *model, string_id id)
{
    const char *text = model_text(model, id);
    return *text ? text : NULL;
}

struct function_facts function_describe(const struct model *model, uint32_t function)
{
    if (function >= function_no_stack(model))
        return (struct function_facts){function == function_no_stack(model) ? "[no stack]"
                                                                            : "[External Code]"};
    const struct function *known = &model->facts.stacks.functions.items[function];
    const struct module *module = &model->facts.stacks.modules.items[known->module];
    return (struct function_facts){
        .name = text_if_known(model, known->name) ?: "[unknown]",
        .module = text_if_known(model, module->name),
        .module_path = text_if_known(model, module->path),
        .file = text_if_known(model, known->file),
        .line = known->line,
        .address = known->address,
        .kind = module->kind,
        .debug_source = text_if_known(model, module->debug_source),
        .has_build_id = module->build_id,
    };
}

bool function_is_unnamed(const struct model *model, uint32_t function)
{
    struct function_facts facts = function_describe(model, function);
    if (facts.module && starts_with(facts.name, facts.module) &&
        starts_with(facts.name + strlen(facts.module), "+0x"))
        return true;
    if (facts.name[0] != '[')
        return false;
    if (strcmp(facts.name, "[unknown]") == 0)
        return true;
    return facts.module && (strcmp(facts.name, facts.module) == 0 ||
                            (starts_with(facts.name + 1, facts.module) &&
                             strcmp(facts.name + 1 + strlen(facts.module), "]") == 0));
}

bool samples_reach_kernel(const struct model *model)
{
    array_each (module, &model->facts.stacks.modules)
        if (module->kind == MODULE_KERNEL)
            return true;
    return false;
}

bool function_is_truncation(const struct model *model, uint32_t function)
{
    return strcmp(function_describe(model, function).name, TRUNCATED_FUNCTION) == 0;
}

uint32_t *processes_of_threads(const struct model *model)
{
    uint32_t *processes = allocate(model->threads.count, sizeof *processes);
    AUTO(map_free) struct map first_of_name = {0};
    for (uint32_t i = 0; i < model->threads.count; i++) {
        const struct thread *thread = &model->threads.items[i];
        if (i < FIRST_THREAD || thread->leader != NO_THREAD) {
            processes[i] = i < FIRST_THREAD ? i : thread->leader;
            continue;
        }
        if (map_get(&first_of_name, thread->name) == MAP_ABSENT)
            map_put(&first_of_name, thread->name, i);
        processes[i] = map_get(&first_of_name, thread->name);
    }
    return processes;
}

const char *profile_process_name(const struct model *model, uint32_t process)
{
    if (process == NO_THREAD)
        return NULL;
    if (process < FIRST_THREAD)
        return process == OCCUPANT_UNWATCHED ? "[all]" : thread_name(model, process);
    // A first thread that was never sampled is known only through the one that the trace named with it.
    const struct thread *threads = model->threads.items;
    for (uint32_t near = process - 1; !threads[process].name && near <= process + 1; near++)
        if (near < model->threads.count && threads[near].leader == process && threads[near].name)
            return thread_name(model, near);
    return thread_name(model, process);
}

char *process_label(const struct model *model, uint32_t process)
{
    const char *name = profile_process_name(model, process);
    int32_t pid = thread_pid(model, process);
    return pid > 0 ? string_format("%s (PID %d)", name, pid) : string_copy(name);
}

bool search_finds(const char *search, const char *text)
{
    return !search || (text && (strcasestr(text, search) ||
                                (strpbrk(search, "*?") && fnmatch(search, text, FNM_CASEFOLD) == 0)));
}

bool search_finds_function(const char *search, const struct model *model, uint32_t function)
{
    struct function_facts facts = function_describe(model, function);
    return search_finds(search, facts.name) || search_finds(search, facts.module);
}

enum match {
    MATCH_NONE,
    MATCH_SEARCH,
    MATCH_WITHOUT_PARAMETERS,
    MATCH_WHOLE,
};

static enum match match_name(const char *wanted, const char *name)
{
    if (starts_with(name, wanted) && !name[strlen(wanted)])
        return MATCH_WHOLE;
    if (starts_with(name, wanted) && name[strlen(wanted)] == '(')
        return MATCH_WITHOUT_PARAMETERS;
    return search_finds(wanted, name) ? MATCH_SEARCH : MATCH_NONE;
}

static bool path_ends_with(const char *path, const char *end)
{
    if (!path || !ends_with(path, end))
        return false;
    size_t before = strlen(path) - strlen(end);
    return !before || path[before - 1] == '/';
}

// `place` is what stands before a ! in `wanted`, which may also be part of a name, as in operator!=.
static enum match match_function(const char *wanted, const char *place, struct function_facts facts)
{
    bool is_there = place && (path_ends_with(facts.module, place) ||
                              path_ends_with(facts.module_path, place) || path_ends_with(facts.file, place));
    return match_name(is_there ? wanted + strlen(place) + 1 : wanted, facts.name);
}

static int hottest_first(const void *left, const void *right, void *context)
{
    const struct cost *costs = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return COMPARE(costs[b].total.amount, costs[a].total.amount) ?: COMPARE(a, b);
}

static char *list_candidates(const struct model *model, const uint32_t *functions, size_t count)
{
    struct buffer list = {0};
    for (size_t i = 0; i < MIN(count, CANDIDATES_SHOWN); i++) {
        struct function_facts facts = function_describe(model, functions[i]);
        const char *place = facts.file ? basename(facts.file) : facts.module;
        buffer_printf(&list, "%s'%s%s%s'", i ? ", " : "", place ?: "", place ? "!" : "", facts.name);
    }
    if (count > CANDIDATES_SHOWN)
        buffer_printf(&list, " and %zu more", count - CANDIDATES_SHOWN);
    return buffer_steal(&list);
}

static struct ccviz_error *no_such_function(const struct profile *profile, const char *wanted)
{
    struct suggestion suggestion = {wanted};
    for (uint32_t function = 0; function < function_count(profile->model); function++)
        if (profile->functions[function].total.samples)
            suggestion_offer(&suggestion, function_describe(profile->model, function).name);
    if (suggestion.best)
        return error_new("no stack in this selection of %s has a function '%s'; did you mean '%s'?",
                         profile->model->name, wanted, suggestion.best);
    return error_new("no stack in this selection of %s has a function '%s'; `ccviz functions` lists them",
                     profile->model->name, wanted);
}

struct ccviz_error *function_find(const struct profile *profile, const char *wanted, uint32_t *function,
                                  char **warning)
{
    const char *mark = strchr(wanted, '!');
    AUTO_FREE char *place = mark ? string_copy_part(wanted, mark - wanted) : NULL;
    AUTO_ARRAY ARRAY(uint32_t) found = {0};
    enum match best = MATCH_SEARCH;
    for (uint32_t each = 0; each < function_count(profile->model); each++) {
        if (!profile->functions[each].total.samples)
            continue;
        enum match match = match_function(wanted, place, function_describe(profile->model, each));
        if (match > best)
            found.count = 0;
        if (match >= best)
            array_push(&found, each);
        best = MAX(best, match);
    }
    if (!found.count)
        return no_such_function(profile, wanted);
    qsort_r(found.items, found.count, sizeof *found.items, hottest_first, profile->functions);
    AUTO_FREE char *list = list_candidates(profile->model, found.items, found.count);
    if (found.count > 1 && best == MATCH_SEARCH)
        return error_new("'%s' could mean %s; give one of them", wanted, list);
    *function = found.items[0];
    *warning = found.count > 1
                   ? string_format("%zu functions have that name, and this is the first of them: %s",
                                   found.count, list)
                   : NULL;
    return NULL;
}
