// A first walk over a perf.data's records.
#include "formats/perf/survey.h"

#include "formats/compression.h"
#include "formats/perf/identify.h"
#include "formats/reader.h"

enum {
    PIECE_BYTES = 1 << 20
};

struct walk {
    struct perf_survey *survey;
    struct perf_header *header;
    struct progress *progress;
    struct unpacker unpacker; // the compressed records are one stream, which may split a record anywhere
    struct input_maker unpacked;
    bool unpacking_is_over;
    uint16_t core; // records come in long runs of one core
    struct event_span run;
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

static void end_run(struct walk *walk)
{
    if (walk->run.known) {
        facts_note_time(walk->header->facts, walk->core, walk->run.first_ns);
        facts_note_time(walk->header->facts, walk->core, walk->run.last_ns);
    }
    walk->run.known = false;
}

static void count_record(struct walk *walk, struct perf_record *record)
{
    struct perf_survey *survey = walk->survey;
    switch (record->type) {
    case PERF_RECORD_SAMPLE:
        walk->header->events.items[record->attr].samples++;
        break;
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        survey->switch_records++;
        survey->switch_kinds.own_records |= record->type == PERF_RECORD_SWITCH;
        survey->switch_kinds.core_records |= record->type == PERF_RECORD_SWITCH_CPU_WIDE;
        break;
    case PERF_RECORD_LOST:
        cursor_skip(&record->body, sizeof(uint64_t)); // its event's id
        survey->lost_records += (uint32_t)cursor_u64(&record->body);
        return;
    case PERF_RECORD_LOST_SAMPLES:
        survey->lost_samples += (uint32_t)cursor_u64(&record->body);
        return;
    default:
        return;
    }
    if (record->core != walk->core)
        end_run(walk);
    walk->core = record->core;
    event_span_widen(&walk->run, record->time_ns);
}

// Moves `in` past the piece; not at all where its first record is cut or damaged.
static struct ccviz_error *walk_piece(struct walk *walk, struct cursor *in, struct perf_piece *piece)
{
    struct perf_record record;
    while (in->at - piece->records.at < PIECE_BYTES && perf_record_next(in, &record)) {
        if (record.type < TOOL_RECORD_ATTR) {
            if (!perf_record_identify(&walk->header->attrs, &record))
                continue;                                  // counted when it is decoded
            if (record.type != PERF_RECORD_LOST_SAMPLES) { // perf adds these at the end, with no time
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
    end_run(walk);
    return NULL;
}

static struct ccviz_error *walk_records(struct walk *walk, const struct input *input, struct cursor in)
{
    for (size_t released = 0;;) {
        struct perf_piece piece = {input, in, .earliest_ns = INT64_MAX};
        TRY(walk_piece(walk, &in, &piece));
        if (!cursor_left(&piece.records))
            break;
        array_push(&walk->survey->pieces, piece);
        reading_reached(input, walk->progress, &released, in.at);
    }
    if (cursor_left(&in) || in.overran)
        facts_damage(walk->header->facts,
                     "its %srecords are cut short or damaged at byte %zu; only those before were read",
                     input == &walk->survey->unpacked ? "unpacked " : "", cursor_position(&in));
    return NULL;
}

struct ccviz_error *perf_survey_make(struct perf_survey *survey, struct perf_header *header,
                                     const struct input *input, struct cursor records,
                                     struct progress *progress)
{
    AUTO(walk_free) struct walk walk = {survey, header, progress, {.codec = CODEC_ZSTD}};
    TRY(walk_records(&walk, input, records));
    walk.unpacking_is_over = true;
    TRY(input_maker_finish(&walk.unpacked, input->name, &survey->unpacked));
    TRY(walk_records(&walk, &survey->unpacked,
                     cursor_over(survey->unpacked.bytes, survey->unpacked.size, records.swapped)));
    struct perf_piece *pieces = survey->pieces.items;
    for (size_t i = survey->pieces.count; i > 1; i--)
        pieces[i - 2].earliest_ns = MIN(pieces[i - 2].earliest_ns, pieces[i - 1].earliest_ns);
    return NULL;
}

void perf_survey_free(struct perf_survey *survey)
{
    array_free(&survey->pieces);
    input_close(&survey->unpacked);
}
