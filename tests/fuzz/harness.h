// What the fuzz targets share. Each other C file in this folder is one target.
#pragma once

#include "analyzer/model/lifecycle.h"
#include "formats/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Reads the bytes as any command would. NULL where they are refused.
struct model *fuzz_open(const uint8_t *data, size_t size);

void fuzz_views(const struct model *model);
void fuzz_unchecked_views(const struct model *model); // for a forged one: they must only not crash or hang

// Both of those, if the reader takes the bytes for its own.
int fuzz_reader(const struct reader *reader, const uint8_t *data, size_t size);

#define FUZZ_READER(reader)                                      \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) \
    {                                                            \
        return fuzz_reader(&(reader), data, size);               \
    }
