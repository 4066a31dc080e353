// Fuzzes the reader of perf script's text.
#include "tests/fuzz/harness.h"

FUZZ_READER(perf_script_reader)
