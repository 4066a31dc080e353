// Makes a command of each view.
#include "cli/view_commands.h"

#include "views/tracks/palette.h"
#include "views/views.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

// Turns `[TRACE] WORD` into the trace alone, and the word into the view's flag.
static struct ccviz_error *take_operand(const struct operand *operand, struct arguments *arguments)
{
    const char *const *words = arguments->operands.items;
    size_t count = arguments->operands.count;
    // A lone word is the operand, even where a program of that name is at hand.
    if (!count || (count == 1 && access(words[0], F_OK) == 0 && access(words[0], X_OK) != 0))
        return error_usage("%s", operand->missing);
    array_push(&arguments->flags, {operand->name, words[--arguments->operands.count]});
    return NULL;
}

// *path is NULL where nothing is to be drawn. The caller frees it.
static struct ccviz_error *picture_asked(const struct view *view, const struct arguments *arguments,
                                         char **path)
{
    if (!view->draw)
        return NULL;
    AUTO_FREE char *usual =
        string_format("%s.svg", view->picture_name ? view->picture_name(arguments) : view->name);
    const char *asked;
    TRY(picture_path_asked(arguments, view->draws_only_when_asked ? NULL : usual, &asked));
    *path = asked ? string_copy(asked) : NULL;
    return NULL;
}

static struct ccviz_error *draw(const struct view *view, const struct question *question,
                                struct result *result)
{
    AUTO_FREE char *path = NULL;
    TRY(picture_asked(view, question->arguments, &path));
    if (!path)
        return NULL;
    AUTO_CANVAS struct canvas canvas = {question->palette->theme};
    enum picture_format format;
    TRY(picture_format_for(path, &format));
    struct question for_picture = *question;
    for_picture.wants_no_tooltips = format != PICTURE_SVG;
    view->draw(&for_picture, result, &canvas);
    return picture_save(&canvas, path);
}

struct ccviz_error *view_show(const struct view *view, const struct opened_trace *trace,
                              const struct arguments *arguments)
{
    AUTO_PALETTE struct palette palette;
    palette_init(&palette, trace->model, picture_theme_asked(arguments));
    struct terminal terminal = console_terminal();
    struct question question = {trace->model, &trace->selection, arguments, &palette,
                                .terminal = trace->format == FORMAT_TABLE ? &terminal : NULL};
    AUTO_RESULT struct result *result = NULL;
    TRY(view_ask(view, &question, &result));
    if (view->draws_every_row)
        TRY(draw(view, &question, result));
    TRY(result_arrange(arguments, result));
    if (!view->draws_every_row)
        TRY(draw(view, &question, result));
    if (question.terminal && view->lay_out) {
        AUTO_BUFFER struct buffer above = {0};
        view->lay_out(&question, result, &above);
        TRY(console_write(&above));
    }
    return result_print(arguments, result);
}

static struct ccviz_error *run(struct arguments *arguments)
{
    const struct view *view = view_named(arguments->command);
    if (view->operand.name)
        TRY(take_operand(&view->operand, arguments));
    array_each (flag, &arguments->flags)
        if (view->order_meant && strcmp(flag->name, "sort") == 0)
            flag->value = view->order_meant(flag->value);
    // A wrong flag costs no wait.
    AUTO_FREE char *picture_path = NULL;
    TRY(picture_asked(view, arguments, &picture_path));
    if (view->check)
        TRY(view->check(arguments));
    AUTO_TRACE struct opened_trace trace = {0};
    TRY(trace_open(&trace, arguments, NULL));
    return view_show(view, &trace, arguments);
}

struct made_command {
    struct command command;
    char usage[64];
};

static void make_command(struct made_command *made, const struct view *view)
{
    const char *operand = view->operand.name;
    snprintf(made->usage, sizeof made->usage, "[TRACE] %s%s[OPTIONS]", operand ?: "", operand ? " " : "");
    for (char *letter = made->usage; *letter; letter++)
        *letter = (char)toupper(*letter);
    made->command = (struct command){
        .name = view->name,
        .usage = made->usage,
        .summary = view->summary,
        .details = view->details,
        .most_operands = operand ? 2 : 1,
        .run = run,
    };
    const struct flag *groups[] = {view->flags[0], view->flags[1], view->draw ? picture_flags : NULL,
                                   view->needs & NEEDS_WHOLE_TRACE ? reading_flags : selection_flags,
                                   result_flags};
    for (size_t i = 0, kept = 0; i < COUNT_OF(groups); i++)
        if (groups[i])
            made->command.flags[kept++] = groups[i];
    memcpy(made->command.examples, view->examples, sizeof view->examples);
}

#define NUMBERED(name) VIEW_##name,

enum {
    EACH_VIEW(NUMBERED) VIEW_COUNT
};

const struct command *command_of_view(const char *name, const struct command *own)
{
    static struct made_command commands[VIEW_COUNT];
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if (strcmp(view_at(i)->name, name) == 0) {
            make_command(&commands[i], view_at(i));
            if (own)
                commands[i].command.run = own->run;
            return &commands[i].command;
        }
    return NULL;
}
