// Resolves a request against a trace.
#include "viewer/server/question.h"

#include "analyzer/model/load.h"
#include "analyzer/profile/names.h"

struct ccviz_error *question_open(struct question *question, struct viewer *viewer,
                                  const struct request *request)
{
    if ((size_t)request->trace >= viewer->trace_count)
        return error_usage("there is no second trace");
    const struct model *model = viewer->traces[request->trace].model;
    const struct selection *given = viewer->traces[request->trace].selection;
    *question = (struct question){viewer,
                                  request,
                                  model,
                                  &viewer->palettes[request->dark][request->trace],
                                  {given->start_ns, given->end_ns},
                                  *given};
    struct selection *selection = &question->selection;
    if (request->start != NOT_GIVEN && !model->facts.sampling.untimed) {
        question->axis = (struct interval){request->start, request->end};
        selection->start_ns = MIN(request->start, model->end_ns + 1);
        selection->end_ns = MIN(request->end, model->end_ns + 1);
    }
    // A picked thread need not be among the command line's: a click on a grey neighbour shows that one.
    bool has_picks = request->threads.count;
    selection->by_thread |= has_picks;
    selection->threads = allocate(model->threads.count, sizeof *selection->threads);
    for (uint32_t thread = 0; thread < model->threads.count; thread++)
        selection->threads[thread] = has_picks
                                         ? thread >= FIRST_THREAD && id_list_has(&request->threads, thread)
                                         : given->threads[thread];
    return NULL;
}

void question_close(struct question *question)
{
    selection_free(&question->selection);
}

struct ccviz_error *question_thread(const struct question *question, uint32_t *thread)
{
    int64_t asked = question->request->thread;
    *thread = asked;
    bool exists = asked >= FIRST_THREAD && (size_t)asked < question->model->threads.count;
    return exists ? NULL : error_usage("%s has no such thread", question->model->name);
}

struct ccviz_error *question_function(const struct question *question, uint32_t *function)
{
    int64_t asked = question->request->function;
    *function = asked;
    bool exists = asked != NOT_GIVEN && asked < function_count(question->model);
    return exists ? NULL : error_usage("%s has no such function", question->model->name);
}

struct ccviz_error *question_require_time(const struct question *question)
{
    if (question->selection.start_ns < question->selection.end_ns)
        return NULL;
    return error_new("this range lies beyond the end of %s; zoom out", question->model->name);
}

double question_column(const struct question *question, int64_t time_ns)
{
    struct interval axis = question->axis;
    int64_t from_start_ns = time_ns - axis.start_ns;
    return (double)from_start_ns / (double)(axis.end_ns - axis.start_ns) * (double)question->request->columns;
}

struct ccviz_error *question_pair_open(struct question_pair *pair, const struct question *question)
{
    for (int side = 0; side < 2; side++) {
        pair->requests[side] = *question->request;
        pair->requests[side].trace = side;
        pair->requests[side].threads.count = 0;
        TRY(question_open(&pair->sides[side], question->viewer, &pair->requests[side]));
        TRY(model_require_switches(pair->sides[side].model));
        TRY(question_require_time(&pair->sides[side]));
    }
    return NULL;
}

void question_pair_close(struct question_pair *pair)
{
    question_close(&pair->sides[0]);
    question_close(&pair->sides[1]);
}
