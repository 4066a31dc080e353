// Numbers and texts to bytes and back. One function describes a structure for both directions, so the program
// that writes a report and the engine that reads it cannot disagree, whatever their word size.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "base/intern.h"

enum {
    CODEC_STREAMS = 48
};

// Like values go to the same stream, where they compress well. All zeros is ready to write.
struct codec {
    bool is_reading;
    struct buffer out[CODEC_STREAMS];
    struct cursor in[CODEC_STREAMS];
    struct strings *strings; // for code_string. To read, it starts empty
    struct map string_numbers;
};

void codec_start_reading(struct codec *codec, const void *bytes, size_t size);
void codec_finish_writing(const struct codec *codec, struct buffer *bytes);
void codec_free(struct codec *codec);

#define AUTO_CODEC AUTO(codec_free)

// Each writes `value` and returns it, or returns what it reads.
uint64_t code_unsigned(struct codec *codec, unsigned stream,
                       uint64_t value);                                   // takes this stream and the next
int64_t code_signed(struct codec *codec, unsigned stream, int64_t value); // likewise
const char *code_text(struct codec *codec, const char *value); // may be NULL; lies within the bytes read

// Strings are numbered anew in the order of their first use, so unused ones are left out, and the bytes do
// not depend on which thread of a reader interned first.
void codec_use_strings(struct codec *codec, struct strings *strings);
string_id code_string(struct codec *codec, string_id id);

// The macros use the first streams, and leave these for other uses.
#define CODEC_FIRST_FREE_STREAM 3

// Any integer, flag or enumeration.
#define CODE(codec, field) ((field) = code_signed(codec, 0, (int64_t)(field)))

#define CODE_STRING(codec, field) ((field) = code_string(codec, field))

// An array's length. Reading makes that many zeroed items.
#define CODE_LENGTH(codec, array) \
    ((void)array_extend(array, code_unsigned(codec, 0, (array)->count) - (array)->count))

// One integer field of every item, each as its difference from the last.
#define CODE_COLUMN(codec, array, field)                                                              \
    do {                                                                                              \
        uint64_t last_ = 0;                                                                           \
        array_each (item_, array)                                                                     \
            item_->field = last_ += code_signed(codec, 0, (int64_t)((uint64_t)item_->field - last_)); \
    } while (0)

#define CODE_STRINGS(codec, array, field) \
    array_each (item_, array)             \
    CODE_STRING(codec, item_->field)
