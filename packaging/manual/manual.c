// What the manual says: the commands' own tables, and what holds for them all.
#include "packaging/manual/manual.h"

#include "cli/help.h"

struct definition {
    const char *term, *meaning;
};

static const struct definition statuses[] = {
    {"0", "success"},
    {"1", "failure"},
    {"2", "wrong usage"},
    {"3", "a `--fail-if` condition was met"},
    {"125", "`record -- CMD` or `run` itself failed; otherwise they exit with CMD's status"},
    {"126, 127", "CMD could not be run, or was not found"},
};

static const struct definition variables[] = {
    {"NO_COLOR", "if not empty, no colour on the terminal"},
    {"CCVIZ_JOBS", "how many threads do the work; one for each allowed core unless set"},
    {"CCVIZ_CACHE",
     "`off` keeps no index of a large trace; a number is the MiB that they may take, 8192 unless set"},
    {"XDG_CACHE_HOME", "its folder `ccviz` holds those indexes; `~/.cache` unless set"},
    {"CCVIZ_MEMORY", "the MiB of a trace's slices and wake-ups that stay in memory; 208 unless set"},
    {"TMPDIR",
     "where a large piped or compressed input, or an index that is not kept, is held; `/var/tmp` unless set"},
    {"DEBUGINFOD_URLS", "servers to ask for debug information; none is asked unless set"},
    {"PERF_BUILDID_DIR", "perf's cache of binaries; `~/.debug` unless set"},
    {"BROWSER", "what `view` opens its address with"},
};

// Flags that at least this many commands take are described once.
enum {
    SHARED_BY = 4
};

struct writer {
    struct buffer *out;
    const struct markup *markup;
};

static bool takes_group(const struct command *command, const struct flag *group)
{
    for (size_t i = 0; i < COUNT_OF(command->flags); i++)
        if (command->flags[i] == group)
            return true;
    return false;
}

static bool is_shared(const struct flag *group)
{
    size_t takers = 0;
    for (size_t i = 0; command_at(i); i++)
        takers += takes_group(command_at(i), group);
    return takers >= SHARED_BY;
}

static void write_flags(struct writer writer, const struct flag *group)
{
    for (const struct flag *flag = group; flag->name; flag++) {
        AUTO_FREE char *synopsis = flag_synopsis(flag);
        writer.markup->item(writer.out, synopsis, flag->help);
    }
}

static void write_options(struct writer writer, const struct command *command)
{
    AUTO_BUFFER struct buffer shared = {0};
    bool has_own = false;
    for (size_t i = 0; i < COUNT_OF(command->flags) && command->flags[i]; i++) {
        if (is_shared(command->flags[i])) {
            for (const struct flag *flag = command->flags[i]; flag->name; flag++)
                buffer_printf(&shared, "%s`--%s`", shared.size ? ", " : "Shared options: ", flag->name);
            continue;
        }
        if (!has_own)
            writer.markup->list(writer.out, "option", "effect");
        has_own = true;
        write_flags(writer, command->flags[i]);
    }
    if (shared.size) {
        buffer_text(&shared, ".");
        writer.markup->paragraph(writer.out, shared.bytes);
    }
}

static void write_command(struct writer writer, const struct command *command)
{
    AUTO_FREE char *usage = string_format("ccviz %s %s", command->name, command->usage);
    AUTO_FREE char *details = string_copy(command->details ?: command->summary);
    writer.markup->heading(writer.out, 2, command->name);
    writer.markup->code(writer.out, &(const char *){usage}, 1);
    for (char *rest = details; rest;)
        writer.markup->paragraph(writer.out, strsep(&rest, "\n"));
    write_options(writer, command);
    size_t examples = 0;
    while (examples < COUNT_OF(command->examples) && command->examples[examples])
        examples++;
    writer.markup->paragraph(writer.out, "Examples:");
    writer.markup->code(writer.out, command->examples, examples);
}

static bool is_first_taker(size_t index, const struct flag *group)
{
    while (index--)
        if (takes_group(command_at(index), group))
            return false;
    return true;
}

static void write_shared_options(struct writer writer)
{
    writer.markup->heading(writer.out, 1, "Shared options");
    writer.markup->list(writer.out, "option", "effect");
    writer.markup->item(writer.out, "-h, --help", "a command's options and examples");
    const struct command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        for (size_t group = 0; group < COUNT_OF(command->flags) && command->flags[group]; group++)
            if (is_shared(command->flags[group]) && is_first_taker(i, command->flags[group]))
                write_flags(writer, command->flags[group]);
}

static void write_definitions(struct writer writer, const char *heading, const char *terms,
                              const struct definition *definitions, size_t count)
{
    writer.markup->heading(writer.out, 1, heading);
    writer.markup->list(writer.out, terms, "meaning");
    for (size_t i = 0; i < count; i++)
        writer.markup->item(writer.out, definitions[i].term, definitions[i].meaning);
}

static void write_overview(struct writer writer)
{
    static const char *const usages[] = {"ccviz COMMAND [OPTIONS]", "ccviz COMMAND --help",
                                         "ccviz --version"};
    writer.markup->heading(writer.out, 1, "Synopsis");
    writer.markup->code(writer.out, usages, COUNT_OF(usages));
    writer.markup->list(writer.out, "command", "purpose");
    for (size_t i = 0; command_at(i); i++)
        writer.markup->item(writer.out, command_at(i)->name, command_at(i)->summary);
    writer.markup->heading(writer.out, 1, "Description");
    writer.markup->paragraph(
        writer.out,
        build_only_records()
            ? "This build only records. The full one shows its traces, on any machine."
            : "TRACE is a file of any format that ccviz reads, told apart by its content. It is `trace.dat` "
              "unless given, and `-` is standard input. Times count from the trace's first event.");
    writer.markup->paragraph(
        writer.out,
        "Results go to standard output; notes, warnings and progress go to standard error. CSV and "
        "JSON hold every row unless `--top` is given. No output depends on the locale. An option's "
        "value follows a space or `=`.");
}

void manual_write(struct buffer *out, const struct markup *markup)
{
    struct writer writer = {out, markup};
    markup->title(out);
    write_overview(writer);
    write_shared_options(writer);
    markup->heading(out, 1, "Commands");
    for (size_t i = 0; command_at(i); i++)
        write_command(writer, command_at(i));
    write_definitions(writer, "Exit status", "status", statuses, COUNT_OF(statuses));
    write_definitions(writer, "Environment", "variable", variables, COUNT_OF(variables));
}
