// Fuzzes the viewer from a request's Host and target down to its answers. The input is "HOST\nTARGET".
#include "analyzer/model/lifecycle.h"
#include "viewer/server/routes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    STEPS = 40,
    STEP_NS = 1000,
};

// Three threads take turns on two cores, and are sampled in a recursive function.
static struct ccviz_error *tell_story(void *unused, struct event_sink *sink)
{
    (void)unused;
    struct stacks *stacks = &sink->facts->stacks;
    string_id name = strings_intern(&sink->facts->strings, "<b>&\"\xff");
    uint32_t module = stacks_module(stacks, (struct module){name});
    uint32_t frame = stacks_frame(
        stacks, (struct frame){.function = stacks_function(stacks, (struct function){name, module})});
    uint32_t stack = NO_STACK;
    for (int step = 0; step < STEPS; step++) {
        int64_t now_ns = step * STEP_NS;
        uint16_t core = step % 2;
        int32_t tid = 1 + step % 3, leaving = step < 2 ? TID_IDLE : 1 + (step - 2) % 3;
        stack = stacks_push(stacks, step % 4 ? stack : NO_STACK, frame);
        facts_note_time(sink->facts, core, now_ns);
        sink_emit(sink, &(struct event){now_ns, EVENT_SWITCH, step % LEFT_DEAD, core, leaving, name,
                                        .other_tid = tid});
        sink_emit(sink,
                  &(struct event){now_ns, EVENT_SAMPLE, 0, core, tid, name, .stack = stack, .amount = 1});
    }
    return NULL;
}

static struct viewer *the_viewer(void)
{
    static struct viewer viewer;
    static struct model *model;
    static struct selection selection;
    if (model)
        return &viewer;
    if (model_build("story", tell_story, NULL, &model) ||
        selection_resolve(model, &(struct selection_request){0}, &selection))
        abort();
    viewer = (struct viewer){{{model, &selection}, {model, &selection}}, 2};
    viewer_start(&viewer);
    return &viewer;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *text = string_copy_part((const char *)data, size);
    char *target = text;
    const char *host = strsep(&target, "\n");
    if (!target || strstr(target, "png")) // that would fuzz cairo, slowly
        return 0;
    AUTO_RESPONSE struct response response = {0};
    const char *address = visit_admit("token", (struct visit){"GET", host, target}, &response);
    if (address)
        response = route(the_viewer(), address);
    if (response.status == 200 && strncmp(target, "/token/", strlen("/token/")))
        abort();
    viewer_forget(the_viewer());
    return 0;
}
