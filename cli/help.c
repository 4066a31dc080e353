// Help, made from the commands' own tables.
#include "cli/help.h"

#include "base/text.h"
#include "render/terminal/print.h"

enum {
    FEWEST_COLUMNS = 60,
    MOST_COLUMNS = 100,
    MOST_ALIGNED_COLUMNS = 32, // a longer flag sticks out, rather than push all the others' help aside
};

void help_overview(struct buffer *out)
{
    buffer_text(out, "ccviz " HELP_PURPOSE ".\n");
    if (build_only_records())
        buffer_text(out, "This build only records: the full one shows its traces, on any machine.\n");
    buffer_text(out, "Usage: ccviz COMMAND [OPTIONS]\n\n");
    const struct command *command;
    for (size_t i = 0; (command = command_at(i)); i++)
        buffer_printf(out, "  %-11s %s\n", command->name, command->summary);
    buffer_text(out, "\n`ccviz COMMAND --help` tells more; `ccviz --version` gives the version.\n"
                     "Examples:\n"
                     "  sudo ccviz record -- ./server\n");
    if (!build_only_records())
        buffer_text(out, "  ccviz cores trace.dat --zoom 2.0-3.5s\n");
}

char *flag_synopsis(const struct flag *flag)
{
    const char letter[] = {'-', flag->letter, ',', ' ', '\0'};
    return string_format("%s--%s%s%s", flag->letter ? letter : "", flag->name, flag->value ? " " : "",
                         flag->value ?: "");
}

static char *flag_label(const struct flag *flag)
{
    AUTO_FREE char *synopsis = flag_synopsis(flag);
    return string_format("  %s%s  ", flag->letter ? "" : "    ", synopsis);
}

static void help_flags(struct buffer *out, const struct command *command, size_t columns)
{
    const struct flag *flag;
    size_t widest = 0;
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        AUTO_FREE char *label = flag_label(flag);
        if (text_columns(label) <= MOST_ALIGNED_COLUMNS)
            widest = MAX(widest, text_columns(label));
    }
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        AUTO_FREE char *label = flag_label(flag);
        size_t width = text_columns(label), indent = MAX(width, widest);
        buffer_printf(out, "%s%s", i ? "" : "\n", label);
        buffer_fill(out, ' ', indent - width);
        print_wrapped(out, flag->help, indent, columns);
    }
}

void help_command(struct buffer *out, const struct command *command, size_t screen_columns)
{
    size_t columns = CLAMP_TO(screen_columns ?: MOST_COLUMNS, FEWEST_COLUMNS, MOST_COLUMNS);
    buffer_printf(out, "Usage: ccviz %s %s\n\n", command->name, command->usage);
    print_wrapped(out, command->details ?: command->summary, 0, columns);
    help_flags(out, command, columns);
    buffer_text(out, "\nExamples:\n");
    for (size_t i = 0; i < COUNT_OF(command->examples) && command->examples[i]; i++)
        buffer_printf(out, "  %s\n", command->examples[i]);
}
