// Builds a profile from stacks written as text.
#include "tests/unit/profile_story.h"

#include "base/buffer.h"

const char *story_source_file;

static uint32_t frame_from(struct trace_facts *facts, char *text)
{
    const char *module_name = strchr(text, '!') ? strsep(&text, "!") : "server";
    bool is_program = strcmp(module_name, "server") == 0;
    char *colon = strrchr(text, ':');
    uint32_t line = colon && colon[-1] != ':' ? strtoul(colon + 1, NULL, 10) : 0;
    if (line)
        *colon = '\0';
    AUTO_FREE char *path = string_format("%s/%s", is_program ? "/srv" : "/usr/lib", module_name);
    struct module module = {strings_intern(&facts->strings, module_name),
                            strings_intern(&facts->strings, path),
                            strcmp(module_name, "kernel") == 0 ? MODULE_KERNEL : MODULE_USER};
    string_id file = strings_intern(&facts->strings, is_program ? story_source_file : NULL);
    struct function function = {strings_intern(&facts->strings, text), stacks_module(&facts->stacks, module),
                                file};
    return stacks_frame(&facts->stacks,
                        (struct frame){line, stacks_function(&facts->stacks, function), file, line});
}

uint32_t stack_from(struct trace_facts *facts, const char *frames)
{
    AUTO_FREE char *copy = frames ? string_copy(frames) : NULL;
    uint32_t stack = NO_STACK;
    for (char *rest = copy; rest;)
        stack = stacks_push(&facts->stacks, stack, frame_from(facts, strsep(&rest, ";")));
    return stack;
}

static struct ccviz_error *tell(void *context, struct event_sink *sink)
{
    struct trace_facts *facts = sink->facts;
    facts->sampling.amount_is_ns = true;
    int64_t time_ns = 0;
    for (const struct told_samples *told = context; told->count; told++) {
        char letter = told->thread ?: 'A';
        facts->sampling.amount_is_ns &= !told->amount;
        sink_emit(sink, &(struct event){time_ns, EVENT_PROCESS, .core = NO_CORE, .tid = TID(letter),
                                        .name = strings_intern_part(&facts->strings, &letter, 1),
                                        .other_tid = TID(letter)});
        uint32_t stack = stack_from(facts, told->stack);
        for (unsigned i = 0; i < told->count; i++, time_ns += MS(1)) {
            facts_note_time(facts, told->core, time_ns);
            sink_emit(sink, &(struct event){time_ns, EVENT_SAMPLE, .core = told->core, .tid = TID(letter),
                                            .stack = stack, .amount = told->amount ?: (uint64_t)MS(1)});
        }
    }
    return NULL;
}

struct model *model_of_samples(const struct told_samples *samples)
{
    struct model *model = NULL;
    EXPECT_OK(model_build("story", tell, (void *)samples, &model));
    return model;
}

struct story_profile *story_profile_of(struct model *model, struct selection_request request,
                                       enum profile_kind kind)
{
    struct story_profile *story = allocate(1, sizeof *story);
    story->model = model;
    story->selection = select_from(model, request);
    EXPECT_OK(profile_open(&story->profile, model, &story->selection, kind));
    return story;
}

struct story_profile *story_profile(const struct told_samples *samples)
{
    return story_profile_of(model_of_samples(samples), (struct selection_request){0}, PROFILE_CPU);
}

void story_profile_release(struct story_profile **story)
{
    profile_close(&(*story)->profile);
    selection_free(&(*story)->selection);
    model_free((*story)->model);
    free(*story);
}

uint32_t function_named(const struct story_profile *story, const char *name)
{
    uint32_t function = NO_FUNCTION;
    AUTO_FREE char *warning = NULL;
    EXPECT_OK(function_find(&story->profile, name, &function, &warning));
    return function;
}

void expect_rows(const struct table *table, const char *expected, const char *file, int line)
{
    bool off_cpu = table_find_column(table, "total_blocked_ms") >= 0;
    int name = table_find_column(table, "name");
    int total = table_find_column(table, off_cpu ? "total_blocked_ms" : "inclusive_samples");
    int self = table_find_column(table, off_cpu ? "self_blocked_ms" : "exclusive_samples");
    AUTO_BUFFER struct buffer text = {0};
    array_each (row, &table->rows) {
        struct cell totals = table_get(table, row, total), selves = table_get(table, row, self);
        buffer_printf(&text, "%*s%s %g %g%s\n", (int)row->depth, "", table_get(table, row, name).text,
                      off_cpu ? totals.real : (double)totals.integer,
                      off_cpu ? selves.real : (double)selves.integer, row->highlighted ? " *" : "");
    }
    expect_text(buffer_string(&text), expected, table->key, file, line);
}

bool warns_of(const struct result *result, const char *part)
{
    array_each (warning, &result->warnings)
        if (strstr(*warning, part))
            return true;
    return false;
}
