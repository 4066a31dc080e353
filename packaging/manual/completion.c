// The commands and their flags, as a bash function.
#include "cli/command.h"
#include "packaging/manual/manual.h"

static void write_case(struct buffer *out, const struct command *command)
{
    const char *operands = command->runs_program ? "program" : command->most_operands ? "files" : "none";
    buffer_printf(out, "    %s)\n        operands=%s\n        flags=(", command->name, operands);
    const struct flag *flag;
    for (size_t i = 0; (flag = command_flag(command, i)); i++) {
        buffer_printf(out, "\n            [--%s]='%s'", flag->name, flag->value ?: "");
        if (flag->letter)
            buffer_printf(out, " [-%c]='%s'", flag->letter, flag->value ?: "");
    }
    buffer_text(out, "\n        )\n        ;;\n");
}

void completion_write(struct buffer *out)
{
    const struct command *command;
    buffer_text(out, "_ccviz_grammar() {\n    case $1 in\n    '')\n        commands=(help");
    for (size_t i = 0; (command = command_at(i)); i++)
        buffer_printf(out, " %s", command->name);
    buffer_text(out, ")\n        ;;\n");
    for (size_t i = 0; (command = command_at(i)); i++)
        write_case(out, command);
    buffer_text(out, "    esac\n}\n");
}
