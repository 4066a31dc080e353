// Fuzzes the perf.data reader.
#include "tests/fuzz/harness.h"

FUZZ_READERS(&perf_data_reader)
