// A whole trace inside gzip, zstd or xz, or inside the zlib stream of `atrace -z`.
#include "formats/compression.h"
#include "formats/reader.h"

enum {
    STEP_BYTES = 1 << 20,
    LONGEST_ATRACE_BANNER = 256,
};

static struct ccviz_error *unpack_input(const struct input *input, enum codec codec, size_t start,
                                        struct input_maker *inside, struct progress *progress,
                                        struct trace_facts *facts)
{
    AUTO_UNPACKER struct unpacker unpacker = {.codec = codec};
    struct cursor in = cursor_over(input->bytes + start, input->size - start, false);
    AUTO_ERROR struct ccviz_error *damage = NULL;
    size_t released = 0;
    for (uint64_t full = 0; !damage && unpacker.plain_size == full; full += STEP_BYTES) {
        damage = unpack_some(&unpacker, &in, STEP_BYTES, &inside->pending);
        TRY(expansion_check(unpacker.packed_size, unpacker.plain_size));
        TRY(input_maker_drain(inside));
        reading_reached(input, progress, &released, in.at);
    }
    if (!damage && !unpacker.ended)
        damage = error_new("its %s data is cut short", codec_names[codec]);
    if (damage && !unpacker.plain_size)
        return error_new("%s; copy it again, or unpack it with its own tool and pipe it in", damage->message);
    if (damage) {
        facts_damage(facts, "%s at byte %zu; only what comes before was read", damage->message,
                     start + cursor_position(&in));
    }
    return NULL;
}

static bool is_compressed(const struct input *input)
{
    return codec_of_content(input->bytes, input->size) != CODEC_NONE;
}

static struct ccviz_error *unwrap_compressed(const struct input *input, struct input_maker *inside,
                                             struct progress *progress, struct trace_facts *facts)
{
    return unpack_input(input, codec_of_content(input->bytes, input->size), 0, inside, progress, facts);
}

const struct reader compressed_reader = {"gzip, zstd or xz", is_compressed, .unwrap = unwrap_compressed};

// Where the stream starts; 0 where there is none.
static size_t atrace_stream_start(const struct input *input)
{
    static const char banner_end[] = "TRACE:\n\x78\x9c";
    const uint8_t *found =
        memmem(input->bytes, MIN(input->size, LONGEST_ATRACE_BANNER), banner_end, strlen(banner_end));
    return found ? found - input->bytes + strlen("TRACE:\n") : 0;
}

static bool is_atrace(const struct input *input)
{
    return atrace_stream_start(input);
}

static struct ccviz_error *unwrap_atrace(const struct input *input, struct input_maker *inside,
                                         struct progress *progress, struct trace_facts *facts)
{
    return unpack_input(input, CODEC_ZLIB, atrace_stream_start(input), inside, progress, facts);
}

const struct reader atrace_reader = {"atrace -z", is_atrace, .unwrap = unwrap_atrace};
