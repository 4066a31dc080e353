// A kernel's record is copied, with its format. One that has none, or is in the other byte order, is laid out
// anew.
#include "formats/dat/write_passed.h"

#include "formats/dat/ids.h"
#include "formats/dat/page_encoder.h"
#include "formats/ftrace/tracepoints.h"

#include <glib.h>

#define MADE_AFRESH                                                                                       \
    "sched_switch,sched_waking,sched_wakeup,sched_wakeup_new,sched_migrate_task,sched_process_exit,task_" \
    "newtask"

enum {
    FIRST_PASSED_ID = 1000,
};

static bool is_copied(const struct event_type *type)
{
    return type->format && !type->swapped;
}

static bool is_number(const struct event_field *field)
{
    return field->type == FIELD_INTEGER || field->type == FIELD_ADDRESS;
}

static size_t size_anew(const struct event_field *field)
{
    bool is_tid = strcmp(field->name, "pid") == 0 || g_str_has_suffix(field->name, "_pid");
    return is_number(field) && !is_tid ? sizeof(int64_t) : sizeof(int32_t); // or a __data_loc
}

// A name from a text trace may hold anything, and a format's must be a word.
static char *as_word(const char *name)
{
    return g_strcanon(string_format("%s%s", g_ascii_isalpha(*name) ? "" : "_", name + (*name == '_')),
                      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

static void describe_anew(const struct event_type *type, const char *suffix, struct buffer *out)
{
    AUTO_BUFFER struct buffer printed = {0}, arguments = {0};
    AUTO_FREE char *word = as_word(type->name), *type_name = string_format("%s%s", word, suffix);
    page_encoder_begin_format(out, type_name, FIRST_PASSED_ID + type->index);
    size_t offset = COMMON_BYTES;
    array_each (field, &type->fields) {
        AUTO_FREE char *name = as_word(field->name);
        const char *number = field->type == FIELD_ADDRESS ? "void *" : field->is_signed ? "s64" : "u64";
        size_t size = size_anew(field);
        if (is_number(field) && size == sizeof(int32_t))
            number = field->is_signed ? "s32" : "u32";
        buffer_printf(out, "\tfield:%s%s%s %s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
                      is_number(field) ? "" : "__data_loc ", field->type == FIELD_TEXT ? "char" : number,
                      is_number(field) ? "" : "[]", name, offset, size, field->is_signed);
        offset += size;
        buffer_printf(&printed, "%s%s=", printed.size ? " " : "", name);
        if (is_number(field)) {
            buffer_text(&printed, field->type == FIELD_ADDRESS ? "0x%llx"
                                  : field->is_signed           ? "%lld"
                                                               : "%llu");
            buffer_printf(&arguments, ", REC->%s", name);
        } else if (field->type == FIELD_TEXT) {
            buffer_text(&printed, "%s");
            buffer_printf(&arguments, ", __get_str(%s)", name);
        } else {
            buffer_text(&printed, "%s");
            buffer_printf(&arguments,
                          ", __print_array(__get_dynamic_array(%s), __get_dynamic_array_len(%s) / 8, 8)",
                          name, name);
        }
    }
    buffer_printf(out, "\nprint fmt: \"%s\"%s\n", buffer_string(&printed), buffer_string(&arguments));
}

// As one of the scheduler's would, where its text was garbled and it lacks a field.
static bool would_be_refused(const struct buffer *format)
{
    struct tracepoints *tracepoints = tracepoints_new(false);
    AUTO_ERROR struct ccviz_error *error = tracepoints_add(tracepoints, format->bytes, format->size);
    tracepoints_free(tracepoints);
    return error;
}

void dat_describe_passed(const struct event_log *log, struct dat_description *description)
{
    AUTO_FREE bool *left_out = event_log_match(log, MADE_AFRESH);
    array_each (each, &log->types) {
        const struct event_type *type = *each;
        if (left_out[type->index] || type->index > UINT16_MAX - FIRST_PASSED_ID)
            continue;
        AUTO_BUFFER struct buffer text = {0};
        if (is_copied(type))
            buffer_printf(&text, "name: %s\nID: %u%s", type->name, FIRST_PASSED_ID + type->index,
                          strchr(strchr(type->format, '\n') + 1, '\n'));
        else
            describe_anew(type, "", &text);
        if (!is_copied(type) && would_be_refused(&text)) {
            buffer_clear(&text);
            describe_anew(type, "_text", &text);
        }
        // trace-cmd expects the kernel's own layout of what is in the system "ftrace".
        bool has_system = type->system && (is_copied(type) || strcmp(type->system, "ftrace") != 0);
        dat_description_add_format(description, has_system ? type->system : "other", buffer_string(&text));
    }
}

struct passing {
    struct dat_writer *writer;
    struct passed_events *passed;
    struct page_encoder encoder;
    unsigned core;
    bool has_begun;
    struct buffer record, tail;
};

static void lay_out_anew(struct passing *passing, const struct kernel_event *event)
{
    struct buffer *record = &passing->record, *tail = &passing->tail;
    size_t tail_at = COMMON_BYTES;
    array_each (field, &event->type->fields)
        tail_at += size_anew(field);
    buffer_clear(tail);
    buffer_add(record, event->bytes, COMMON_TID_AT);
    buffer_u32(record, kernel_event_tid(event));
    array_each (field, &event->type->fields) {
        struct field_value value = field_read(event, field);
        size_t start = tail->size;
        if (is_number(field)) {
            if (size_anew(field) == sizeof(int64_t))
                buffer_u64(record, value.integer);
            else
                buffer_u32(record, value.integer);
            continue;
        }
        for (size_t at = 0; field->type == FIELD_ARRAY && at < value.size; at += field->item_size)
            buffer_u64(tail, field_item(event, field, value.bytes + at));
        if (field->type == FIELD_TEXT) {
            buffer_add(tail, value.size ? (const char *)value.bytes : "", value.size);
            buffer_u8(tail, 0);
        }
        buffer_u32(record, (tail->size - start) << 16 | (tail_at + start));
    }
    buffer_add(record, buffer_string(tail), tail->size);
}

static void hand_on_pages(struct passing *passing)
{
    struct buffer *pages = &passing->encoder.pages;
    if (!pages->size)
        return;
    if (!passing->has_begun)
        dat_writer_begin_buffer(passing->writer, PASSED_BUFFER_NAME);
    passing->has_begun = true;
    dat_writer_add_pages(passing->writer, passing->core, pages->bytes, pages->size);
    buffer_clear(pages);
}

static void end_core(struct passing *passing)
{
    page_encoder_end_page(&passing->encoder);
    hand_on_pages(passing);
    page_encoder_free(&passing->encoder);
    passing->encoder = (struct page_encoder){0};
}

static void pass(void *context, const struct kernel_event *event)
{
    struct passing *passing = context;
    if (event->core != passing->core)
        end_core(passing);
    passing->core = event->core;
    buffer_clear(&passing->record);
    if (is_copied(event->type))
        buffer_add(&passing->record, event->bytes, event->size);
    else
        lay_out_anew(passing, event);
    memcpy(passing->record.bytes, &(uint16_t){FIRST_PASSED_ID + event->type->index}, sizeof(uint16_t));
    if (event->after_loss)
        passing->encoder.loss.kind = EVENT_LOST;
    if (event->type->index > UINT16_MAX - FIRST_PASSED_ID ||
        !page_encoder_add_record(&passing->encoder, event->time_ns, &passing->record))
        passing->passed->dropped++;
    hand_on_pages(passing);
}

void dat_writer_add_passed(struct dat_writer *writer, struct passed_events *passed)
{
    struct passing passing = {writer, passed};
    passed_events_walk(passed, MADE_AFRESH, pass, &passing);
    end_core(&passing);
    buffer_free(&passing.record);
    buffer_free(&passing.tail);
}
