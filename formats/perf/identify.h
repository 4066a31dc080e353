// Finds a record's event, thread, core and time. It is inline because it runs twice for every record.
#pragma once

#include "base/bounds.h"
#include "formats/perf/event_name.h"
#include "formats/perf/record.h"

#define LATEST_TIME_NS (INT64_MAX / 2)

// All of a file's events keep their id in the same place, so the first one's layout finds it.
static inline uint32_t perf_record_attr(const struct perf_attrs *attrs, struct cursor body, bool is_sample)
{
    if (attrs->list.count <= 1)
        return attrs->list.count ? 0 : MAP_ABSENT;
    const struct fixed_fields *fields = is_sample ? &attrs->list.items->opening : &attrs->list.items->closing;
    if (!fields->id)
        return 0;
    size_t reach = is_sample ? fields->id : fields->size - fields->id + sizeof(uint64_t);
    if (reach > cursor_left(&body))
        return MAP_ABSENT;
    uint64_t id =
        load_uint(is_sample ? body.at + reach - sizeof id : body.end - reach, sizeof id, body.swapped);
    uint32_t attr = map_get(&attrs->by_id, id);
    return attr == MAP_ABSENT && (!id || !is_sample) ? 0 : attr; // the tool's own records have no id
}

// For one of the kernel's records. A sample's body is left at what follows its period, and another's ends
// before the fields that were read. False where it is damaged.
static inline __attribute__((always_inline)) bool perf_record_identify(const struct perf_attrs *attrs,
                                                                       struct perf_record *record)
{
    bool is_sample = record->type == PERF_RECORD_SAMPLE, swapped = record->body.swapped;
    record->attr = perf_record_attr(attrs, record->body, is_sample);
    if (record->attr == MAP_ABSENT)
        return false;
    const struct perf_attr *attr = &attrs->list.items[record->attr];
    const struct fixed_fields *fields = is_sample ? &attr->opening : &attr->closing;
    if (fields->size > cursor_left(&record->body))
        return false;
    const uint8_t *start =
        is_sample ? cursor_bytes(&record->body, fields->size) : (record->body.end -= fields->size);
#define FIELD(name, before_end, size, if_absent) \
    (fields->name ? load_uint(start + fields->name - (before_end), size, swapped) : (uint64_t)(if_absent))
    record->ip = FIELD(ip, 8, 8, 0);
    record->period = FIELD(period, 8, 8, attr->period);
    record->pid = (int32_t)FIELD(thread, 8, 4, TID_UNKNOWN);
    record->tid = (int32_t)FIELD(thread, 4, 4, TID_UNKNOWN);
    uint64_t time_ns = FIELD(time, 8, 8, 0);
    uint32_t core = FIELD(core, 8, 4, UINT32_MAX);
#undef FIELD
    record->is_summary = time_ns >= OFF_CPU_SUMMARY_NS && time_ns != UINT64_MAX;
    record->time_ns = time_ns >= OFF_CPU_SUMMARY_NS ? 0 : time_ns;
    record->core = core == UINT32_MAX ? NO_CORE : core;
    return (uint64_t)record->time_ns <= LATEST_TIME_NS && record->tid >= TID_UNKNOWN &&
           (core < MAX_CORES || core == UINT32_MAX);
}
