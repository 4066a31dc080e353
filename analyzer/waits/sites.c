// Names the place in the user's own code at which a stack stands.
#include "analyzer/waits/sites.h"

#include "analyzer/profile/my_code.h"

struct wait_lookup wait_lookup_new(const struct model *model)
{
    return (struct wait_lookup){model, stack_kinds_new(model), my_code_find(model, (struct text_list){0})};
}

void wait_lookup_free(struct wait_lookup *lookup)
{
    stack_kinds_free(&lookup->kinds);
    free(STEAL(lookup->mine));
}

static const struct frame *frame_of(const struct model *model, uint32_t site)
{
    return &model->facts.stacks.frames.items[site];
}

uint32_t stack_kernel_site(const struct model *model, uint32_t stack)
{
    static const char *const plumbing[] = {"schedule", "mutex_lock", "rwsem",  "down_",    "__down",
                                           "rt_spin",  "rtlock",     "rwbase", "lock_sock"};
    const struct stack *stacks = model->facts.stacks.stacks.items;
    for (; stack != NO_STACK; stack = stacks[stack].caller) {
        struct function_facts facts =
            function_describe(model, frame_of(model, stacks[stack].frame)->function);
        size_t part = 0;
        while (part < COUNT_OF(plumbing) && !strstr(facts.name, plumbing[part]))
            part++;
        if (part == COUNT_OF(plumbing))
            return facts.kind == MODULE_KERNEL ? stacks[stack].frame : NO_SITE;
    }
    return NO_SITE;
}

uint32_t stack_site(const struct wait_lookup *lookup, uint32_t stack)
{
    const struct model *model = lookup->model;
    const struct stack *stacks = model->facts.stacks.stacks.items;
    uint32_t outside_kernel = NO_SITE;
    for (uint32_t at = stack; at != NO_STACK; at = stacks[at].caller) {
        uint32_t function = frame_of(model, stacks[at].frame)->function;
        if (lookup->mine[function])
            return stacks[at].frame;
        if (outside_kernel == NO_SITE && function_describe(model, function).kind != MODULE_KERNEL &&
            !function_is_truncation(model, function))
            outside_kernel = stacks[at].frame;
    }
    return outside_kernel != NO_SITE ? outside_kernel : stack_kernel_site(model, stack);
}

struct cell site_function(const struct model *model, uint32_t site)
{
    if (site == NO_SITE)
        return CELL_NULL;
    uint32_t function = frame_of(model, site)->function;
    return cell_function(function, cell_text(function_describe(model, function).name));
}

struct cell site_file(const struct model *model, uint32_t site)
{
    string_id file = site == NO_SITE ? NO_STRING : frame_of(model, site)->file;
    return cell_text(file ? model_text(model, file) : NULL);
}

struct cell site_line(const struct model *model, uint32_t site)
{
    uint32_t line = site == NO_SITE ? 0 : frame_of(model, site)->line;
    return cell_int_if(line, line);
}

struct cell site_source(const struct model *model, uint32_t site, struct buffer *room)
{
    struct cell file = site_file(model, site), line = site_line(model, site);
    if (!file.known || !line.known)
        return CELL_NULL;
    const char *slash = strrchr(file.text, '/');
    buffer_clear(room);
    buffer_printf(room, "%s:%u", slash ? slash + 1 : file.text, (unsigned)line.integer);
    return cell_text(room->bytes);
}

void site_add_words(struct buffer *out, const struct model *model, uint32_t site)
{
    if (site == NO_SITE)
        return;
    const char *name = site_function(model, site).text;
    buffer_printf(out, " in %s%s", name, strpbrk(name, "([{+") ? "" : "()");
    AUTO_BUFFER struct buffer room = {0};
    struct cell source = site_source(model, site, &room);
    if (source.known)
        buffer_printf(out, " at %s", source.text);
}

struct cell thread_name_cell(const struct model *model, uint32_t thread)
{
    if (thread == NO_THREAD || thread < FIRST_THREAD)
        return cell_text(thread == OCCUPANT_IDLE ? "(idle)" : NULL);
    return cell_thread(thread, cell_text(thread_name(model, thread)));
}

struct cell thread_tid_cell(const struct model *model, uint32_t thread)
{
    return thread == NO_THREAD || thread < FIRST_THREAD ? CELL_NULL
                                                        : cell_int(model->threads.items[thread].tid);
}
