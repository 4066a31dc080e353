// Turns neutral scheduler events into ring-buffer pages. One table gives both the formats and the records.
#include "formats/dat/page_encoder.h"

#include "formats/ftrace/page.h"

#include <sched.h>

enum {
    PAGE_BYTES = 4096,
    PAGE_HEADER_BYTES = 16,
    COMMON_BYTES = 8,
    COMM_BYTES = 16,
    ROOM_BYTES = PAGE_BYTES - PAGE_HEADER_BYTES - 8 /* a count of losses */ - 16 /* a record's words */,
    LONGEST_SHORT_BYTES = 112, // of a record whose length is in its first word
    FLAG_HARDIRQ = 0x08,
    FIRST_FORMAT_ID = 300,
};

enum source {
    TID,
    OTHER_TID,
    NAME,
    OTHER_NAME,
    PRIORITY,
    OTHER_PRIORITY,
    STATE,
    CORE,
    FROM_CORE,
    TO_CORE,
    CLONE_FLAGS,
};

struct field {
    const char *name;
    enum source source;
};

struct tracepoint {
    const char *system, *name;
    enum event_kind kind;
    unsigned details; // a bit for each that it can tell
    struct field fields[8];
};

// clang-format off
static const struct tracepoint tracepoints[] = {
    {"sched", "sched_switch", EVENT_SWITCH, (1 << LEFT_UNCOUNTED) - 1,
     {{"prev_comm", NAME}, {"prev_pid", TID}, {"prev_prio", PRIORITY}, {"prev_state", STATE},
      {"next_comm", OTHER_NAME}, {"next_pid", OTHER_TID}, {"next_prio", OTHER_PRIORITY}}},
    {"sched", "sched_waking", EVENT_WAKE, 1 << WAKE_WAKING,
     {{"comm", NAME}, {"pid", TID}, {"prio", PRIORITY}, {"target_cpu", CORE}}},
    {"sched", "sched_wakeup", EVENT_WAKE, 1 << WAKE_WAKEUP,
     {{"comm", NAME}, {"pid", TID}, {"prio", PRIORITY}, {"target_cpu", CORE}}},
    {"sched", "sched_wakeup_new", EVENT_WAKE, 1 << WAKE_NEW,
     {{"comm", NAME}, {"pid", TID}, {"prio", PRIORITY}, {"target_cpu", CORE}}},
    {"sched", "sched_migrate_task", EVENT_MIGRATE, 1,
     {{"comm", NAME}, {"pid", TID}, {"prio", PRIORITY}, {"orig_cpu", FROM_CORE}, {"dest_cpu", TO_CORE}}},
    {"sched", "sched_process_exit", EVENT_EXIT, 1, {{"comm", NAME}, {"pid", TID}, {"prio", PRIORITY}}},
    {"task", "task_newtask", EVENT_FORK, 1 << FORK_THREAD | 1 << FORK_PROCESS,
     {{"clone_flags", CLONE_FLAGS}, {"pid", TID}, {"comm", NAME}}},
};
// clang-format on

static const uint64_t states[] = {[LEFT_PREEMPTED] = 0x100,
                                  [LEFT_SLEEPING] = 0x01,
                                  [LEFT_UNINTERRUPTIBLE] = 0x02,
                                  [LEFT_STOPPED] = 0x04,
                                  [LEFT_DEAD] = 0x10};

#define PRINTED_STATE                                                                                        \
    "(REC->prev_state & 0xff) ? __print_flags(REC->prev_state & 0xff, \"|\", { 0x01, \"S\" }, "              \
    "{ 0x02, \"D\" }, { 0x04, \"T\" }, { 0x08, \"t\" }, { 0x10, \"X\" }, { 0x20, \"Z\" }, { 0x40, \"P\" }, " \
    "{ 0x80, \"I\" }) : \"R\", REC->prev_state & 0x100 ? \"+\" : \"\""

static size_t size_of(enum source source)
{
    if (source == NAME || source == OTHER_NAME)
        return COMM_BYTES;
    return source == STATE || source == CLONE_FLAGS ? 8 : 4;
}

void page_encoder_begin_format(struct buffer *out, const char *name, unsigned id)
{
    buffer_printf(out,
                  "name: %s\nID: %u\nformat:\n"
                  "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                  "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                  "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
                  "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
                  name, id);
}

static void describe_tracepoint(const struct tracepoint *tracepoint, struct buffer *out)
{
    AUTO_BUFFER struct buffer printed = {0}, arguments = {0};
    page_encoder_begin_format(out, tracepoint->name, FIRST_FORMAT_ID + (tracepoint - tracepoints));
    size_t offset = COMMON_BYTES;
    for (const struct field *field = tracepoint->fields; field->name; field++) {
        size_t size = size_of(field->source);
        bool is_text = size == COMM_BYTES, is_long = size == 8;
        buffer_printf(out, "\tfield:%s %s%s;\toffset:%zu;\tsize:%zu;\tsigned:1;\n",
                      is_text   ? "char"
                      : is_long ? "long"
                                : "int",
                      field->name, is_text ? "[16]" : "", offset, size);
        offset += size;
        buffer_printf(&printed, "%s%s=", printed.size ? " " : "", field->name);
        buffer_text(&printed, field->source == STATE ? "%s%s ==>" : is_text ? "%s" : is_long ? "%lx" : "%d");
        if (field->source == STATE)
            buffer_text(&arguments, ", " PRINTED_STATE);
        else
            buffer_printf(&arguments, ", REC->%s", field->name);
    }
    buffer_printf(out, "\nprint fmt: \"%s\"%s\n", buffer_string(&printed), buffer_string(&arguments));
}

void page_encoder_describe(struct dat_description *description)
{
    description->page_size = PAGE_BYTES;
    description->header_page = string_copy("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                           "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                                           "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                           "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:1;\n");
    description->header_event = string_copy("# compressed entry header\n"
                                            "\ttype_len    :    5 bits\n"
                                            "\ttime_delta  :   27 bits\n"
                                            "\tarray       :   32 bits\n\n"
                                            "\tpadding     : type == 29\n"
                                            "\ttime_extend : type == 30\n"
                                            "\ttime_stamp : type == 31\n"
                                            "\tdata max type_len  == 28\n");
    for (size_t i = 0; i < COUNT_OF(tracepoints); i++) {
        AUTO_BUFFER struct buffer text = {0};
        describe_tracepoint(&tracepoints[i], &text);
        dat_description_add_format(description, tracepoints[i].system, buffer_string(&text));
    }
}

void page_encoder_end_page(struct page_encoder *encoder)
{
    if (!encoder->records.size)
        return;
    uint64_t commit = encoder->records.size | (encoder->page_follows_loss ? COMMIT_FOLLOWS_LOSS : 0) |
                      (encoder->page_lost_events ? COMMIT_LOSS_COUNTED : 0);
    buffer_u64(&encoder->records, encoder->page_lost_events);
    buffer_u64(&encoder->pages, encoder->page_ns);
    buffer_u64(&encoder->pages, commit);
    buffer_add(&encoder->pages, encoder->records.bytes, encoder->records.size);
    buffer_fill(&encoder->pages, 0, PAGE_BYTES - PAGE_HEADER_BYTES - encoder->records.size);
    buffer_clear(&encoder->records);
}

static void add_word(struct page_encoder *encoder, uint32_t type, uint64_t delta_ns)
{
    uint32_t delta = delta_ns & ((1 << RECORD_DELTA_BITS) - 1);
    buffer_u32(&encoder->records,
               HOST_IS_BIG_ENDIAN ? type << RECORD_DELTA_BITS | delta : delta << RECORD_TYPE_BITS | type);
}

static void begin_record(struct page_encoder *encoder, int64_t time_ns, size_t size)
{
    bool follows_loss = encoder->loss.kind == EVENT_LOST;
    time_ns = MAX(time_ns, encoder->latest_ns);
    uint64_t delta_ns = time_ns - encoder->latest_ns;
    if (follows_loss || encoder->records.size + size > ROOM_BYTES || delta_ns >> RECORD_STAMP_BITS)
        page_encoder_end_page(encoder);
    if (!encoder->records.size) {
        encoder->page_ns = time_ns;
        encoder->page_follows_loss = follows_loss;
        encoder->page_lost_events = encoder->loss.amount;
        encoder->loss = (struct event){0};
        delta_ns = 0;
    }
    if (delta_ns >> RECORD_DELTA_BITS) {
        add_word(encoder, RECORD_TIME_EXTEND, delta_ns);
        buffer_u32(&encoder->records, delta_ns >> RECORD_DELTA_BITS);
        delta_ns = 0;
    }
    add_word(encoder, size > LONGEST_SHORT_BYTES ? RECORD_LONG : size / 4, delta_ns);
    if (size > LONGEST_SHORT_BYTES)
        buffer_u32(&encoder->records, size + sizeof(uint32_t));
    encoder->latest_ns = time_ns;
}

static void add_field(struct buffer *out, enum source source, const struct event *event,
                      const struct strings *strings)
{
    if (source == NAME || source == OTHER_NAME) {
        const char *name = strings_text(strings, source == NAME ? event->name : event->other_name);
        size_t length = strnlen(name, COMM_BYTES - 1);
        buffer_add(out, name, length);
        buffer_fill(out, 0, COMM_BYTES - length);
    } else if (source == STATE) {
        buffer_u64(out, states[event->detail]);
    } else if (source == CLONE_FLAGS) {
        buffer_u64(out, event->detail == FORK_THREAD ? CLONE_THREAD | CLONE_SIGHAND | CLONE_VM : 0);
    } else {
        const int32_t values[] = {[TID] = event->tid,
                                  [OTHER_TID] = event->other_tid,
                                  [PRIORITY] = priority_or_usual(event->priority),
                                  [OTHER_PRIORITY] = priority_or_usual(event->other_priority),
                                  [CORE] = event->kind == EVENT_WAKE && event->has_target ? event->target_core
                                                                                          : event->core,
                                  [FROM_CORE] = event->from_core,
                                  [TO_CORE] = event->to_core};
        buffer_u32(out, values[source]);
    }
}

// Who was running, as the record's common_pid. Negative where the event does not say.
static int32_t actor_of(const struct page_encoder *encoder, const struct event *event)
{
    if (event->kind == EVENT_SWITCH)
        return event->other_tid < 0 ? TID_UNKNOWN : event->tid;
    if (event->kind == EVENT_WAKE || event->kind == EVENT_FORK)
        return event->other_tid == TID_RUNNING ? encoder->running_tid : event->other_tid;
    return event->kind == EVENT_EXIT ? event->tid : encoder->running_tid;
}

bool page_encoder_add(struct page_encoder *encoder, const struct event *event, const struct strings *strings)
{
    if (event->kind == EVENT_LOST) {
        bool uncounted = !event->amount || (encoder->loss.kind == EVENT_LOST && !encoder->loss.amount);
        uint64_t amount = uncounted ? 0 : encoder->loss.amount + event->amount;
        encoder->loss = *event;
        encoder->loss.amount = amount;
        return true;
    }
    const struct tracepoint *tracepoint = tracepoints;
    while (tracepoint->kind != event->kind || !(tracepoint->details >> event->detail & 1))
        if (++tracepoint == tracepoints + COUNT_OF(tracepoints))
            return false;
    int32_t actor = actor_of(encoder, event);
    if (actor < 0 || event->tid < 0 || (event->kind != EVENT_SWITCH && event->name == NO_STRING))
        return false;
    size_t size = COMMON_BYTES;
    for (const struct field *field = tracepoint->fields; field->name; field++)
        size += size_of(field->source);
    begin_record(encoder, event->time_ns, size);
    buffer_u16(&encoder->records, FIRST_FORMAT_ID + (tracepoint - tracepoints));
    buffer_u8(&encoder->records, event->kind == EVENT_WAKE && actor == TID_IDLE ? FLAG_HARDIRQ : 0);
    buffer_u8(&encoder->records, 0);
    buffer_u32(&encoder->records, actor);
    for (const struct field *field = tracepoint->fields; field->name; field++)
        add_field(&encoder->records, field->source, event, strings);
    if (event->kind == EVENT_SWITCH)
        encoder->running_tid = event->other_tid;
    return true;
}

bool page_encoder_add_record(struct page_encoder *encoder, int64_t time_ns, const struct buffer *record)
{
    size_t size = roundup(record->size, sizeof(uint32_t));
    if (size > ROOM_BYTES)
        return false;
    begin_record(encoder, time_ns, size);
    buffer_add(&encoder->records, record->bytes, record->size);
    buffer_fill(&encoder->records, 0, size - record->size);
    return true;
}

void page_encoder_free(struct page_encoder *encoder)
{
    buffer_free(&encoder->pages);
    buffer_free(&encoder->records);
}
