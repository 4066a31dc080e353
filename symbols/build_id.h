// The hash that a linker leaves in a binary, by which it and its debug file are known.
#pragma once

#include "base/memory.h"

enum {
    BUILD_ID_BYTES = 20 // the most that perf keeps; a longer one is cut
};

struct build_id {
    uint8_t size; // 0 where there is none
    uint8_t bytes[BUILD_ID_BYTES];
};

struct build_id_text {
    char text[2 * BUILD_ID_BYTES + 1];
};

struct build_id build_id_from(const void *bytes, size_t size);
struct build_id build_id_in_notes(const void *notes, size_t size); // ELF notes in this machine's order
struct build_id build_id_parse(const char *hexadecimal);
struct build_id_text build_id_format(const struct build_id *id);
bool build_id_equal(const struct build_id *a, const struct build_id *b); // old perf pads with zeros
