// Help, made from the commands' own tables.
#include "cli/help.h"

#include "base/text.h"
#include "render/print.h"

enum {
    HELP_COLUMNS = 100,
    FLAG_COLUMNS = 28,
};

void help_overview(struct buffer *out)
{
    buffer_text(out, "ccviz shows which thread ran on which core, and what it was doing.\n\n"
                     "Usage: ccviz COMMAND [OPTIONS]\n\n");
    for (size_t i = 0; i < command_count; i++)
        if (commands[i])
            buffer_printf(out, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    buffer_text(out, "\n`ccviz COMMAND --help` tells more; `ccviz --version` gives the version.\n\n"
                     "Examples:\n"
                     "  sudo ccviz record -- ./server\n"
                     "  ccviz cores trace.dat --zoom 2.0-3.5s\n");
}

static void help_flag(struct buffer *out, const struct flag *flag)
{
    AUTO_FREE char *words = string_format("  %c%c%c --%s %s", flag->letter ? '-' : ' ', flag->letter ?: ' ',
                                          flag->letter ? ',' : ' ', flag->name, flag->value ?: "");
    size_t width = text_columns(words), indent = MAX(width + 1, FLAG_COLUMNS);
    buffer_text(out, words);
    buffer_fill(out, ' ', indent - width);
    print_wrapped(out, flag->help, indent, HELP_COLUMNS);
}

void help_command(struct buffer *out, const struct command *command)
{
    buffer_printf(out, "Usage: ccviz %s %s\n\n", command->name, command->usage);
    print_wrapped(out, command->details ?: command->summary, 0, HELP_COLUMNS);
    buffer_text(out, command->flags[0] ? "\n" : "");
    for (size_t group = 0; group < COUNT_OF(command->flags); group++)
        for (const struct flag *flag = command->flags[group]; flag && flag->name; flag++)
            help_flag(out, flag);
    buffer_text(out, "\nExamples:\n");
    for (size_t i = 0; i < COUNT_OF(command->examples) && command->examples[i]; i++)
        buffer_printf(out, "  %s\n", command->examples[i]);
}
