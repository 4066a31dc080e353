// Finds each thread's last name in events and pages.
#include "formats/dat/command_lines.h"

#include "base/text.h"
#include "formats/ftrace/page.h"
#include "formats/ftrace/tracepoints.h"

struct named_thread {
    int64_t time_ns;
    int32_t tid;
    const char *name;
};

struct command_lines {
    ARRAY(struct named_thread) threads;
    struct map by_tid;
    struct page_layout layout;
    struct tracepoints *tracepoints;
    struct tracepoint_decoder *decoder;
    struct strings names; // of the pages
};

struct command_lines *command_lines_new(const struct dat_description *kernel)
{
    struct command_lines *lines = allocate(1, sizeof *lines);
    lines->layout = (struct page_layout){kernel->page_size, dat_description_commit_size(kernel)};
    lines->tracepoints = tracepoints_new(false);
    array_each (format, &kernel->formats)
        if (strcmp(format->system, "sched") == 0 || strcmp(format->system, "task") == 0)
            ccviz_error_free(tracepoints_add(lines->tracepoints, format->text, strlen(format->text)));
    lines->decoder = tracepoint_decoder_new(lines->tracepoints, &lines->names);
    return lines;
}

void command_lines_free(struct command_lines *lines)
{
    tracepoint_decoder_free(lines->decoder);
    tracepoints_free(lines->tracepoints);
    strings_free(&lines->names);
    map_free(&lines->by_tid);
    array_free(&lines->threads);
    free(lines);
}

static void note(struct command_lines *lines, struct named_thread thread)
{
    if (thread.tid <= TID_IDLE || !thread.name || !*thread.name)
        return;
    uint32_t index = map_get(&lines->by_tid, thread.tid);
    if (index == MAP_ABSENT) {
        map_put(&lines->by_tid, thread.tid, lines->threads.count);
        array_push(&lines->threads, thread);
    } else if (thread.time_ns >= lines->threads.items[index].time_ns) {
        lines->threads.items[index] = thread;
    }
}

void command_lines_take_event(struct command_lines *lines, const struct event *event,
                              const struct strings *strings)
{
    switch (event->kind) {
    case EVENT_SWITCH:
        note(lines, (struct named_thread){event->time_ns, event->other_tid,
                                          strings_text(strings, event->other_name)});
        __attribute__((fallthrough));
    case EVENT_WAKE:
    case EVENT_FORK:
    case EVENT_EXEC:
    case EVENT_EXIT:
    case EVENT_RENAME:
        note(lines, (struct named_thread){event->time_ns, event->tid, strings_text(strings, event->name)});
        break;
    case EVENT_PROCESS: // any other name outranks this one
        note(lines, (struct named_thread){INT64_MIN, event->tid, strings_text(strings, event->name)});
        break;
    default:
        break;
    }
}

void command_lines_take_page(struct command_lines *lines, const uint8_t *page)
{
    struct page records = page_open(&lines->layout, page, lines->layout.size);
    size_t size;
    for (const uint8_t *record; (record = page_next(&records, &size));) {
        struct event event;
        if (tracepoint_decode(lines->decoder, record, size, &event) != DECODED_EVENT)
            continue;
        event.time_ns = records.time;
        command_lines_take_event(lines, &event, &lines->names);
    }
}

void command_lines_write(const struct command_lines *lines, struct buffer *text)
{
    array_each (thread, &lines->threads) {
        if (!thread->name[strspn(thread->name, " ")])
            continue; // trace-cmd would stop reading at its line
        buffer_printf(text, "%d ", thread->tid);
        text_add_printable(text, thread->name);
        buffer_text(text, "\n");
    }
}
