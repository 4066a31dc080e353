// What the fuzz targets share. Each other C file in this folder is one target.
#pragma once

#include "analyzer/load.h"
#include "formats/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Reads the bytes as any command would, through to a legend. NULL where they are refused.
struct model *fuzz_load(const uint8_t *data, size_t size);

// The same, if one of these readers takes the bytes.
int fuzz_readers(const struct reader *const *readers, size_t count, const uint8_t *data, size_t size);

#define FUZZ_READERS(...)                                            \
    int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)     \
    {                                                                \
        static const struct reader *const readers[] = {__VA_ARGS__}; \
        return fuzz_readers(readers, COUNT_OF(readers), data, size); \
    }
