// What the commands that show a trace share.
#include "cli/traces.h"

#include "base/output.h"

#include <sys/stat.h>
#include <unistd.h>

#define READING_FLAGS                                                       \
    {"topology", "FILE", "the machine, as hwloc XML or `lscpu -p` output"}, \
    {                                                                       \
        "event", "NAME", "which sampled event, in a file that mixes them"   \
    }

const struct flag selection_flags[] = {
    {"zoom", "RANGE", "a time range: 2.0-3.5s, 200-350ms, 2s-, -500ms, mark:NAME"},
    {"absolute", NULL, "the range is on the trace's own clock"},
    {"process", "PID|GLOB", "only this process; may be repeated"},
    {"thread", "TID|GLOB", "only this thread; may be repeated"},
    {"core", "LIST", "only these logical cores: 0-3,8"},
    {"all", NULL, "every thread, not just the recorded program's"},
    READING_FLAGS,
    {0},
};

const struct flag reading_flags[] = {READING_FLAGS, {0}};

const struct flag picture_flags[] = {
    {"output", "FILE", "the picture: .svg, .png or .pdf", 'o'},
    {"dark", NULL, "draw on a dark background"},
    {0},
};

struct ccviz_error *trace_open(struct opened_trace *trace, const struct arguments *arguments,
                               const char *path)
{
    AUTO_ARRAY text_array processes = flag_texts(arguments, "process"),
                          threads = flag_texts(arguments, "thread");
    struct selection_request request = {
        .zoom = flag_text(arguments, "zoom"),
        .absolute = flag_given(arguments, "absolute"),
        .processes = {processes.items, processes.count},
        .threads = {threads.items, threads.count},
        .cores = flag_text(arguments, "core"),
        .all = flag_given(arguments, "all"),
    };
    trace->options.event = flag_text(arguments, "event");
    trace->options.topology_path = flag_text(arguments, "topology");
    trace->options.progress = trace->options.progress ?: console_progress();
    trace->path = path ?: arguments->operands.count ? arguments->operands.items[0] : "trace.dat";
    TRY(result_format_asked(arguments, &trace->format));
    TRY(selection_check(&request));
    TRY(model_open(trace->path, &trace->options, &trace->model));
    return selection_resolve(trace->model, &request, &trace->selection);
}

void trace_close(struct opened_trace *trace)
{
    selection_free(&trace->selection);
    model_release(&trace->model);
}

static bool is_same_file(const char *trace, const struct stat *output)
{
    struct stat input;
    return (strcmp(trace, "-") ? stat(trace, &input) : fstat(STDIN_FILENO, &input)) == 0 &&
           input.st_dev == output->st_dev && input.st_ino == output->st_ino;
}

struct ccviz_error *check_output_is_no_trace(const struct arguments *arguments, const char *path)
{
    struct stat output;
    if ((strcmp(path, "-") ? stat(path, &output) : fstat(STDOUT_FILENO, &output)) < 0 ||
        !S_ISREG(output.st_mode))
        return NULL;
    bool is_trace = !arguments->operands.count && is_same_file("trace.dat", &output);
    array_each (operand, &arguments->operands)
        is_trace |= is_same_file(*operand, &output);
    return is_trace ? error_new("%s is the trace itself; choose another name with -o", path) : NULL;
}

// A pipe's name, as from `-o >(cmd)`, has no ending to choose by.
struct ccviz_error *picture_format_for(const char *path, enum picture_format *format)
{
    AUTO_ERROR struct ccviz_error *error = picture_format_of(path, format);
    if (!error || strcmp(path, "-") == 0 || !output_is_stream(path))
        return STEAL(error);
    *format = PICTURE_SVG;
    return NULL;
}

struct ccviz_error *picture_path_asked(const struct arguments *arguments, const char *usual,
                                       const char **path)
{
    enum result_format format;
    TRY(result_format_asked(arguments, &format));
    *path = flag_text(arguments, "output") ?: format == FORMAT_TABLE ? usual : NULL;
    if (!*path)
        return NULL;
    TRY(picture_format_for(*path, &(enum picture_format){0}));
    return check_output_is_no_trace(arguments, *path);
}

const struct theme *picture_theme_asked(const struct arguments *arguments)
{
    return theme_get(flag_given(arguments, "dark"));
}

struct ccviz_error *picture_save(const struct canvas *canvas, const char *path)
{
    enum picture_format format;
    AUTO_BUFFER struct buffer bytes = {0};
    TRY(picture_format_for(path, &format));
    TRY(error_within(canvas_encode(canvas, format, &bytes), "cannot draw %s", path));
    TRY(output_save(path, &bytes));
    console_note("Wrote %s", path);
    return NULL;
}
