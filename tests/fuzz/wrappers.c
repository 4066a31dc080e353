// Fuzzes the formats that only wrap another.
#include "tests/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct reader *const readers[] = {&compressed_reader,    &atrace_reader,
                                                   &utf16_reader,         &bare_cr_reader,
                                                   &systrace_html_reader, &systrace_json_reader};
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        fuzz_reader(readers[i], data, size);
    return 0;
}
