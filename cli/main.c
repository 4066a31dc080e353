// Finds the command, runs it, and turns its error into a message and an exit status.
#include "cli/console.h"
#include "cli/help.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void report_out_of_memory(void)
{
    fputs("ccviz: out of memory; raise the limit (ulimit -v), or use a shorter trace or a larger machine\n",
          stderr);
    _exit(EXIT_FAILURE);
}

// The write then fails, with a message. Ignoring the signal would pass on to a launched program.
static void outlive_file_size_limit(int number)
{
    (void)number;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static struct ccviz_error *show_help(const char *name)
{
    AUTO_BUFFER struct buffer text = {0};
    const struct command *command = NULL;
    if (name && !asks_for_help(name))
        TRY(command_find(name, &command));
    if (command)
        help_command(&text, command, console_terminal().columns);
    else
        help_overview(&text);
    return console_write(&text);
}

static struct ccviz_error *show_version(void)
{
    AUTO_BUFFER struct buffer text = {0};
    buffer_printf(&text, "ccviz %s%s\n", CCVIZ_VERSION, build_only_records() ? " (record-only)" : "");
    return console_write(&text);
}

static struct ccviz_error *run(char **words, struct arguments *arguments)
{
    if (!words[0]) {
        arguments->status = EXIT_USAGE;
        return show_help(NULL);
    }
    if (asks_for_help(words[0]))
        return show_help(words[1]);
    if (strcmp(words[0], "--version") == 0)
        return show_version();
    const struct command *command;
    TRY(command_find(words[0], &command));
    TRY(arguments_parse(command, words + 1, arguments));
    return flag_given(arguments, "help") ? show_help(command->name) : command->run(arguments);
}

int main(int count, char **words)
{
    AUTO(arguments_free) struct arguments arguments = {0};
    ccviz_on_out_of_memory(report_out_of_memory);
    signal(SIGXFSZ, outlive_file_size_limit);
    AUTO_ERROR struct ccviz_error *error = run(words + (count > 0), &arguments);
    console_clear_status();
    if (error)
        console_error("%s", error->message);
    return arguments.status || !error ? arguments.status : error->is_usage ? EXIT_USAGE : EXIT_FAILURE;
}
