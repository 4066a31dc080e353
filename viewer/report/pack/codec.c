// Numbers and texts to bytes and back.
#include "viewer/report/pack/codec.h"

enum {
    TEXT_STREAM = 2
};

void codec_start_reading(struct codec *codec, const void *bytes, size_t size)
{
    struct cursor whole = cursor_over(bytes, size, false);
    codec->is_reading = true;
    for (size_t i = 0; i < CODEC_STREAMS; i++)
        codec->in[i] = cursor_take(&whole, cursor_varint(&whole));
}

void codec_finish_writing(const struct codec *codec, struct buffer *bytes)
{
    for (size_t i = 0; i < CODEC_STREAMS; i++) {
        buffer_varint(bytes, codec->out[i].size);
        buffer_add(bytes, buffer_string(&codec->out[i]), codec->out[i].size);
    }
}

void codec_free(struct codec *codec)
{
    for (size_t i = 0; i < CODEC_STREAMS; i++)
        buffer_free(&codec->out[i]);
    map_free(&codec->string_numbers);
}

// The low seven bits of a large number are noise, so they stand apart from the rest, which compresses.
uint64_t code_unsigned(struct codec *codec, unsigned stream, uint64_t value)
{
    if (codec->is_reading) {
        uint8_t low = cursor_u8(&codec->in[stream]);
        return low < 0x80 ? low : (low & 0x7f) | cursor_varint(&codec->in[stream + 1]) << 7;
    }
    buffer_u8(&codec->out[stream], value < 0x80 ? value : value | 0x80);
    if (value >= 0x80)
        buffer_varint(&codec->out[stream + 1], value >> 7);
    return value;
}

int64_t code_signed(struct codec *codec, unsigned stream, int64_t value)
{
    uint64_t zigzag = code_unsigned(codec, stream, (uint64_t)value << 1 ^ (uint64_t)(value >> 63));
    return (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
}

const char *code_text(struct codec *codec, const char *value)
{
    if (!code_unsigned(codec, 0, value != NULL))
        return NULL;
    if (codec->is_reading)
        return cursor_string(&codec->in[TEXT_STREAM]);
    const char *text = value ?: "";
    buffer_add(&codec->out[TEXT_STREAM], text, strlen(text) + 1);
    return value;
}

void codec_use_strings(struct codec *codec, struct strings *strings)
{
    codec->strings = strings;
    map_free(&codec->string_numbers);
}

// 0 is no string, 1 a new one, whose text follows, and the rest are the earlier ones.
string_id code_string(struct codec *codec, string_id id)
{
    if (codec->is_reading) {
        uint64_t number = code_unsigned(codec, 0, 0);
        return number == 1 ? strings_intern(codec->strings, code_text(codec, NULL))
               : number    ? number - 1
                           : NO_STRING;
    }
    uint32_t known = map_get(&codec->string_numbers, id);
    if (code_unsigned(codec, 0, !id ? 0 : known == MAP_ABSENT ? 1 : known + 1) == 1) {
        map_put(&codec->string_numbers, id, codec->string_numbers.count + 1);
        code_text(codec, strings_text(codec->strings, id));
    }
    return id;
}
