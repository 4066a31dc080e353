// A trace's bytes, all addressable at once.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct input {
    const char *name; // for messages
    const uint8_t *bytes;
    size_t size;
    bool mapped;    // from a file; otherwise the bytes are on the heap
    int descriptor; // of that file, or -1
};

// "-" is standard input. What cannot be mapped, such as a pipe, is read to its end first.
MUST_CHECK struct ccviz_error *input_open(struct input *input, const char *path);

// Gives some of its bytes for a moment's use: a copy in `room`, or else themselves. Copying costs less than
// mapping and giving back, and leaves the bytes in the processor's cache. Any thread may call it.
const uint8_t *input_fetch(const struct input *input, const uint8_t *from, size_t size, struct buffer *room);

// Gives back the memory of bytes that have been read. They stay readable. Any thread may call it.
void input_release(const struct input *input, const uint8_t *from, size_t size);

// An error where the file shrank while it was mapped. What it lost has read as zeros.
MUST_CHECK struct ccviz_error *input_check(const struct input *input);

void input_close(struct input *input); // accepts all zeros

#define AUTO_INPUT AUTO(input_close)

// Bytes on their way to becoming an input: in memory while they are few, then in a nameless temporary file.
// All zeros is empty.
struct input_maker {
    struct buffer pending; // append here, and call input_maker_drain now and then
    bool has_file;
    int descriptor;
};

MUST_CHECK struct ccviz_error *input_maker_drain(struct input_maker *maker);
MUST_CHECK struct ccviz_error *input_maker_finish(struct input_maker *maker, const char *name,
                                                  struct input *input);
void input_maker_free(struct input_maker *maker);

#define AUTO_INPUT_MAKER AUTO(input_maker_free)
