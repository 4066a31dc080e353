// ccviz export: the selection, in a form that another tool reads.
#include "views/sql/export.h"
#include "analyzer/export/excerpt.h"
#include "base/file.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/commands/export_events.h"
#include "cli/traces.h"
#include "formats/dat/write_passed.h"
#include "formats/input.h"
#include "formats/perfetto/write.h"
#include "views/exports/slices.h"
#include "views/exports/stacks.h"
#include "views/exports/summaries.h"
#include "views/profiles.h"

#include <fcntl.h>
#include <unistd.h>

#define FORMATS "xml|csv|perfetto|dat|folded|pprof|slices|sqlite"

enum target {
    TO_XML,
    TO_CSV,
    TO_PERFETTO,
    TO_DAT,
    TO_FOLDED,
    TO_PPROF,
    TO_SLICES,
    TO_SQLITE,
};

// What follows the trace's own name where there is no -o. Text with none goes to standard output.
static const char *const usual_endings[] = {
    [TO_SQLITE] = ".sqlite",  [TO_XML] = "",        [TO_CSV] = "", [TO_PERFETTO] = ".pftrace",
    [TO_DAT] = "-export.dat", [TO_PPROF] = ".pb.gz"};

struct job {
    const struct arguments *arguments;
    enum target target;
    bool chosen[SUMMARY_COUNT];
    char *path; // or the prefix of the summaries' paths
    struct input kept;
    struct opened_trace trace;
    struct profile profile;
    struct result *notes; // for its warnings
};

static void job_free(struct job *job)
{
    free(job->path);
    result_free(job->notes);
    profile_close(&job->profile);
    trace_close(&job->trace);
    input_close(&job->kept);
}

static struct ccviz_error *choose_summary(struct job *job, const char *name)
{
    AUTO_BUFFER struct buffer names = {0};
    for (size_t i = 0; i < SUMMARY_COUNT; i++) {
        AUTO_FREE char *full = string_format("%sSummary", summaries[i].name);
        if (strcasecmp(name, summaries[i].name) == 0 || strcasecmp(name, full) == 0) {
            job->chosen[i] = true;
            return NULL;
        }
        buffer_printf(&names, "%s%s", i ? ", " : "", summaries[i].name);
    }
    return error_usage("--summary: there is no '%s'; the summaries are %s", name, buffer_string(&names));
}

static struct ccviz_error *choose_summaries(struct job *job)
{
    AUTO_ARRAY text_array lists = flag_texts(job->arguments, "summary");
    bool all = !lists.count;
    array_each (list, &lists) {
        AUTO_FREE char *copy = string_copy(*list);
        for (char *rest = copy, *name; (name = strsep(&rest, ","));) {
            if (strcasecmp(name, "all") == 0)
                all = true;
            else
                TRY(choose_summary(job, name + strspn(name, " ")));
        }
    }
    for (size_t i = 0; i < SUMMARY_COUNT; i++)
        job->chosen[i] |= all;
    return NULL;
}

static char *usual_path(const struct arguments *arguments, enum target target)
{
    if (!usual_endings[target])
        return string_copy("-");
    const char *trace = arguments->operands.count ? basename(arguments->operands.items[0]) : "-";
    const char *dot = strrchr(trace, '.');
    AUTO_FREE char *stem = string_copy_part(trace, dot ? (size_t)(dot - trace) : strlen(trace));
    return string_format("%s%s", *stem && strcmp(stem, "-") != 0 ? stem : "trace", usual_endings[target]);
}

static struct ccviz_error *read_flags(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    int target = -1;
    TRY(flag_choice(arguments, "to", FORMATS, &target));
    if (target < 0)
        return error_usage("export needs --to, which takes " FORMATS);
    job->target = target;
    if (target > TO_CSV && (flag_given(arguments, "summary") || flag_given(arguments, "plain-numbers")))
        return error_usage("--summary and --plain-numbers go with --to xml or csv");
    if (target != TO_FOLDED && target != TO_PPROF && flag_given(arguments, "off-cpu"))
        return error_usage("--off-cpu goes with --to folded or pprof");
    TRY(choose_summaries(job));
    const char *asked = flag_text(arguments, "output");
    job->path = asked ? string_copy(asked) : usual_path(arguments, target);
    if (!output_is_stream(job->path))
        return NULL;
    size_t chosen = 0;
    for (size_t i = 0; i < SUMMARY_COUNT; i++)
        chosen += job->chosen[i];
    if (target <= TO_CSV && chosen > 1)
        return error_usage(
            "standard output, a pipe or a device takes just one report; choose it with --summary");
    if (target > TO_CSV && usual_endings[target] && !strcmp(job->path, "-") && isatty(STDOUT_FILENO))
        return error_usage("this format is not text; name a file with -o, or use a pipe");
    return NULL;
}

static struct ccviz_error *open_output(const struct job *job, struct output *output, const char *path)
{
    TRY(check_output_is_no_trace(job->arguments, path));
    return output_open(output, path, job->target == TO_DAT ? 0600 : 0666); // as private as a recording
}

static struct ccviz_error *commit(struct output *output)
{
    TRY(output_commit(output));
    if (strcmp(output->path, "-") != 0)
        console_note("Wrote %s", output->path);
    return NULL;
}

static struct ccviz_error *open_profile(struct job *job)
{
    const struct opened_trace *trace = &job->trace;
    TRY(profile_open(&job->profile, trace->model, &trace->selection,
                     flag_given(job->arguments, "off-cpu") ? PROFILE_OFF_CPU : PROFILE_CPU));
    result_free(job->notes);
    job->notes = profile_result(&job->profile);
    return NULL;
}

static struct ccviz_error *write_summaries(struct job *job)
{
    bool needs_samples = job->trace.model->sample_count;
    for (size_t i = 0; i < SUMMARY_COUNT; i++)
        needs_samples |= job->chosen[i] && summaries[i].needs_samples;
    if (needs_samples)
        TRY(open_profile(job));
    else
        job->profile = (struct profile){job->trace.model, &job->trace.selection};
    enum summary_style style = job->target == TO_CSV                         ? SUMMARY_CSV
                               : flag_given(job->arguments, "plain-numbers") ? SUMMARY_PLAIN_XML
                                                                             : SUMMARY_XML;
    for (size_t i = 0; i < SUMMARY_COUNT; i++) {
        if (!job->chosen[i])
            continue;
        AUTO_FREE char *path = string_format("%s_%sSummary.%s", job->path, summaries[i].name,
                                             style == SUMMARY_CSV ? "csv" : "xml");
        AUTO_OUTPUT struct output output = {0};
        TRY(open_output(job, &output, output_is_stream(job->path) ? job->path : path));
        AUTO_BUFFER struct buffer text = {0};
        summary_print(&text, &summaries[i], &job->profile, style);
        fwrite(text.bytes, 1, text.size, output.stream);
        TRY(commit(&output));
    }
    return NULL;
}

static void add_to_dat(void *writer, const struct event *event)
{
    dat_writer_add_event(writer, event);
}

static struct ccviz_error *write_seekable_dat(FILE *stream, const struct excerpt *excerpt,
                                              struct passed_events *passed)
{
    AUTO(dat_description_free) struct dat_description others = {0};
    dat_describe_passed(passed->log, &others);
    struct dat_writer *writer = dat_writer_start_made_up(stream, &excerpt->facts, &others);
    dat_writer_spill(writer);
    struct ccviz_error *error = excerpt_replay(excerpt, add_to_dat, writer);
    dat_writer_add_passed(writer, passed);
    return dat_writer_finish(writer) ? error : error ?: error_errno("cannot read back a temporary file");
}

// The writer goes back to fill in offsets, which a pipe does not allow.
static struct ccviz_error *write_dat(FILE *stream, const struct excerpt *excerpt,
                                     struct passed_events *passed)
{
    if (lseek(fileno(stream), 0, SEEK_END) == 0 && !(fcntl(fileno(stream), F_GETFL) & O_APPEND))
        return write_seekable_dat(stream, excerpt, passed);
    FILE *whole = fdopen(temporary_file_open(), "w+");
    struct ccviz_error *error = whole ? write_seekable_dat(whole, excerpt, passed) : NULL;
    char piece[BUFSIZ];
    bool rewound = whole && fseeko(whole, 0, SEEK_SET) == 0;
    for (size_t size; !error && rewound && !ferror(whole) && (size = fread(piece, 1, sizeof piece, whole));)
        fwrite(piece, 1, size, stream);
    if (!error && (!rewound || ferror(whole)))
        error =
            error_errno("it needs a temporary file in %s (TMPDIR names another place)", temporary_folder());
    if (whole)
        fclose(whole);
    return error;
}

static void add_to_perfetto(void *writer, const struct event *event)
{
    perfetto_writer_add(writer, event);
}

static struct ccviz_error *write_perfetto(FILE *stream, const struct excerpt *excerpt)
{
    struct perfetto_writer *writer = perfetto_writer_start(stream, &excerpt->facts);
    struct ccviz_error *error = excerpt_replay(excerpt, add_to_perfetto, writer);
    perfetto_writer_finish(writer);
    return error;
}

static struct ccviz_error *write_events(struct job *job, FILE *stream)
{
    const struct opened_trace *trace = &job->trace;
    AUTO_EXCERPT struct excerpt excerpt = {0};
    TRY(excerpt_read(&excerpt, trace->path, &trace->options, trace->model, &trace->selection,
                     job->target == TO_DAT ? OTHERS_MERGED : OTHERS_IDLE));
    if (trace->model->switch_count && !excerpt.switch_count)
        result_warn(job->notes, "the selection has no context switch in it; widen it");
    AUTO(exported_events_close) struct exported_events others;
    exported_events_open(&others, trace->model, &trace->selection);
    if (job->target == TO_DAT) {
        keep_architecture(&excerpt.facts, others.passed.log);
        TRY(write_dat(stream, &excerpt, &others.passed));
        warn_of_dropped(&others, job->notes);
        return NULL;
    }
    TRY(write_perfetto(stream, &excerpt));
    perfetto_write_passed(stream, &others.passed);
    warn_of_dropped(&others, job->notes);
    if (trace->model->sample_count)
        result_warn(job->notes, "`--to perfetto` drops the trace's samples; dat and pprof keep them");
    if (trace->selection.by_thread || trace->model->facts.targets_only)
        result_warn(job->notes, "Perfetto will show the time of other threads as idle");
    return NULL;
}

static struct ccviz_error *write_file(struct job *job)
{
    const struct opened_trace *trace = &job->trace;
    if (job->target == TO_FOLDED || job->target == TO_PPROF)
        TRY(open_profile(job));
    else if (job->target != TO_DAT && job->target != TO_SQLITE)
        TRY(model_require_switches(trace->model));
    AUTO_OUTPUT struct output output = {0};
    TRY(open_output(job, &output, job->path));
    if (job->target == TO_SLICES)
        export_slices(output.stream, trace->model, &trace->selection);
    else if (job->target == TO_SQLITE)
        TRY(export_sqlite(output.stream, trace->model, &trace->selection, job->notes));
    else if (job->target == TO_FOLDED)
        export_folded(output.stream, &job->profile, job->notes);
    else if (job->target == TO_PPROF)
        export_pprof(output.stream, &job->profile, job->notes);
    else
        TRY(write_events(job, output.stream));
    return commit(&output);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    AUTO(job_free) struct job job = {arguments};
    TRY(read_flags(&job));
    struct opened_trace *trace = &job.trace;
    if (job.target == TO_DAT || job.target == TO_PERFETTO)
        trace->options.kept = &job.kept;
    TRY(trace_open(trace, arguments, NULL));
    job.notes = selection_result(trace->model, &trace->selection);
    TRY(job.target <= TO_CSV ? write_summaries(&job) : write_file(&job));
    if (job.target != TO_DAT && job.target != TO_PERFETTO && job.target != TO_SQLITE)
        warn_of_events_left_out(trace->model, flag_text(arguments, "to"), job.notes);
    array_each (warning, &job.notes->warnings)
        console_warning("%s", *warning);
    return NULL;
}

static const struct flag flags[] = {
    {"to", FORMATS, "the format"},
    {"output", "FILE", "where to write; for xml and csv, the PREFIX; - is standard output", 'o'},
    {"summary", "NAME,…",
     "CallerCallee, CallTree, Function, Header, IP, Line, Marks, Module, Process, "
     "ProcessThread or Thread; all unless given"},
    {"plain-numbers", NULL, "no thousands separators in XML"},
    OFF_CPU_FLAG,
    {0},
};

const struct command export_command = {
    .name = "export",
    .usage = "[TRACE] --to FORMAT [-o FILE] [OPTIONS]",
    .summary = "write the selection for another tool",
    .details = "Writes the selection as:\n"
               "xml, csv: Visual Studio's reports, PREFIX_CallTreeSummary.xml and so on\n"
               "perfetto: a trace for Perfetto's UI, with per-core scheduling tracks\n"
               "dat: a smaller trace.dat, for ccviz, trace-cmd and KernelShark\n"
               "folded, pprof: the stacks, for flame graph tools and pprof\n"
               "slices: CSV, a row for each stay of a thread on a core\n"
               "sqlite: a database with the tables of `ccviz sql`",
    .flags = {flags, selection_flags},
    .examples = {"ccviz export trace.dat --to perfetto --zoom 2.0-3.5s",
                 "ccviz export trace.dat --to xml --summary CallTree,Function -o report"},
    .most_operands = 1,
    .run = run,
};
