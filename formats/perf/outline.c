// A first walk over a perf.data's records.
#include "formats/perf/outline.h"

#include "formats/compression.h"
#include "formats/perf/identify.h"
#include "formats/reader.h"

enum {
    PIECE_BYTES = 1 << 20
};

struct walk {
    struct perf_outline *outline;
    struct perf_header *header;
    struct progress *progress;
    struct unpacker unpacker; // the compressed records are one stream, which may split a record anywhere
    struct input_maker unpacked;
    bool unpacking_is_over;
    uint16_t core; // records come in long runs of one core
    struct event_span core_span;
};

static void walk_free(struct walk *walk)
{
    unpacker_free(&walk->unpacker);
    input_maker_free(&walk->unpacked);
}

static struct ccviz_error *unpack(struct walk *walk, struct perf_record *record)
{
    struct cursor packed = record->body;
    if (record->type == TOOL_RECORD_COMPRESSED2)
        packed = cursor_take(&record->body, cursor_u64(&record->body));
    for (uint64_t full = walk->unpacker.plain_size;
         !walk->unpacking_is_over && walk->unpacker.plain_size == full; full += PIECE_BYTES) {
        AUTO_ERROR struct ccviz_error *damage =
            unpack_some(&walk->unpacker, &packed, PIECE_BYTES, &walk->unpacked.pending);
        TRY(expansion_check(walk->unpacker.packed_size, walk->unpacker.plain_size));
        TRY(input_maker_drain(&walk->unpacked));
        if (damage) {
            walk->unpacking_is_over = true;
            facts_damage(walk->header->facts, "%s at byte %zu; only what comes before was read",
                         damage->message, cursor_position(&packed));
        }
    }
    return NULL;
}

static void note_core_span(struct walk *walk)
{
    if (walk->core_span.known) {
        facts_note_time(walk->header->facts, walk->core, walk->core_span.first_ns);
        facts_note_time(walk->header->facts, walk->core, walk->core_span.last_ns);
    }
    walk->core_span.known = false;
}

static void count_record(struct walk *walk, struct perf_record *record)
{
    struct perf_outline *outline = walk->outline;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        walk->header->events.items[record->attr].samples++;
        outline->summaries += record->is_summary;
        if (record->is_summary)
            return;
        break;
    case RECORD_DEFERRED_CALLCHAIN:
        deferred_chains_add(&outline->deferred, record);
        return;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        outline->switch_records++;
        outline->switch_kinds.own_records |= record->type == PERF_RECORD_SWITCH;
        outline->switch_kinds.core_records |= record->type == PERF_RECORD_SWITCH_CPU_WIDE;
        break;
    case PERF_RECORD_LOST:
        cursor_skip(&record->body, sizeof(uint64_t)); // its event's id
        outline->lost_records += (uint32_t)cursor_u64(&record->body);
        return;
    case PERF_RECORD_LOST_SAMPLES:
        outline->lost_samples += (uint32_t)cursor_u64(&record->body);
        return;
    default:
        return;
    }
    if (record->core != walk->core)
        note_core_span(walk);
    walk->core = record->core;
    event_span_widen(&walk->core_span, record->time_ns);
}

// Moves `in` past the piece; not at all where its first record is cut or damaged.
static struct ccviz_error *walk_piece(struct walk *walk, struct cursor *in, struct perf_piece *piece)
{
    struct perf_record record;
    while (in->at - piece->records.at < PIECE_BYTES && perf_record_next(in, &record)) {
        if (record.type < TOOL_RECORD_ATTR) {
            if (!perf_record_identify(&walk->header->attrs, &record))
                continue; // counted when it is decoded
            if (record.type != PERF_RECORD_LOST_SAMPLES &&
                !record.is_summary) { // perf adds these at the end, with no time
                piece->earliest_ns = MIN(piece->earliest_ns, record.time_ns);
                piece->latest_ns = MAX(piece->latest_ns, record.time_ns);
            }
            count_record(walk, &record);
        } else if (record.type == TOOL_RECORD_COMPRESSED || record.type == TOOL_RECORD_COMPRESSED2) {
            TRY(unpack(walk, &record));
        } else {
            TRY(perf_header_take(walk->header, &record, perf_record_take_payload(in, &record)));
        }
    }
    piece->records.end = in->at;
    note_core_span(walk);
    return NULL;
}

static struct ccviz_error *walk_records(struct walk *walk, const struct input *input, struct cursor in)
{
    for (size_t released = 0;;) {
        struct perf_piece piece = {input, in, .earliest_ns = INT64_MAX};
        TRY(walk_piece(walk, &in, &piece));
        if (!cursor_left(&piece.records))
            break;
        array_push(&walk->outline->pieces, piece);
        reading_reached(input, walk->progress, &released, in.at);
    }
    if (cursor_left(&in) || in.overran)
        facts_damage(walk->header->facts,
                     "its %srecords are cut short or damaged at byte %zu; only those before were read",
                     input == &walk->outline->unpacked ? "unpacked " : "", cursor_position(&in));
    return NULL;
}

struct ccviz_error *perf_outline_make(struct perf_outline *outline, struct perf_header *header,
                                      const struct input *input, struct cursor records,
                                      struct progress *progress)
{
    AUTO(walk_free) struct walk walk = {outline, header, progress, {.codec = CODEC_ZSTD}};
    TRY(walk_records(&walk, input, records));
    walk.unpacking_is_over = true;
    TRY(input_maker_finish(&walk.unpacked, input->name, &outline->unpacked));
    TRY(walk_records(&walk, &outline->unpacked,
                     cursor_over(outline->unpacked.bytes, outline->unpacked.size, records.swapped)));
    struct perf_piece *pieces = outline->pieces.items;
    for (size_t i = outline->pieces.count; i > 1; i--)
        pieces[i - 2].earliest_ns = MIN(pieces[i - 2].earliest_ns, pieces[i - 1].earliest_ns);
    return NULL;
}

void perf_outline_free(struct perf_outline *outline)
{
    array_free(&outline->pieces);
    deferred_chains_free(&outline->deferred);
    input_close(&outline->unpacked);
}
