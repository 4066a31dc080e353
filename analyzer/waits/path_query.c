// The critical path's sums, and what it says of the program's parallelism.
#include "analyzer/cores/utilization.h"
#include "analyzer/waits/causes.h"
#include "analyzer/waits/path.h"
#include "analyzer/waits/queries.h"
#include "base/units.h"

enum {
    INTERVALS = 100,
};

static void add_segment(void *causes, const struct segment *segment)
{
    causes_add(causes, segment);
}

// One --thread only says where the path starts, so the parallelism is then that of its whole program.
static struct selection program_of(const struct model *model, const struct selection *selection, struct trail trail)
{
    struct selection program = {trail.range.start_ns, trail.range.end_ns,
                                allocate(model->threads.count, sizeof(bool)), model->rows};
    size_t selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    const struct thread *start = &model->threads.items[trail.thread];
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread *other = &model->threads.items[thread];
        program.threads[thread] = selected > 1      ? selection->threads[thread]
                                  : start->is_target ? other->is_target
                                                     : other->leader == start->leader;
    }
    return program;
}

static double running_threads(const struct model *model, struct selection program, struct interval during)
{
    program.start_ns = during.start_ns;
    program.end_ns = during.end_ns;
    struct core_time sum = selection_core_time(model, &program);
    int64_t recorded_ns = model_recorded_ns(model, during.start_ns, during.end_ns);
    return (double)sum.selected_ns / (double)recorded_ns;
}

static void put_interval(struct row_writer *out, struct interval during, double running)
{
    PUT(out, cell_int(during.start_ns), "start_ns", "From", COLUMN_TIME);
    PUT(out, cell_int(during.end_ns), "end_ns", "To", COLUMN_TIME);
    PUT(out, cell_real(running), "running", "Running", COLUMN_REAL, "the program's threads on a core, on average");
}

static struct table *parallelism_table(const struct model *model, const struct selection *program)
{
    struct table *table = table_new("parallelism", "Parallelism", NULL, 0);
    put_interval(HEADING_OF(table), (struct interval){0}, 0);
    for (size_t i = 0; i < INTERVALS; i++) {
        struct interval during = {column_start_ns(program->start_ns, program->end_ns, INTERVALS, i),
                                  column_start_ns(program->start_ns, program->end_ns, INTERVALS, i + 1)};
        if (during.end_ns > during.start_ns)
            put_interval(NEW_ROW_OF(table, i), during, running_threads(model, *program, during));
    }
    return table;
}

static void word_limit(struct buffer *out, const struct causes *causes)
{
    const struct model *model = causes->lookup->model;
    const struct cause_sum *most = causes->sums.items;
    if (!causes->sums.count)
        return;
    buffer_printf(out, "The largest part of the path, %.0f%%, is %s %s", 100.0 * (double)most->ns / (double)causes->total_ns,
                  thread_name(model, most->thread),
                  most->state == SEGMENT_WAITING   ? "waiting for a core"
                  : most->state == SEGMENT_UNKNOWN ? "unrecorded"
                                                   : segment_state_keys[most->state]);
    if (most->reason && strcmp(most->reason, reason_names[REASON_UNKNOWN].key) != 0)
        buffer_printf(out, " (%s)", most->reason);
    uint32_t site = most->state == SEGMENT_RUNNING ? causes_hottest_site(causes, most->thread) : NO_SITE;
    buffer_text(out, site == NO_SITE ? "" : ", most of all");
    site_add_words(out, model, site);
    buffer_text(out, ".\n");
}

struct ccviz_error *path_query(const struct model *model, const struct selection *selection, size_t most_segments,
                               struct result **result)
{
    struct trail trail;
    TRY(trail_choose(model, selection, false, &trail));
    AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(model);
    AUTO_CAUSES struct causes causes = {&lookup, most_segments};
    path_visit(&lookup.kinds, trail, add_segment, &causes);
    *result = selection_result(model, selection);
    causes_describe(&causes, trail, *result);

    AUTO_SELECTION struct selection program = program_of(model, selection, trail);
    result_add_table(*result, parallelism_table(model, &program));
    result_set(*result, "mean_parallelism", "Threads running, on average", COLUMN_REAL,
               cell_real(running_threads(model, program, trail.range)));
    double gain_percent = 100.0 * (double)causes.queued_ns / (double)MAX(causes.total_ns, 1);
    result_set(*result, "more_cores_gain_ns", NULL, COLUMN_DURATION, cell_int_if(model->has_wakes, causes.queued_ns));
    result_set(*result, "more_cores_gain_percent", NULL, COLUMN_PERCENT, cell_real(model->has_wakes ? gain_percent : NAN));
    struct buffer words = {0};
    word_limit(&words, &causes);
    if (model->has_wakes)
        buffer_printf(&words,
                      "With the same threads, more cores could save at most %s (%.1f%%): the path's waits behind other threads.",
                      format_duration(causes.queued_ns).text, gain_percent);
    (*result)->closing = buffer_steal(&words);
    return NULL;
}
