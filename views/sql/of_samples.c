// The relations over the profile: samples, and the frames of their stacks.
#include "analyzer/profile/names.h"
#include "views/sql/relation.h"

static struct ccviz_error *start_samples(struct relation_scan *scan)
{
    scan->samples = samples_in(scan->model, scan->range);
    return NULL;
}

static bool next_sample(struct relation_scan *scan)
{
    for (const struct sample *sample; (scan->row = sample = row_next(&scan->samples));)
        if (scan_keeps_thread(scan, sample->thread) && scan_keeps_core(scan, sample->core))
            return true;
    return false;
}

static void put_sample(struct column_sink *sink, struct relation_scan *scan)
{
    const struct model *model = scan->model;
    const struct sample *sample = scan->row;
    SQL_COLUMN(sink, cell_int_if(!model->facts.sampling.untimed, sample->time_ns), "time_ns", NULL,
               COLUMN_TIME, "null where the trace has no times");
    SQL_COLUMN(sink, cell_thread_id(model, sample->thread), "thread", NULL, COLUMN_ID, THREAD_HELP);
    SQL_COLUMN(sink, cell_core(sample->core), "core", NULL, COLUMN_ID, "the logical core");
    SQL_COLUMN(sink, cell_int(sample_weight(model, sample).samples), "count", NULL, COLUMN_COUNT,
               "the samples that the row stands for: 1, but in folded stacks");
    SQL_COLUMN(sink, cell_int_if(sample->stack != NO_STACK, sample->stack), "stack", NULL, COLUMN_ID,
               "frames.stack");
    SQL_COLUMN(sink, cell_text(function_describe(model, innermost_function(model, sample->stack)).name),
               "function", NULL, COLUMN_TEXT, "the innermost");
}

static bool next_frame(struct relation_scan *scan)
{
    const struct stacks *stacks = &scan->model->facts.stacks;
    const struct stack *stack = scan->row;
    if (stack && stack->caller != NO_STACK) {
        scan->row = &stacks->stacks.items[stack->caller];
        scan->depth++;
        return true;
    }
    if (!scan_next_index(scan, scan->keys[0], 0, stacks->stacks.count))
        return false;
    scan->row = &stacks->stacks.items[scan->index];
    scan->depth = 0;
    return true;
}

static void put_frame(struct column_sink *sink, struct relation_scan *scan)
{
    const struct model *model = scan->model;
    const struct stack *stack = scan->row;
    const struct frame *frame = stack ? &model->facts.stacks.frames.items[stack->frame] : &(struct frame){0};
    SQL_COLUMN(sink, cell_int(scan->index), "stack", NULL, COLUMN_ID, "samples.stack");
    SQL_COLUMN(sink, cell_int(scan->depth), "depth", NULL, COLUMN_ID,
               "0 for the innermost frame, 1 for its caller");
    SQL_COLUMN(sink, cell_text(function_describe(model, frame->function).name), "function", NULL, COLUMN_TEXT,
               "its name");
    SQL_COLUMN(sink, cell_text(function_describe(model, frame->function).module), "module", NULL, COLUMN_TEXT,
               "the program, library or kernel");
    SQL_COLUMN(sink, cell_text(frame->file ? model_text(model, frame->file) : NULL), "file", NULL,
               COLUMN_TEXT, "of the line being run");
    SQL_COLUMN(sink, cell_int_if(frame->line, frame->line), "line", NULL, COLUMN_ID, "the line being run");
}

void add_sample_relations(relation_list *relations, const struct model *model)
{
    // clang-format off
    const struct relation all[] = {
        {"samples", "CPU samples",
         {"time_ns"}, {0}, (double)model->sample_count, start_samples, next_sample, put_sample},
        {"frames", "the frames of each stack",
         {0}, {"stack"}, 10 * (double)model->facts.stacks.stacks.count, NULL, next_frame, put_frame},
    };
    // clang-format on
    memcpy(array_extend(relations, COUNT_OF(all)), all, sizeof all);
}
