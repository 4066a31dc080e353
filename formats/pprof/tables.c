// Turns a pprof profile's locations into frames, on first use.
#include "formats/pprof/tables.h"

#include "formats/pprof/fields.h"
#include "formats/protobuf.h"

// Every kind of entry has its id in field 1.
static void add_entry(struct pprof_entries *entries, struct cursor message)
{
    struct protobuf_field fields[LOCATION_ID + 1];
    if (!protobuf_gather(message, fields, COUNT_OF(fields)))
        return;
    map_put(&entries->by_id, fields[LOCATION_ID].value, entries->messages.count);
    array_push(&entries->messages, message);
}

// Empty where there is none.
static struct cursor entry_of(const struct pprof_entries *entries, uint64_t id)
{
    uint32_t index = map_get(&entries->by_id, id);
    return index == MAP_ABSENT ? cursor_over("", 0, false) : entries->messages.items[index];
}

void pprof_tables_read(struct pprof_tables *tables, struct cursor profile)
{
    for (struct protobuf_field field; protobuf_next(&profile, &field);) {
        if (field.number == PROFILE_STRING_TABLE)
            array_push(&tables->strings, span_over(field.bytes));
        else if (field.number == PROFILE_MAPPING)
            add_entry(&tables->mappings, field.bytes);
        else if (field.number == PROFILE_LOCATION)
            add_entry(&tables->locations, field.bytes);
        else if (field.number == PROFILE_FUNCTION)
            add_entry(&tables->functions, field.bytes);
    }
}

struct span pprof_text(const struct pprof_tables *tables, uint64_t index)
{
    return index < tables->strings.count ? tables->strings.items[index] : SPAN("");
}

static uint32_t add_line(struct pprof_tables *tables, struct named_frame frame, struct cursor message)
{
    struct protobuf_field line[LINE_LINE + 1], function[FUNCTION_START_LINE + 1];
    protobuf_gather(message, line, COUNT_OF(line));
    protobuf_gather(entry_of(&tables->functions, line[LINE_FUNCTION_ID].value), function, COUNT_OF(function));
    frame.function =
        pprof_text(tables, function[FUNCTION_NAME].value ?: function[FUNCTION_SYSTEM_NAME].value);
    frame.file = pprof_text(tables, function[FUNCTION_FILENAME].value);
    frame.first_line = function[FUNCTION_START_LINE].value;
    frame.line = line[LINE_LINE].value;
    frame.is_symbol = span_begins(frame.function, SPAN("_Z")) || span_begins(frame.function, SPAN("_R"));
    return add_named_frame(tables->facts, frame);
}

// All of a location's lines but the last were inlined.
static void add_location(struct pprof_tables *tables, struct cursor message)
{
    struct protobuf_field location[LOCATION_LINE + 1], mapping[MAPPING_BUILD_ID + 1];
    protobuf_gather(message, location, COUNT_OF(location));
    protobuf_gather(entry_of(&tables->mappings, location[LOCATION_MAPPING_ID].value), mapping,
                    COUNT_OF(mapping));
    struct named_frame frame = {SPAN(""), pprof_text(tables, mapping[MAPPING_FILENAME].value),
                                .address = location[LOCATION_ADDRESS].value,
                                .build_id = pprof_text(tables, mapping[MAPPING_BUILD_ID].value)};
    size_t count_at = tables->frames.count;
    array_push(&tables->frames, 0);
    for (struct protobuf_field field; protobuf_next(&message, &field);) {
        frame.inlined = field.bytes.at != location[LOCATION_LINE].bytes.at;
        if (field.number == LOCATION_LINE)
            array_push(&tables->frames, add_line(tables, frame, field.bytes));
    }
    frame.inlined = false;
    if (tables->frames.count == count_at + 1)
        array_push(&tables->frames, add_named_frame(tables->facts, frame));
    tables->frames.items[count_at] = tables->frames.count - count_at - 1;
}

const uint32_t *pprof_frames(struct pprof_tables *tables, uint64_t location)
{
    if (map_get(&tables->locations.by_id, location) == MAP_ABSENT)
        return NULL;
    if (map_get(&tables->frames_by_location, location) == MAP_ABSENT) {
        map_put(&tables->frames_by_location, location, tables->frames.count);
        add_location(tables, entry_of(&tables->locations, location));
    }
    return &tables->frames.items[map_get(&tables->frames_by_location, location)];
}

static void entries_free(struct pprof_entries *entries)
{
    array_free(&entries->messages);
    map_free(&entries->by_id);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    array_free(&tables->strings);
    entries_free(&tables->mappings);
    entries_free(&tables->locations);
    entries_free(&tables->functions);
    array_free(&tables->frames);
    map_free(&tables->frames_by_location);
}
