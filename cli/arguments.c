// Parses a command's words by its table of flags.
#include "base/text.h"
#include "cli/command.h"

const struct flag *command_flag(const struct command *command, size_t index)
{
    return flag_at(command->flags, COUNT_OF(command->flags), index);
}

static struct ccviz_error *find_flag(const struct command *command, const char *word, size_t length,
                                     const struct flag **found)
{
    static const struct flag help = {"help"};
    *found = &help;
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return NULL;
    bool is_long = word[1] == '-';
    AUTO_FREE char *name = string_copy_part(word + 1 + is_long, length - 1 - is_long);
    struct suggestion suggestion = {name};
    for (size_t i = 0; (*found = command_flag(command, i)); i++) {
        if (is_long ? strcmp(name, (*found)->name) == 0 : word[1] == (*found)->letter)
            return NULL;
        suggestion_offer(&suggestion, (*found)->name);
    }
    suggestion_offer(&suggestion, help.name);
    if (suggestion.best)
        return error_usage("%s has no option %.*s; did you mean --%s?", command->name, (int)length, word,
                           suggestion.best);
    return error_usage("%s has no option %.*s; `ccviz %s --help` lists them", command->name, (int)length,
                       word, command->name);
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

static struct ccviz_error *take_flag(const struct command *command, char ***words,
                                     struct arguments *arguments)
{
    const char *word = *(*words)++;
    bool is_long = word[1] == '-';
    size_t length = strcspn(word, "=");
    const struct flag *flag;
    TRY(find_flag(command, word, length, &flag));
    const char *value = is_long ? (word[length] ? word + length + 1 : NULL) : word[2] ? word + 2 : NULL;
    if (value && !flag->value)
        return error_usage("--%s takes no value, so '%s' is not understood", flag->name, word);
    if (flag->value && !value) {
        if (!**words || strcmp(**words, "--") == 0)
            return error_usage("--%s needs a value: %s", flag->name, flag->value);
        value = *(*words)++;
    }
    array_push(&arguments->flags, {flag->name, value ?: ""});
    while (flag->value && ends_with(flag->value, "...") && **words && !is_flag(**words))
        array_push(&arguments->flags, {flag->name, *(*words)++});
    return NULL;
}

struct ccviz_error *arguments_parse(const struct command *command, char **words, struct arguments *arguments)
{
    arguments->command = command->name;
    for (bool flags_ended = false; *words;) {
        if (!flags_ended && strcmp(*words, "--") == 0) {
            flags_ended = true;
            words++;
        } else if (!flags_ended && is_flag(*words)) {
            TRY(take_flag(command, &words, arguments));
        } else if (command->runs_program) {
            arguments->program = words;
            break;
        } else if (arguments->operands.count < command->most_operands) {
            array_push(&arguments->operands, *words++);
        } else {
            return error_usage("'%s' is one word too many for `ccviz %s %s`", *words, command->name,
                               command->usage);
        }
    }
    return NULL;
}
