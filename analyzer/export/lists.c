// Plain lists of a selection's processes, threads, marks and facts.
#include "analyzer/export/lists.h"

#include "analyzer/model/cursors.h"
#include "analyzer/model/tally.h"
#include "analyzer/profile/columns.h"
#include "base/units.h"

struct life {
    uint32_t process, thread; // a process's own life has it for both
    int64_t begin_ns, end_ns;
    struct weight weight;
};

typedef ARRAY(struct life) life_array;

static int by_process(const void *left, const void *right)
{
    const struct life *a = left, *b = right;
    return COMPARE(a->process, b->process) ?: COMPARE(a->thread, b->thread);
}

static life_array lives_of_threads(const struct profile *profile)
{
    const struct model *model = profile->model;
    const struct selection *selection = profile->selection;
    AUTO_FREE uint32_t *processes = processes_of_threads(model);
    AUTO_FREE struct weight *weights = allocate(model->threads.count, sizeof *weights);
    AUTO_FREE struct tally *tallies = tally_threads(model, selection);
    array_each (each, &profile->stacks)
        weight_add(&weights[each->thread], each->weight);
    life_array lives = {0};
    for (uint32_t i = 0; i < model->threads.count; i++) {
        const struct thread *thread = &model->threads.items[i];
        if (weights[i].samples || (i >= FIRST_THREAD && selection->threads[i] && tally_ran(&tallies[i])))
            array_push(&lives, {processes[i], i, MAX(thread->born_ns, selection->start_ns),
                                MIN(thread->died_ns, MIN(selection->end_ns, model->end_ns)), weights[i]});
    }
    array_sort(&lives, by_process);
    return lives;
}

static struct cell id_cell(int32_t id)
{
    return cell_int_if(id >= 0, id);
}

static void put_life(struct row_writer *out, const struct profile *profile, const struct life *life,
                     bool of_process)
{
    const struct model *model = profile->model;
    bool is_timed = !model->facts.sampling.untimed;
    PUT(out, cell_int(life->thread), "unique_id", "Unique ID", COLUMN_ID);
    PUT(out, id_cell(of_process ? thread_pid(model, life->process) : model->threads.items[life->thread].tid),
        "id", "ID", COLUMN_ID);
    PUT(out, cell_text(profile_process_name(model, life->thread)), "name", "Name", COLUMN_TEXT);
    PUT(out, cell_int_if(is_timed, life->begin_ns), "begin_ns", "Begin", COLUMN_TIME);
    PUT(out, cell_int_if(is_timed, life->end_ns), "end_ns", "End", COLUMN_TIME);
    PUT(out, cell_int(life->process), "process_unique_id", "Process Unique ID", COLUMN_ID);
    PUT(out, id_cell(thread_pid(model, life->process)), "pid", "Process ID", COLUMN_ID);
    PUT(out, cell_text(profile_process_name(model, life->process)), "process", "Process Name", COLUMN_TEXT);
    put_costs(out, profile, life ? (struct cost){life->weight, life->weight} : (struct cost){0});
}

static struct table *lives_table(const struct profile *profile, const life_array *lives, bool of_processes)
{
    struct table *table = table_new("lives", NULL, NULL, 0);
    put_life(HEADING_OF(table), profile, NULL, of_processes);
    array_each (life, lives)
        put_life(NEW_ROW_OF(table, 0), profile, life, of_processes);
    return table;
}

struct table *list_threads(const struct profile *profile)
{
    AUTO_ARRAY life_array threads = lives_of_threads(profile);
    return lives_table(profile, &threads, false);
}

struct table *list_processes(const struct profile *profile)
{
    AUTO_ARRAY life_array threads = lives_of_threads(profile), processes = {0};
    array_each (thread, &threads) {
        if (!processes.count || array_last(&processes)->process != thread->process)
            array_push(&processes, {thread->process, thread->process, thread->begin_ns, thread->end_ns});
        struct life *process = array_last(&processes);
        process->begin_ns = MIN(process->begin_ns, thread->begin_ns);
        process->end_ns = MAX(process->end_ns, thread->end_ns);
        weight_add(&process->weight, thread->weight);
    }
    return lives_table(profile, &processes, true);
}

struct table *list_marks(const struct profile *profile)
{
    static const struct column columns[] = {
        {"id", "Mark ID", COLUMN_ID},   {"name", "Name", COLUMN_TEXT},   {"begin_ns", "Begin", COLUMN_TIME},
        {"end_ns", "End", COLUMN_TIME}, {"tid", "Thread ID", COLUMN_ID},
    };
    const struct model *model = profile->model;
    const struct selection *selection = profile->selection;
    struct table *table = table_new("marks", NULL, columns, COUNT_OF(columns));
    int64_t number = 0;
    each_row (mark, marks_in(model, (struct interval){0, selection->end_ns})) {
        number++;
        int32_t tid = model->threads.items[mark->thread].tid;
        if (mark->end_ns >= selection->start_ns && selection->threads[mark->thread])
            table_add(table, cell_int(number), cell_text(model_text(model, mark->name)),
                      cell_int(mark->start_ns), cell_int(mark->end_ns), cell_int_if(tid >= 0, tid));
    }
    return table;
}

static void add_fact(struct table *table, const char *name, const char *value)
{
    if (*value)
        table_add(table, cell_text(name), cell_text(value));
}

struct table *list_facts(const struct profile *profile)
{
    static const struct column columns[] = {{"name", "Name", COLUMN_TEXT}, {"value", "Value", COLUMN_TEXT}};
    const struct model *model = profile->model;
    const struct selection *selection = profile->selection;
    struct table *table = table_new("facts", NULL, columns, COUNT_OF(columns));
    AUTO_FREE char *cores = core_set_format(&selection->cores);
    AUTO_FREE char *samples = string_format("%lld", (long long)profile->total.samples);
    add_fact(table, "Profiler", "ccviz " CCVIZ_VERSION);
    add_fact(table, "Trace", model->name);
    add_fact(table, "Format", model_text(model, model->facts.format));
    AUTO_FREE char *command = facts_command(&model->facts);
    add_fact(table, "Command Line", command);
    add_fact(table, "Kernel", model_text(model, model->facts.kernel));
    add_fact(table, "Cores", cores);
    if (!model->facts.sampling.untimed) {
        add_fact(table, "Range Start", format_seconds(selection->start_ns).text);
        add_fact(table, "Range End", format_seconds(selection->end_ns).text);
    }
    add_fact(table, "Sampled Event", model_text(model, model->facts.sampling.event));
    add_fact(table, "Total Samples", samples);
    AUTO_RESULT struct result *result = profile_result(profile);
    array_each (warning, &result->warnings)
        add_fact(table, "Warning", *warning);
    return table;
}
