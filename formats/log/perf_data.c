// A perf.data's log: the raw parts of its tracepoints' samples.
#include "formats/log/kernel_types.h"
#include "formats/log/open.h"
#include "formats/log/store.h"
#include "formats/perf/identify.h"
#include "formats/perf/outline.h"

#include <stdio.h>

struct copying {
    struct event_log *log;
    struct log_store *store;
    struct perf_header *header;
    kernel_types types;
};

static void copy_record(struct copying *copying, struct perf_record *record)
{
    const struct perf_header *header = copying->header;
    if (record->type == PERF_RECORD_LOST)
        log_store_loss(copying->store, record->core);
    if (record->type != PERF_RECORD_SAMPLE)
        return;
    const struct perf_attr *attr = &header->attrs.list.items[record->attr];
    struct cursor raw;
    if (attr->type != PERF_TYPE_TRACEPOINT || !perf_sample_raw(attr, &record->body, &raw) ||
        cursor_left(&raw) < COMMON_BYTES)
        return;
    unsigned id = load_uint(raw.at, sizeof(uint16_t), header->tracing.swapped);
    struct event_type *type = kernel_types_need(&copying->types, &header->tracing, id, copying->log);
    if (type)
        log_store_add(copying->store, type, record->time_ns, record->core, raw.at, cursor_left(&raw));
}

struct ccviz_error *perf_data_open_log(const struct input *input, const struct trace_facts *facts,
                                       struct event_log *log)
{
    (void)facts;
    AUTO(facts_free) struct trace_facts told_before = {0};
    AUTO(perf_header_free) struct perf_header header = {&told_before};
    AUTO(perf_outline_free) struct perf_outline outline = {0};
    struct cursor records;
    TRY(perf_header_read(&header, input, &records));
    TRY(perf_outline_make(&outline, &header, input, records, NULL));
    if (!header.tracing.tracepoints)
        return NULL;
    snprintf(log->architecture, sizeof log->architecture, "%s",
             strings_text(&told_before.strings, header.machine));
    struct copying copying = {log, log_store_new(log), &header};
    array_each (piece, &outline.pieces) {
        struct perf_record record;
        for (struct cursor in = piece->records; perf_record_next(&in, &record);) {
            if (record.type >= TOOL_RECORD_ATTR)
                perf_record_take_payload(&in, &record);
            else if (perf_record_identify(&header.attrs, &record))
                copy_record(&copying, &record);
        }
        input_release(piece->input, piece->records.at, cursor_left(&piece->records));
    }
    array_free(&copying.types);
    return log_store_finish(copying.store);
}
