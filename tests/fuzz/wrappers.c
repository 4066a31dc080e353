// Fuzzes the formats that only wrap another.
#include "tests/fuzz/harness.h"

FUZZ_READERS(&compressed_reader, &atrace_reader, &utf16_reader, &bare_cr_reader, &systrace_html_reader,
             &systrace_json_reader)
