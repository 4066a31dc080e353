// Resolves a request against a trace.
#include "viewer/server/scope.h"

#include "analyzer/model/lifecycle.h"
#include "analyzer/profile/names.h"

struct ccviz_error *scope_open(struct scope *scope, struct viewer *viewer, const struct request *request)
{
    if ((size_t)request->trace >= viewer->trace_count)
        return error_usage("there is no second trace");
    const struct model *model = viewer->traces[request->trace].model;
    const struct selection *given = viewer->traces[request->trace].selection;
    *scope = (struct scope){viewer,
                            request,
                            model,
                            &viewer->palettes[request->dark][request->trace],
                            {given->start_ns, given->end_ns},
                            *given};
    struct selection *selection = &scope->selection;
    if (request->start != NOT_GIVEN && !model->facts.sampling.untimed) {
        scope->axis = (struct interval){request->start, request->end};
        selection->start_ns = MIN(request->start, model->end_ns + 1);
        selection->end_ns = MIN(request->end, model->end_ns + 1);
    }
    if (selection->start_ns != given->start_ns || selection->end_ns != given->end_ns)
        selection->span = (struct zoomed_span){0};
    // A picked thread need not be among the command line's: a click on a grey neighbour shows that one.
    bool has_picks = request->threads.count;
    selection->by_thread |= has_picks;
    selection->threads = allocate(model->threads.count, sizeof *selection->threads);
    for (uint32_t thread = 0; thread < model->threads.count; thread++) {
        bool is_named =
            thread >= FIRST_THREAD && id_list_has(has_picks ? &request->threads : &request->also, thread);
        selection->threads[thread] = is_named || (!has_picks && given->threads[thread]);
    }
    return NULL;
}

void scope_close(struct scope *scope)
{
    selection_free(&scope->selection);
}

struct ccviz_error *scope_thread(const struct scope *scope, uint32_t *thread)
{
    int64_t asked = scope->request->thread;
    *thread = asked;
    bool exists = asked >= FIRST_THREAD && (size_t)asked < scope->model->threads.count;
    return exists ? NULL : error_usage("%s has no such thread", scope->model->name);
}

struct ccviz_error *scope_function(const struct scope *scope, uint32_t *function)
{
    int64_t asked = scope->request->function;
    *function = asked;
    bool exists = asked != NOT_GIVEN && asked < function_count(scope->model);
    return exists ? NULL : error_usage("%s has no such function", scope->model->name);
}

struct ccviz_error *scope_require_time(const struct scope *scope)
{
    if (scope->selection.start_ns < scope->selection.end_ns)
        return NULL;
    return error_new("this range lies beyond the end of %s; zoom out", scope->model->name);
}

struct ccviz_error *scope_pair_open(struct scope_pair *pair, const struct scope *scope)
{
    for (int side = 0; side < 2; side++) {
        pair->requests[side] = *scope->request;
        pair->requests[side].trace = side;
        pair->requests[side].threads.count = 0;
        TRY(scope_open(&pair->sides[side], scope->viewer, &pair->requests[side]));
        TRY(model_require_switches(pair->sides[side].model));
        TRY(scope_require_time(&pair->sides[side]));
    }
    return NULL;
}

void scope_pair_close(struct scope_pair *pair)
{
    scope_close(&pair->sides[0]);
    scope_close(&pair->sides[1]);
}
