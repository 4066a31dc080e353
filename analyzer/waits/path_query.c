// The critical path's sums, and what it says of the program's parallelism.
#include "analyzer/cores/occupancy.h"
#include "analyzer/model/tally.h"
#include "analyzer/profile/profile.h"
#include "analyzer/threads/block_scan.h"
#include "analyzer/waits/causes.h"
#include "analyzer/waits/path.h"
#include "analyzer/waits/queries.h"
#include "base/units.h"

enum {
    LEAST_TELLING_EXCESS_PERCENT = 5
};

static void add_segment(void *causes, const struct segment *segment)
{
    causes_add(causes, segment);
}

// One --thread only says where the path starts, so the parallelism is then that of its whole program.
static struct selection program_of(const struct model *model, const struct selection *selection,
                                   struct trail trail)
{
    struct selection program = {trail.range.start_ns, trail.range.end_ns,
                                allocate(model->threads.count, sizeof(bool)), model->rows};
    size_t selected = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        selected += selection->threads[thread];
    const struct thread *start = &model->threads.items[trail.thread];
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++) {
        const struct thread *other = &model->threads.items[thread];
        program.threads[thread] = selected > 1       ? selection->threads[thread]
                                  : start->is_target ? other->is_target
                                                     : other->leader == start->leader;
    }
    return program;
}

static double mean_parallelism(const struct model *model, const struct selection *program)
{
    AUTO_FREE struct tally *tallies = tally_threads(model, program);
    double run_ns = 0;
    for (uint32_t thread = FIRST_THREAD; thread < model->threads.count; thread++)
        run_ns += program->threads[thread] ? (double)tallies[thread].run_ns : 0;
    return run_ns / (double)model_recorded_ns(model, program->start_ns, program->end_ns);
}

static void put_interval(struct row_writer *out, struct interval during, double utilization, unsigned cores)
{
    PUT(out, cell_int(during.start_ns), "start_ns", "From", COLUMN_TIME);
    PUT(out, cell_int(during.end_ns), "end_ns", "To", COLUMN_TIME);
    PUT(out, cell_real(utilization * cores), "running", "Running", COLUMN_REAL,
        "the program's threads on a core, on average");
    PUT(out, cell_real(100 * utilization), "utilization_percent", "CPU Utilization", COLUMN_PERCENT);
}

static struct table *parallelism_table(const struct model *model, const struct selection *program,
                                       size_t intervals)
{
    struct table *table = table_new("parallelism", "Parallelism", NULL, 0);
    table->never_trimmed = true;
    put_interval(HEADING_OF(table), (struct interval){0}, 0, 0);
    intervals = MIN(intervals, (uint64_t)(program->end_ns - program->start_ns));
    AUTO_OCCUPANCY struct occupancy occupancy = {0};
    if (intervals)
        occupancy_query(model, program, intervals, &occupancy);
    for (size_t i = 0; i < intervals; i++) {
        struct interval during = {column_start_ns(program->start_ns, program->end_ns, intervals, i),
                                  column_start_ns(program->start_ns, program->end_ns, intervals, i + 1)};
        put_interval(NEW_ROW_OF(table, i), during, occupancy.utilization[i], core_set_count(&program->cores));
    }
    return table;
}

// Sets each function's share of all the program's CPU time beside its share of the path. The one that gains
// most on the path is what a plain profile hides, so it is highlighted and named.
static void contrast_with_cpu(struct buffer *words, struct table *functions, const struct wait_lookup *lookup,
                              const struct selection *program)
{
    AUTO_PROFILE struct profile profile = {0};
    AUTO_ERROR struct ccviz_error *error = profile_open(&profile, lookup->model, program, PROFILE_CPU);
    if (error)
        return;
    size_t on_path = table_find_column(functions, "path_percent"), on_cpu = on_path + 2;
    table_insert_column(functions, on_cpu,
                        &(struct column){"cpu_percent", "Of All CPU", COLUMN_PERCENT,
                                         "its total share of the program's samples, on the path or not"});
    struct row *hidden = NULL;
    double most_excess = LEAST_TELLING_EXCESS_PERCENT;
    array_each (row, &functions->rows) {
        // A library's row has only the samples with none of the user's code, so its total is not comparable.
        if (!lookup->mine[row->id])
            continue;
        double percent = profile_percent(&profile, profile.functions[row->id].total);
        double excess = table_get(functions, row, on_path).real - percent;
        table_set(functions, row, on_cpu, cell_real(percent));
        if (excess >= most_excess) {
            most_excess = excess;
            hidden = row;
        }
    }
    if (!hidden)
        return;
    hidden->highlighted = true;
    buffer_printf(words, "%s takes %.0f%% of the path, though only %.0f%% of the CPU time.\n",
                  table_get(functions, hidden, 0).text, table_get(functions, hidden, on_path).real,
                  table_get(functions, hidden, on_cpu).real);
}

static void word_limit(struct buffer *out, const struct causes *causes)
{
    const struct model *model = causes->lookup->model;
    const struct cause_sum *most = causes->sums.items;
    if (!causes->sums.count)
        return;
    buffer_printf(out, "The largest part of the path, %.0f%%, is %s %s",
                  100.0 * (double)most->ns / (double)causes->total_ns, thread_name(model, most->thread),
                  most->state == SEGMENT_WAITING   ? "waiting for a core"
                  : most->state == SEGMENT_UNKNOWN ? "unrecorded"
                                                   : segment_state_keys[most->state]);
    if (most->reason && strcmp(most->reason, reason_names[REASON_UNKNOWN].key) != 0)
        buffer_printf(out, " (%s)", most->reason);
    uint32_t site = most->state == SEGMENT_RUNNING ? causes_hottest_site(causes, most->thread) : NO_SITE;
    buffer_text(out, site == NO_SITE ? "" : ", chiefly");
    site_add_words(out, model, site);
    buffer_text(out, ".\n");
}

struct ccviz_error *path_query(const struct model *model, const struct selection *selection,
                               struct segment_limits listed, size_t intervals, struct result **result)
{
    struct trail trail;
    TRY(trail_choose(model, selection, false, &trail));
    AUTO_WAIT_LOOKUP struct wait_lookup lookup = wait_lookup_new(model);
    AUTO_CAUSES struct causes causes = {&lookup, listed.most};
    path_visit(&lookup.kinds, trail, add_segment, &causes);
    *result = selection_result(model, selection);
    causes_describe(&causes, trail, listed.most_rows, *result);

    AUTO_SELECTION struct selection program = program_of(model, selection, trail);
    result_add_table(*result, parallelism_table(model, &program, intervals));
    result_set(*result, "mean_parallelism", "Threads running, on average", COLUMN_REAL,
               cell_real(mean_parallelism(model, &program)));
    double gain_percent = 100.0 * (double)causes.queued_ns / (double)MAX(causes.total_ns, 1);
    result_set(*result, "more_cores_gain_ns", NULL, COLUMN_DURATION,
               cell_int_if(model->has_wakes, causes.queued_ns));
    result_set(*result, "more_cores_gain_percent", NULL, COLUMN_PERCENT,
               cell_real(model->has_wakes ? gain_percent : NAN));
    if (!selection_is_program(model, selection) && !selection->span.nth)
        result_warn(*result,
                    "the whole machine is selected, so the path starts from %s, which happened to run last; "
                    "choose a program with --process or --thread",
                    thread_name(model, trail.thread));
    struct buffer words = {0};
    word_limit(&words, &causes);
    if (result_table(*result, "functions"))
        contrast_with_cpu(&words, result_table(*result, "functions"), &lookup, &program);
    if (model->has_wakes)
        buffer_printf(&words,
                      "With the same threads, more cores could save at most %s (%.1f%%): the path's waits "
                      "behind other threads.",
                      format_duration(causes.queued_ns).text, gain_percent);
    result_set(*result, "explanation", NULL, COLUMN_TEXT, cell_text(words.bytes));
    (*result)->closing = buffer_steal(&words);
    return NULL;
}
