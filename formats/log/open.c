// Keeps a trace's file at hand until its events are asked for.
#include "formats/log/open.h"

#include "formats/reader.h"

#include <stdio.h>

static const struct {
    const struct reader *reader;
    log_reader *open;
} log_readers[] = {
    {&dat_reader, dat_open_log},
    {&perf_data_reader, perf_data_open_log},
    {&ftrace_text_reader, ftrace_text_open_log},
    {&perf_script_reader, perf_script_open_log},
    {&perfetto_reader, perfetto_open_log},
};

struct file_opener {
    struct log_opener opener;
    char *name;
    struct input input, inside;
    bool borrowed;
};

// trace-cmd's files have it apart. ccviz's say "… on HOST (x86_64), by ccviz".
static void find_architecture(const struct trace_facts *facts, struct event_log *log)
{
    array_each (detail, &facts->details) {
        const char *label = strings_text(&facts->strings, detail->label),
                   *value = strings_text(&facts->strings, detail->value), *bracket = strrchr(value, '(');
        if (strcmp(label, "Recorded") == 0 && bracket)
            value = bracket + 1;
        else if (strcmp(label, "Architecture") != 0)
            continue;
        snprintf(log->architecture, sizeof log->architecture, "%.*s", (int)strcspn(value, ")"), value);
    }
}

static struct ccviz_error *open_file(struct log_opener *opener, const struct trace_facts *facts,
                                     struct event_log *log)
{
    struct file_opener *file = (struct file_opener *)opener;
    AUTO(facts_free) struct trace_facts told_before = {0};
    const struct reader *reader;
    TRY(error_within(formats_unwrap(&file->input, &file->inside, NULL, &told_before, &reader), "%s",
                     file->name));
    const struct input *input = file->inside.name ? &file->inside : &file->input;
    find_architecture(facts, log);
    for (size_t i = 0; i < COUNT_OF(log_readers); i++)
        if (log_readers[i].reader == reader)
            return error_within(log_readers[i].open(input, facts, log), "%s", file->name);
    return NULL;
}

static struct ccviz_error *check_file(struct log_opener *opener)
{
    struct file_opener *file = (struct file_opener *)opener;
    return error_within(input_check(&file->input), "%s", file->name);
}

static void free_file(struct log_opener *opener)
{
    struct file_opener *file = (struct file_opener *)opener;
    input_close(&file->inside);
    if (!file->borrowed)
        input_close(&file->input);
    free(file->name);
    free(file);
}

void log_attach(struct trace_facts *facts, struct input *input, bool borrowed)
{
    struct file_opener *file = allocate(1, sizeof *file);
    *file = (struct file_opener){
        {open_file, check_file, free_file}, string_copy(input->name), *input, .borrowed = borrowed};
    file->input.name = file->name;
    if (!borrowed)
        *input = (struct input){0};
    event_log_free(facts->log);
    facts->log = event_log_new(&file->opener);
}
