// Makes records of slots (see struct field_slot).
#include "formats/log/maker.h"

#include "base/bounds.h"

enum {
    MOST_TYPES = 8192,
    MOST_FIELDS = 64,
    SLOTS_AT = COMMON_BYTES + sizeof(uint32_t),
    MOST_TEXT_BYTES = UINT16_MAX - SLOTS_AT - MOST_FIELDS * sizeof(struct field_slot) - 1,
};

void record_begin(struct record_maker *maker, struct span system, struct span name)
{
    name = span_start(name, MAX_NAME_BYTES);
    uint64_t hash = hash_bytes(name.at, span_size(name));
    uint32_t index = map_get(&maker->type_by_hash, hash);
    if (index == MAP_ABSENT && maker->log->types.count < MOST_TYPES) {
        AUTO_FREE char *text = string_copy_part(name.at, span_size(name));
        struct event_type *type = event_log_add_type(maker->log, text);
        type->system = span_is_empty(system) ? NULL : string_copy_part(system.at, span_size(system));
        map_put(&maker->type_by_hash, hash, index = type->index);
    }
    maker->type = index == MAP_ABSENT ? NULL : maker->log->types.items[index];
    maker->next_field = maker->slots.count = 0;
    buffer_clear(&maker->texts);
}

// Fields nearly always come in the order in which they did before, so the search starts after the last one.
static struct event_field *find_field(struct record_maker *maker, struct span name, enum field_type type)
{
    size_t count = maker->type->fields.count;
    for (size_t i = 0, at = maker->next_field; i < count; i++, at++) {
        struct event_field *field = &maker->type->fields.items[at < count ? at : at - count];
        if (span_equal(span_of(field->name), name))
            return field;
    }
    if (count == MOST_FIELDS)
        return NULL;
    array_push(&maker->type->fields, {string_copy_part(name.at, span_size(name)), type, PLACE_SLOT,
                                      SLOTS_AT + count * sizeof(struct field_slot), 0, sizeof(int64_t)});
    return array_last(&maker->type->fields);
}

void record_number(struct record_maker *maker, struct span field_name, struct span text, int64_t number,
                   enum field_type type, bool is_signed)
{
    struct event_field *field = maker->type ? find_field(maker, field_name, type) : NULL;
    if (!field)
        return;
    size_t index = field - maker->type->fields.items;
    maker->next_field = index + 1;
    if (index >= maker->slots.count)
        array_extend(&maker->slots, index + 1 - maker->slots.count);
    if (maker->slots.items[index].text_offset)
        return;
    field->type = MAX(field->type, type);
    field->is_signed |= is_signed;
    text = span_start(text, MOST_TEXT_BYTES - maker->texts.size);
    // Until the record ends, offsets count from 1 in the texts.
    maker->slots.items[index] = (struct field_slot){number, maker->texts.size + 1, span_size(text)};
    buffer_add(&maker->texts, text.at, span_size(text));
}

void record_text(struct record_maker *maker, struct span field, struct span text)
{
    text.end = span_find_byte(text, '\0');
    record_number(maker, field, text, 0, FIELD_TEXT, false);
}

void record_end(struct record_maker *maker, int64_t time_ns, unsigned core, int32_t tid, uint8_t flags)
{
    if (!maker->type)
        return;
    struct buffer *record = &maker->record;
    size_t texts_at = SLOTS_AT + maker->slots.count * sizeof(struct field_slot);
    buffer_clear(record);
    buffer_u16(record, maker->type->index);
    buffer_u8(record, flags);
    buffer_u8(record, 0);
    buffer_u32(record, tid);
    buffer_u32(record, texts_at);
    array_each (slot, &maker->slots) {
        slot->text_offset += slot->text_offset ? texts_at - 1 : 0;
        buffer_add(record, slot, sizeof *slot);
    }
    buffer_add(record, buffer_string(&maker->texts), maker->texts.size);
    log_store_add(maker->store, maker->type, time_ns, core, record->bytes, record->size);
}

void record_maker_free(struct record_maker *maker)
{
    map_free(&maker->type_by_hash);
    array_free(&maker->slots);
    buffer_free(&maker->texts);
    buffer_free(&maker->record);
}
