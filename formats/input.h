// A trace's bytes, all addressable at once.
#pragma once

#include "base/error.h"

struct input {
    const char *name; // for messages
    const uint8_t *bytes;
    size_t size;
};

MUST_CHECK struct ccviz_error *input_open(struct input *input, const char *path);

// Gives back the memory of bytes that have been read. They stay readable. Any thread may call it.
void input_release(const struct input *input, const uint8_t *from, size_t size);

void input_close(struct input *input); // accepts all zeros
