// ccviz sql: one query, or a prompt for many.
#include "cli/view_commands.h"
#include "views/sql/statement.h"
#include "views/views.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BATCH_ROWS = 4096,
};

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = true;
}

static int is_interrupted(void *context)
{
    (void)context;
    return interrupted;
}

static struct question question_of(const struct opened_trace *trace)
{
    return (struct question){trace->model, &trace->selection};
}

// Programs get any number of rows, a batch at a time.
static struct ccviz_error *stream_rows(const struct opened_trace *trace, const char *query)
{
    struct question question = question_of(trace);
    AUTO_STATEMENT struct statement statement = {0};
    TRY(statement_open(&statement, &question, query));
    AUTO_RESULT struct result *rest = NULL;
    for (bool is_first = true; !rest; is_first = false) {
        AUTO_TABLE struct table *rows = NULL;
        AUTO_BUFFER struct buffer text = {0};
        TRY(statement_rows(&statement, BATCH_ROWS, &rows));
        if (statement.ended)
            rest = statement_result(&statement, &question);
        if (trace->format == FORMAT_CSV)
            print_csv_batch(&text, rows, is_first);
        else
            print_json_batch(&text, rows, is_first, rest);
        TRY(console_write(&text));
        if (console_is_closed() && !rest)
            return NULL;
    }
    array_each (warning, &rest->warnings)
        console_warning("%s", *warning);
    return NULL;
}

static struct ccviz_error *answer(const struct opened_trace *trace, struct arguments *arguments,
                                  const char *query)
{
    static const char *const need_all_rows[] = {"schema", "sort", "top", "columns", "table"};
    bool streams = trace->format != FORMAT_TABLE;
    for (size_t i = 0; i < COUNT_OF(need_all_rows); i++)
        streams &= !flag_given(arguments, need_all_rows[i]);
    if (streams)
        return stream_rows(trace, query);
    array_push(&arguments->flags, {"query", query});
    struct ccviz_error *error = view_show(view_named("sql"), trace, arguments);
    arguments->flags.count--;
    return error;
}

// It has only white space and comments, so a statement before it would still be complete.
static bool is_blank(const char *text)
{
    AUTO_FREE char *after_one = string_format(";%s", text);
    return sqlite3_complete(after_one);
}

// The next statement of *text, without its semicolon; NULL where none is left.
static char *take_statement(const char **text)
{
    for (const char *end = *text; **text; end++) {
        end = strchrnul(end, ';');
        AUTO_FREE char *statement = string_copy_part(*text, end - *text),
                       *closed = string_format("%s;", statement);
        if (*end && !sqlite3_complete(closed))
            continue;
        *text = *end ? end + 1 : end;
        if (!is_blank(statement))
            return STEAL(statement);
    }
    return NULL;
}

// Reads lines until one ends a statement. False at the end of the input. Ctrl-C drops what was typed.
static bool read_statements(struct buffer *query, bool prompts)
{
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    buffer_clear(query);
    do {
        if (prompts)
            fputs(query->size ? "   …> " : "ccviz> ", stderr);
        interrupted = false;
        if (getline(&line, &capacity, stdin) >= 0) {
            buffer_text(query, query->size ? line : line + strspn(line, " \t\r\n"));
            continue;
        }
        fputs(prompts ? "\n" : "", stderr);
        if (!interrupted)
            return query->size && !prompts;
        clearerr(stdin);
        buffer_clear(query);
    } while (!sqlite3_complete(buffer_string(query)));
    return true;
}

static struct ccviz_error *answer_each(const struct opened_trace *trace, struct arguments *arguments,
                                       const char *text)
{
    for (;;) {
        AUTO_FREE char *query = take_statement(&text);
        if (!query)
            return NULL;
        TRY(answer(trace, arguments, query));
    }
}

// At a terminal a wrong or stopped query returns to the prompt. From a file or a pipe it ends the run.
static struct ccviz_error *answer_input(const struct opened_trace *trace, struct arguments *arguments)
{
    bool prompts = isatty(STDIN_FILENO);
    if (prompts) {
        sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt}, NULL);
        statements_stop_when(is_interrupted);
        console_note("End a query with ; and leave with Ctrl-D. `ccviz sql --schema` lists the tables.");
    }
    AUTO_BUFFER struct buffer query = {0};
    while (read_statements(&query, prompts)) {
        AUTO_ERROR struct ccviz_error *error = answer_each(trace, arguments, query.bytes);
        if (error && !prompts)
            return STEAL(error);
        if (error)
            console_error("%s", error->message);
    }
    return NULL;
}

static struct ccviz_error *run(struct arguments *arguments)
{
    const char *const *words = arguments->operands.items,
                      *query = flag_given(arguments, "schema") ? "" : NULL;
    size_t count = arguments->operands.count;
    // A lone word is the trace, unless it has a space and names no file.
    if (count == 2 || (count == 1 && strchr(words[0], ' ') && access(words[0], F_OK) != 0))
        query = words[--arguments->operands.count];
    else if (count && strcmp(words[0], "-") == 0 && !query)
        return error_usage("the trace comes from standard input, so give the query as the next word");
    AUTO_TRACE struct opened_trace trace = {0};
    TRY(trace_open(&trace, arguments, NULL));
    return query ? answer(&trace, arguments, query) : answer_input(&trace, arguments);
}

const struct command sql_command = {
    .name = "sql",
    .usage = "[TRACE] ['SELECT …'] [OPTIONS]",
    .summary = "ask your own question, in SQL",
    .details = "Runs an SQLite query over the trace's threads, slices, states, wakes, migrations, samples, "
               "frames, marks and kernel events. Each view is a function too, as legend(start_ns, end_ns). "
               "With no query it reads "
               "them from standard input, with a prompt on a terminal.",
    .flags = {sql_flags, selection_flags, result_flags},
    .examples = {"ccviz sql trace.dat 'SELECT core, count(*) FROM slices GROUP BY core'",
                 "ccviz sql trace.dat --schema"},
    .most_operands = 2,
    .run = run,
};
